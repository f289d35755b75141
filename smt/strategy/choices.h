// Takes the arbitrary choices out of a goal. They stand between operations that the rewriter could
// otherwise join, and they are too many bits to run through.
#pragma once

#include "model/term/term.h"

// An equal goal, without the choices that are only made where it is 0 anyway.
Term prune_choices(Graph *g, Term goal, bool look_inside_arithmetic, double deadline);

// A goal that can be 1 if `goal` can. It may also be 1 where `goal` is not.
Term without_choices(Graph *g, Term goal, double deadline);
