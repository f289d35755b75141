// The error analysis of the sums and products that refine an estimate of 1 / d or of 1 / sqrt(d).
// Each value is a power of d, perhaps times a numerator n, times a number that is known closely.
//
// It holds where `plain` does, no operation overflows, and these are normal floats: d, 1 / d, n / d
// as rounded, and n times 2^-p, for a precision of p; or for a root, d times 2^-p. Only an
// operation near n / d can overflow.
#pragma once

#include "model/term/build.h"
#include "smt/rounding/affine.h"

typedef struct {
  Term term;
  int numerators, halves; // the powers of n and of sqrt(d)
  bool is_operand;        // it is n, d or -d
  Affine exact, rounded;  // the result of its last operation, over those powers
} Link;

typedef struct {
  Graph *g;
  Arena *arena;
  Term value;    // what is analysed, as it is where `plain` holds
  Term plain;    // no choice between two operations takes its constant, as for a NaN or a flush;
                 // and each form of d has the same value
  Term estimate; // the nudge
  Term d, n;     // n may be 0
  bool is_root;
  bool *has_estimate; // by term under `value`
  LIST(Link *) links;
  Unknowns unknowns;
} Chain;

// Returns false unless `t`, a fused multiply-add of singles or doubles, is the end of such a chain.
bool chain_analyse(Chain *chain, Graph *g, Arena *arena, Term t);
// NULL for a term that is no step of the chain, and no operand of one.
const Link *chain_link(const Chain *chain, Term t);
