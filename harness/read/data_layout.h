// A target's data layout, as LLVM's own code generator has it.
#pragma once

#include "model/base/arena.h"

// For a triple or an -march name. NULL if LLVM has no such target.
const char *target_data_layout(Arena *arena, const char *triple);
