// Changed copies of a program, for the search and for making a failure small. A copy is meant to be
// valid IR, but only the reader can tell.
#pragma once

#include "harness/campaign/ir/compose.h"

// With one to a few changes.
Sketch sketch_mutate(Composer *c, const Sketch *parent);

// The programs that are one step simpler, the simplest first.
Sketches sketch_shrinks(Arena *arena, const Sketch *sketch);
