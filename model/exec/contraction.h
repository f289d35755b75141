// `contract` lets a multiplication and the addition that uses it round once. Each way of fusing
// them is a behaviour that the function allows, so what refines one refines the function.
#pragma once

#include "model/program/program.h"

enum { FUSE_ALL = 0, FUSE_NONE = INT32_MAX };

// A guess, from the names of its opcodes, at whether it has a fused operation.
bool function_fuses(const Function *function);
// The function with some such pairs replaced by G_FMA and some llvm.fmuladd split. It is the very
// same if that changes nothing, and NULL if there are fewer ways. With `any_pair` no flag is
// needed, as under -fp-contract=fast.
const Function *function_contracted(Arena *arena, const Function *function, bool any_pair,
                                    uint32_t way);

// What `reassoc` and its kin allow of every float sum and product in the function, as a set of
// FloatAlgebra. It is 0 if there is none, or if something else rounds.
uint32_t function_algebra(const Function *function);
// The function without the fast-math flags of its sums and products.
const Function *function_without_slack(Arena *arena, const Function *function);
