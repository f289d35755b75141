// A case that is wrong through poison, an unlucky choice or the payload of a NaN may be wrong in
// value too, and that is the counterexample to show.
#pragma once

#include "smt/refine/query.h"

// A query that only such an input breaks, and so breaks `q` too. It lives in the graph's arena.
// With `gross`, the sign of a zero is not enough either.
Query *query_of_plain_values(const Query *q, bool gross);
