// Finds each reciprocal of an integer, and sets aside the case that the integer is zero.
#include "smt/division/division.h"

#include "model/base/clock.h"
#include "model/term/pieces.h"
#include "smt/division/estimate.h"
#include "smt/strategy/abstraction.h"
#include "smt/transform/ranges.h"

#include <math.h>

enum { PRECISION = 24, MAX_DIVISOR_BITS = 64, MAX_ESTIMATES = 16, CONFLICTS_FOR_ZERO = 1000 };
enum { SUM_WIDTH = 2 * MAX_DIVISOR_BITS, MAX_DEPTH = 3 };

Terms users_of(Graph *g, Arena *arena, Term goal, CoreOp op, Term operand) {
  Terms cone = term_cone(g, arena, &goal, 1), users = {0};
  EACH (t, cone) {
    Node node = term_node(g, *t);
    if (node.op == op && (node.arg[0] == operand || node.arg[1] == operand))
      PUSH(arena, users, *t);
  }
  return users;
}

bool depends_on(Graph *g, Term root, Term part) {
  Arena *scratch = arena_new();
  Terms cone = term_cone(g, scratch, &root, 1);
  bool found = false;
  EACH (t, cone)
    found |= *t == part;
  arena_free(scratch);
  return found;
}

// An unsigned integer of at most 64 bits, as a term of SUM_WIDTH bits, that a single approximates.
typedef struct {
  Term value; // 0 if there is none
  unsigned roundings;
} Whole;

static Whole whole_of(Graph *g, Term t, unsigned depth);

static Whole checked(Graph *g, Term value, unsigned roundings) {
  return (Whole){unsigned_width(g, value) <= MAX_DIVISOR_BITS ? value : 0, roundings};
}

static Whole whole_product(Graph *g, Node node, unsigned depth) {
  Whole x = whole_of(g, node.arg[0], depth), y = whole_of(g, node.arg[1], depth);
  uint64_t factor;
  if (!x.value || !y.value || !term_as_u64(g, y.value, &factor) || (factor & (factor - 1)))
    return (Whole){0};
  return checked(g, t_mul(g, x.value, y.value), x.roundings);
}

static Whole whole_sum(Graph *g, Whole x, Whole y) {
  if (!x.value || !y.value)
    return (Whole){0};
  return checked(g, t_add(g, x.value, y.value),
                 1 + (x.roundings > y.roundings ? x.roundings : y.roundings));
}

static Whole whole_of(Graph *g, Term t, unsigned depth) {
  Node node = term_node(g, t);
  if (node.op == T_CONST) {
    Term value = t_convert(g, T_TO_UINT, t, SUM_WIDTH);
    return t_convert(g, T_FROM_UINT, value, node.width) == t ? checked(g, value, 0) : (Whole){0};
  }
  uint32_t bits = term_width(g, node.arg[0]);
  if (node.op == T_FROM_UINT && bits <= MAX_DIVISOR_BITS)
    return (Whole){t_zext(g, node.arg[0], SUM_WIDTH), bits > PRECISION};
  if (depth++ == MAX_DEPTH)
    return (Whole){0};
  switch (node.op) {
  case T_FMUL: return whole_product(g, node, depth);
  case T_FADD:
    return whole_sum(g, whole_of(g, node.arg[0], depth), whole_of(g, node.arg[1], depth));
  case T_FMA: return whole_sum(g, whole_product(g, node, depth), whole_of(g, node.arg[2], depth));
  default: return (Whole){0};
  }
}

static bool match_estimate(Estimate *e, Term t) {
  Graph *g = e->g;
  Node nudge = term_node(g, t), quotient = term_node(g, nudge.arg[0]);
  if (nudge.op != T_FNUDGE || nudge.width != 32 || signed_width(g, nudge.arg[1]) > 1 ||
      quotient.op != T_FDIV || quotient.arg[0] != float_term(g, 32, 1))
    return false;
  e->reciprocal = t;
  e->converted = quotient.arg[1];
  Node conversion = term_node(g, e->converted);
  e->is_signed = conversion.op == T_FROM_SINT;
  Whole whole = e->is_signed
                    ? (Whole){conversion.arg[0], term_width(g, conversion.arg[0]) > PRECISION + 1}
                    : whole_of(g, e->converted, 0);
  if (!whole.value)
    return false;
  e->divisor = e->is_signed ? whole.value : t_zext(g, whole.value, unsigned_width(g, whole.value));
  e->roundings = whole.roundings;
  return term_width(g, e->divisor) <= MAX_DIVISOR_BITS;
}

// Settles the tests on floats that a divisor other than zero decides.
static bool assume_divisor(Estimate *e) {
  Graph *g = e->g;
  FloatRange range = {1, ldexp(1, (int)term_width(g, e->divisor) + 1), false, e->is_signed};
  Term both = term_intern(g, T_CONCAT, 33, 0, e->goal, e->reciprocal, 0);
  both = fold_by_ranges(g, both, &e->converted, range);
  e->goal = t_sign(g, both);
  return match_estimate(e, t_zext(g, both, 32));
}

static Term without_estimate(Estimate e) {
  Graph *g = e.g;
  Term is_zero = t_is_zero(g, e.divisor), by_zero = t_and(g, e.goal, is_zero);
  term_substitute(g, &by_zero, 1, &e.reciprocal, &(Term){float_term(g, 32, INFINITY)}, 1);
  if (!assume_divisor(&e))
    return 0;
  Term rest = depends_on(g, e.goal, e.reciprocal) ? through_float_quotient(&e) : e.goal;
  rest = rest ? rest : through_newton_steps(&e);
  if (!rest)
    return 0;
  rest = t_and(g, rest, t_not(g, is_zero));
  return impossible_by_congruence(g, by_zero, (SatLimits){CONFLICTS_FOR_ZERO, e.deadline})
             ? rest
             : t_or(g, rest, by_zero);
}

static Term without_first_estimate(Estimate e) {
  Arena *scratch = arena_new();
  Terms cone = term_cone(e.g, scratch, &e.goal, 1);
  Term rest = 0;
  EACH (t, cone)
    if (!rest && clock_seconds() < e.deadline && match_estimate(&e, *t))
      rest = without_estimate(e);
  arena_free(scratch);
  return rest;
}

Term recover_divisions(SideSolver side, Graph *g, Term goal, double deadline) {
  for (unsigned count = 0; count < MAX_ESTIMATES; count++) {
    Term rest = without_first_estimate(
        (Estimate){.g = g, .side = side, .deadline = deadline, .goal = goal});
    if (!rest)
      break;
    goal = rest;
  }
  return goal;
}
