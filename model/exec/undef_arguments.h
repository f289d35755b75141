// An argument of LLVM IR without noundef may have bits that are undef, which may differ at each
// use. The executor gives each argument one value, so that possibility is written into the
// function.
#pragma once

#include "model/program/program.h"

// Whether it may use such an argument, or what is computed from it, more than once. If `after` does
// not, each of its runs is that on some fixed value. Pointers are left out.
bool reuses_undef_argument(Arena *arena, const Function *function);
// The same for what it loads from the caller's memory, or gets from a call.
bool reuses_undef_result(Arena *arena, const Function *function);
// The function in which all of those are undef.
const Function *with_undef_results(Arena *arena, const Function *function);
// The function with a further argument `undef(%x)`, the mask of those bits, for each such argument
// of `before`, whose arguments are of the same types.
const Function *with_undef_arguments(Arena *arena, const Function *function,
                                     const Function *before);
