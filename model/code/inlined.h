// Inline assembly in IR means what its instructions compute, on the registers that its constraints
// name. That holds only for what neither reaches memory nor jumps.
#pragma once

#include "model/isa/processor.h"

// Runs it on the machine of the IR. `out` has the types of the results. `whole` is the machine code
// of the function that it is in.
void inlined_run(Machine *m, const Isa *isa, const InlinedCode *inlined, const Function *whole,
                 const Value *in, Value *out);
