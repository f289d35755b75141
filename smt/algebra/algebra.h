// Simplifies a goal by polynomial identities.
#pragma once

#include "smt/algebra/translate.h"

// An equal term, in which subterms that have the same polynomial are one term.
Term merge_polynomials(Graph *g, Term root);
// The same where a leaf is such a multiple.
Term merge_polynomials_at(Graph *g, Term root, const Multiple *multiple);
