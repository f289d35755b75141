// A back end knows what some functions of the C library do, and may do it in their place.
#pragma once

#include "model/state/target.h"

// The function with its calls to those replaced by operations, where `code` may have done the same.
// It is the very same if there are none. Wherever the code does make such a call, that is then a
// call to a library routine.
const Function *function_with_builtins(Arena *arena, const Setting *setting, const Function *source,
                                       const Function *code);
