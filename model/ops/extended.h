// The 80-bit floats of x87. They have the exponents of binary128 and fewer digits, so each is
// computed as a binary128 and rounded once more.
#pragma once

#include "model/ops/ops.h"

enum { EXTENDED_WIDTH = 80 };

// Exact. An encoding that the processor rejects becomes a NaN.
Term extended_widen(Graph *g, Term x);

// As operation_apply(). Returns false, having done nothing, unless the instruction has such floats
// and an opcode that is known for them.
bool extended_apply(Machine *m, const Operation *operation, const Instruction *instruction,
                    const Value *in, Value *out);
