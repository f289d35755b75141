// Let x / y be a division in the goal, z any term that is multiplied by x, and q = floor(x z / 2^k)
// with x < 2^k. If
//
//     0 <= 2^k - z y <= s y                                                        (the lemma)
//
// then x / y - x z / 2^k = x (2^k - z y) / (2^k y) lies in [0, s], so the true quotient is q + d
// with 0 <= d <= s. The lemma does not mention x, so it has few enough inputs to run them all.
// With it, x = q y + d y + r gives the quotient, the remainder and the product q y in terms of two
// unknowns d and r, and what is left of the goal has no multiplication.
#include "smt/strategy/reciprocal.h"

#include "model/backend/evaluate.h"
#include "model/base/clock.h"
#include "smt/exhaust/exhaust.h"
#include "smt/strategy/abstraction.h"
#include "smt/strategy/profile.h"
#include "smt/transform/division.h"
#include "smt/transform/map.h"

enum { MAX_SHORTFALL = 3, CONFLICTS_FOR_CORRECTIONS = 200000 };

typedef struct {
  Graph *g;
  Term goal;
  double deadline;
  Term x, y, z; // x and y have one width
  Term product; // of x and z
  uint32_t k;
} Estimate;

typedef struct {
  const Estimate *estimate;
  Term q, d, r; // leaves
  Term excess;  // d y + r, two bits wider than x
} Unknowns;

static bool same(const Estimate *e, Term a, Term b) {
  return provably_equal(e->g, a, b, e->deadline);
}

static bool multiplies(const Estimate *e, Node node, Term a, Term b) {
  a = t_zext(e->g, a, node.width);
  b = t_zext(e->g, b, node.width);
  return (same(e, node.arg[0], a) && same(e, node.arg[1], b)) ||
         (same(e, node.arg[1], a) && same(e, node.arg[0], b));
}

static Term estimate_of(const Estimate *e) {
  return t_extract(e->g, e->product, e->k, term_width(e->g, e->product) - e->k);
}

// The rewriter takes the low bits of q from a narrower product, so a slice is known by cutting it
// again.
static bool is_slice_of_estimate(const Estimate *e, Term t) {
  Node node = term_node(e->g, t);
  return node.aux >= e->k && node.aux + node.width <= term_width(e->g, e->product) &&
         t_extract(e->g, e->product, node.aux, node.width) == t;
}

static Term in_unknowns(Graph *g, Term original, Node node, void *context) {
  const Unknowns *u = context;
  const Estimate *e = u->estimate;
  node = term_node(g, original);
  bool divides = node.op == T_UDIV || node.op == T_UREM;
  if (divides && same(e, node.arg[0], e->x) && same(e, node.arg[1], e->y))
    return node.op == T_UREM ? t_zext(g, u->r, node.width)
                             : t_add(g, t_zext(g, u->q, node.width), t_zext(g, u->d, node.width));
  if (node.op == T_EXTRACT && is_slice_of_estimate(e, original))
    return t_extract(g, u->q, node.aux - e->k, node.width);
  if (node.op == T_MUL && original != e->product && multiplies(e, node, estimate_of(e), e->y))
    return t_sub(g, t_zext(g, e->x, node.width), t_zext(g, u->excess, node.width));
  return 0;
}

// A quotient is at most the dividend, and at most half of it unless the divisor is 1. That shows
// that it fits a narrow type in which the division was written.
static Term quotient_is_bounded(const Unknowns *u) {
  const Estimate *e = u->estimate;
  Graph *g = e->g;
  uint32_t wide = term_width(g, e->product) + 2;
  Term x = t_zext(g, e->x, wide), half = t_binary(g, T_LSHR, x, t_const(g, wide, 1));
  return t_ule(g, t_add(g, t_zext(g, u->q, wide), t_zext(g, u->d, wide)),
               t_ite(g, t_below(g, e->y, 2), x, half));
}

// Whether the goal is impossible once q is known to be at most `shortfall` below the quotient.
static bool corrections_suffice(const Estimate *e, unsigned shortfall) {
  Graph *g = e->g;
  uint32_t width = term_width(g, e->x), wide = width + 2;
  Unknowns u = {e, fresh_leaf(g, term_width(g, e->product) - e->k), fresh_leaf(g, 2),
                fresh_leaf(g, width), 0};
  u.excess = t_zext(g, u.r, wide);
  for (unsigned step = 1; step <= shortfall; step++)
    u.excess = t_ite(g, t_below(g, u.d, step), u.excess, t_add(g, u.excess, t_zext(g, e->y, wide)));
  Term facts = t_and(g, t_and(g, t_below(g, u.d, shortfall + 1), t_ult(g, u.r, e->y)),
                     t_ule(g, u.excess, t_zext(g, e->x, wide)));
  facts = t_and(g, facts, quotient_is_bounded(&u));
  Term rest = t_and(g, facts, term_map(g, e->goal, in_unknowns, &u));
  return impossible_in_abstract(g, rest, (SatLimits){CONFLICTS_FOR_CORRECTIONS, e->deadline});
}

// The lemma, and that the product of x and z does not wrap, negated.
static Term lemma_fails(const Estimate *e, Term y, Term z, unsigned shortfall) {
  Graph *g = e->g;
  uint32_t width = term_width(g, y), z_width = term_width(g, e->product) - width;
  Term fits = t_is_zero(g, t_extract(g, z, z_width, width));
  uint32_t wide = term_width(g, e->product) > width + 2 ? term_width(g, e->product) : width + 2;
  Term power = t_mask(g, wide, e->k, 1), divisor = t_zext(g, y, wide);
  Term scaled = t_mul(g, t_zext(g, t_zext(g, z, z_width), wide), divisor);
  Term close = t_ule(g, t_sub(g, power, scaled), t_mul(g, divisor, t_const(g, wide, shortfall)));
  return t_and(g, t_not(g, t_is_zero(g, y)),
               t_not(g, t_and(g, fits, t_and(g, t_ule(g, scaled, power), close))));
}

typedef struct {
  const Estimate *estimate;
  Term leaf;
} Renaming;

static Term rename_divisor(Graph *g, Term original, Node node, void *context) {
  const Renaming *renaming = context;
  const Estimate *e = renaming->estimate;
  return node.width == term_width(g, e->y) && same(e, original, e->y) ? renaming->leaf : 0;
}

// With a leaf in place of the divisor, one lemma serves signed and unsigned divisions alike.
static Answer prove_lemma(SideSolver solver, const Estimate *e, unsigned shortfall) {
  Graph *g = e->g;
  Renaming renaming = {e, fresh_leaf(g, term_width(g, e->y))};
  Term general =
      lemma_fails(e, renaming.leaf, term_map(g, e->z, rename_divisor, &renaming), shortfall);
  Term direct = lemma_fails(e, e->y, e->z, shortfall);
  if (exhaust_bits(g, &general, 1) > exhaust_bits(g, &direct, 1))
    return decide_aside(solver, g, direct, EFFORT_FULL, e->deadline);
  Answer answer = decide_aside(solver, g, general, EFFORT_FULL, e->deadline);
  if (answer.outcome != POSSIBLE)
    return answer;
  // If the real divisor cannot take that value, the lemma may still fail at one that it can.
  Term divisor = term_constant(g, evaluate(g->arena, g, renaming.leaf, answer.witness));
  answer = decide_aside(solver, g, t_eq(g, e->y, divisor), EFFORT_QUICK, e->deadline);
  return answer.outcome == IMPOSSIBLE ? decide_aside(solver, g, direct, EFFORT_FULL, e->deadline)
                                      : answer;
}

// A divisor that breaks the lemma is where to look for a wrong quotient, and with the divisor fixed
// the goal is linear.
static Answer refute_at(SideSolver solver, const Estimate *e, const Witness *lemma_witness) {
  Graph *g = e->g;
  Renaming pin = {e, term_constant(g, evaluate(g->arena, g, e->y, lemma_witness))};
  Term pinned = t_and(g, t_eq(g, e->y, pin.leaf), term_map(g, e->goal, rename_divisor, &pin));
  Answer answer = decide_aside(solver, g, pinned, EFFORT_FULL, e->deadline);
  return answer.outcome == IMPOSSIBLE ? (Answer){.outcome = UNDECIDED} : answer;
}

static Answer use_estimate(SideSolver solver, const Estimate *e) {
  Graph *g = e->g;
  Term by_zero = t_and(g, e->goal, t_is_zero(g, e->y));
  if (!impossible_in_abstract(g, by_zero, (SatLimits){CONFLICTS_FOR_CORRECTIONS, e->deadline}))
    return (Answer){.outcome = UNDECIDED};
  unsigned shortfall = MAX_SHORTFALL;
  while (shortfall && !corrections_suffice(e, shortfall))
    shortfall--;
  if (!shortfall)
    return (Answer){.outcome = UNDECIDED};
  Answer lemma = prove_lemma(solver, e, shortfall);
  if (lemma.outcome == POSSIBLE)
    return refute_at(solver, e, lemma.witness);
  if (lemma.outcome == IMPOSSIBLE)
    lemma.method = arena_printf(g->arena, "lemma+%s", lemma.method);
  return lemma;
}

// Fills in z, the product and k, if `t` is the high part of a product with x.
static bool match_estimate(Estimate *e, Term t) {
  Node high = term_node(e->g, t), product = term_node(e->g, high.arg[0]);
  if (high.op != T_EXTRACT || product.op != T_MUL || high.aux < term_width(e->g, e->x))
    return false;
  for (unsigned i = 0; i < 2; i++)
    if (same(e, product.arg[i], e->x)) {
      e->z = product.arg[1 - i];
      e->product = high.arg[0];
      e->k = high.aux;
      return true;
    }
  return false;
}

static Answer try_division(SideSolver solver, Estimate e, Terms cone) {
  Answer answer = {.outcome = UNDECIDED};
  if (term_is_const(e.g, e.y) || exhaust_bits(e.g, &e.y, 1) > EXHAUST_MAX_BITS)
    return answer;
  EACH (t, cone)
    if (answer.outcome == UNDECIDED && clock_seconds() < e.deadline && match_estimate(&e, *t))
      answer = use_estimate(solver, &e);
  return answer;
}

Answer decide_by_reciprocal(SideSolver solver, Graph *g, Term goal, double deadline) {
  goal = divide_magnitudes(g, goal);
  Arena *scratch = arena_new();
  Terms cone = term_cone(g, scratch, &goal, 1);
  Answer answer = {.outcome = UNDECIDED};
  EACH (t, cone) {
    Node node = term_node(g, *t);
    if (answer.outcome == UNDECIDED && is_division(node.op))
      answer = try_division(
          solver,
          (Estimate){
              .g = g, .goal = goal, .deadline = deadline, .x = node.arg[0], .y = node.arg[1]},
          cone);
  }
  arena_free(scratch);
  return answer;
}
