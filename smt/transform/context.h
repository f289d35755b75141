// Where code branches, every register becomes a choice on the branch's condition, and code on one
// side of the branch then reads such choices. This settles them.
#pragma once

#include "model/term/term.h"

// An equal term, without the choices whose condition is known wherever their result is used.
Term settle_choices(Graph *g, Term root);

// An equal goal, in which each input that a conjunct fixes is used only by that conjunct.
Term fix_inputs(Graph *g, Term goal);
