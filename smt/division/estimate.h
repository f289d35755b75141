// What the files of this folder share: one reciprocal of an integer, in a goal that holds only
// where that integer is not zero.
#pragma once

#include "model/term/build.h"
#include "smt/base/options.h"

// The relative error of rounding to a single, and more than that of a few steps in doubles.
static const double UNIT = 0x1p-24 / (1 + 0x1p-24), SLACK = 0x1p-50;

typedef struct {
  Graph *g;
  SideSolver side;
  double deadline;
  Term goal;
  Term reciprocal;    // the rounded reciprocal of `converted`, or the single next nearer to zero
  Term converted;     // the divisor as a single
  Term divisor;       // signed if `is_signed`
  bool is_signed;     // then it is converted in one step
  unsigned roundings; // the most that lie on one way from the divisor to `converted`
} Estimate;

// Each gives a goal without the reciprocal that is 1 wherever the estimate's goal is, or else 0.
Term through_newton_steps(const Estimate *e);
Term through_float_quotient(const Estimate *e);

// The terms of the goal that have this operation and this operand.
Terms users_of(Graph *g, Arena *arena, Term goal, CoreOp op, Term operand);
// The operand of a binary operation that is not `one`.
static inline Term other_operand(const Graph *g, Term t, Term one) {
  Node node = term_node(g, t);
  return node.arg[node.arg[0] == one];
}
bool depends_on(Graph *g, Term root, Term part);
