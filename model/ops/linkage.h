// How MIR calls and returns: through the physical registers that the instruction names.
#pragma once

#include "model/ops/ops.h"

void mir_call(Step *s, const char *callee);
// Gives a call to compiler-rt or libm the meaning of the operation that the routine implements.
// Returns false if there is no such routine.
bool library_call(Step *s, const char *routine);
// The name of the call's register mask, or NULL.
const char *call_mask(const Instruction *instruction);
