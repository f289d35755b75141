// Rebuilds a term from the leaves up.
#pragma once

#include "model/term/build.h"

// Gives the replacement for `original`, or 0 to keep its operation. The operands in `node` are
// already rebuilt.
typedef Term TermMapper(Graph *g, Term original, Node node, void *context);

Term term_map(Graph *g, Term root, TermMapper *mapper, void *context);
// The same with the rewriter off.
Term term_map_raw(Graph *g, Term root, TermMapper *mapper, void *context);
// What term_map makes of a term that the mapper keeps.
Term term_rebuild(Graph *g, Term original, Node node);

// A leaf that no term uses yet.
Term fresh_leaf(Graph *g, uint32_t width);

// The smallest terms whose conjunction is the truth value `goal`.
Terms conjuncts_of(Graph *g, Arena *arena, Term goal);
