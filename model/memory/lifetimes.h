// Which stack objects of a function can take turns in one place.
#pragma once

#include "model/memory/origins.h"

// Whether one of the two may hold something while the other does. An object is in use from the
// first use of its address after a marker has started it, or without markers always.
bool lifetimes_overlap(Arena *arena, const Function *function, const Origins *origins,
                       uint32_t first, uint32_t second);
