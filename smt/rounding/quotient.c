// Let q be one of the two floats around n / d, and D the significand of d, an integer of p bits.
// Then n - d q is exact, and q + (n - d q) y misses n / d by (n / d - q)(1 - d y). No midpoint is
// nearer to n / d than 1 / D of half a place, so none is crossed if |1 - d y| < 1 / (D + 1).
//
// A y that is rounded from within a relative `excess` of 1 / d meets that, unless D is within a
// window of 2^2p excess + 3 below 2^p.
#include "model/backend/evaluate.h"
#include "model/term/pieces.h"
#include "smt/rounding/facts.h"
#include "smt/rounding/outline.h"
#include "smt/transform/map.h"
#include "smt/transform/ranges.h"

#include <math.h>

enum { MAX_WINDOW = 64, MAX_STEP_BITS = 2, MAX_QUOTIENTS = 12 };

// Whether the link is sign d or sign n, for a sign of 1 or -1.
static bool is_operand(const Link *link, int numerators, int sign) {
  return link && link->is_operand && link->numerators == numerators && link->rounded.centre == sign;
}

// Whether `t` is n - d q in one rounding.
static bool is_residual(const Chain *c, Term t, Term q) {
  Node node = term_node(c->g, t);
  bool found = false;
  for (unsigned i = 0; node.op == T_FMA && i < 2; i++) {
    const Link *d = chain_link(c, node.arg[i]);
    found |= (is_operand(d, 0, -1) && node.arg[!i] == q) ||
             (is_operand(d, 0, 1) && node.arg[!i] == t_unary(c->g, T_FNEG, q));
  }
  return found && is_operand(chain_link(c, node.arg[2]), 1, 1);
}

// A reciprocal in single precision, as a function of two leaves.
typedef struct {
  Evaluator *evaluator;
  Witness *witness;
  Term y;
  uint32_t d, steps; // the leaves
  uint32_t step_bits;
} Trial;

static bool is_always_close(const Trial *t, uint32_t significand, uint64_t steps) {
  enum { FRACTION_BITS = 23, GREATEST_FIELD = 252 };
  witness_set_leaf(t->witness, t->steps, (Bits){t->step_bits, &steps});
  for (uint64_t top = 2; top <= 2 * GREATEST_FIELD + 1; top++) {
    uint64_t d = top % 2 << 31 | top / 2 << FRACTION_BITS | significand % (1 << FRACTION_BITS);
    witness_set_leaf(t->witness, t->d, (Bits){32, &d});
    evaluator_run(t->evaluator, t->witness);
    double y = single_value((uint32_t)*evaluator_value(t->evaluator, t->y).limbs);
    if (!(fabs(1 - single_value((uint32_t)d) * y) * (significand + 1) < 1))
      return false;
  }
  return true;
}

// Runs every divisor of the window with every error. Gives the condition that leaves out those for
// which y is too far off, or 0 if they are too many to run.
static Term close_in_window(Theorems *k, const Chain *c, Term y, double window) {
  Graph *g = k->g;
  Term steps = term_node(g, c->estimate).arg[1];
  uint32_t bits = signed_width(g, steps);
  if (term_width(g, y) != 32 || window > MAX_WINDOW || bits > MAX_STEP_BITS)
    return 0;
  Term d = fresh_leaf(g, 32), error = fresh_leaf(g, bits);
  Term estimate =
      t_binary(g, T_FNUDGE, t_binary(g, T_FDIV, float_term(g, 32, 1), d), t_sext(g, error, 32));
  Terms from = {0}, to = {0};
  EACH (link, c->links)
    if ((*link)->is_operand && !(*link)->numerators) {
      PUSH(k->arena, from, (*link)->term);
      PUSH(k->arena, to, is_operand(*link, 0, 1) ? d : t_unary(g, T_FNEG, d));
    }
  PUSH(k->arena, from, c->estimate);
  PUSH(k->arena, to, estimate);
  term_substitute(g, &y, 1, from.items, to.items, from.count);
  Trial trial = {evaluator_new(k->arena, g, &y, 1),
                 witness_new(k->arena, 0),
                 y,
                 term_node(g, d).aux,
                 term_node(g, error).aux,
                 bits};
  Term close = t_bool(g, true);
  for (uint32_t significand = (1 << 24) - (uint32_t)window; significand < 1 << 24; significand++)
    for (uint64_t value = 0; value < 1U << bits; value++)
      if (!is_always_close(&trial, significand, value))
        close = t_and(g, close,
                      t_ne(g, t_concat(g, t_zext(g, c->d, 23), t_zext(g, steps, bits)),
                           t_const(g, 23 + bits, significand % (1 << 23) << bits | value)));
  return close;
}

// The condition under which q + residual y rounds as n / d does, or 0.
//
// In the window, 1 / d lies just above a float or a midpoint. If y is not rounded from below it,
// y is correctly rounded, and that is close enough for any D.
static Term rounds_quotient(Theorems *k, const Chain *c, Term residual, Term y, Term q) {
  const Link *reciprocal = chain_link(c, y), *quotient = chain_link(c, q);
  int p = (int)float_layout(term_width(c->g, y)).precision;
  if (!is_residual(c, residual, q) || reciprocal->numerators || reciprocal->halves != -2 ||
      quotient->numerators != 1 || !is_within_a_quarter(c, quotient))
    return 0;
  double window = ldexp((double)affine_distance(&reciprocal->exact, 1), 2 * p) + 3;
  bool is_above = reciprocal->exact.centre - 1 >= affine_radius(&reciprocal->exact);
  return is_above && window * window < ldexp(1, p - 2) ? t_bool(c->g, true)
                                                       : close_in_window(k, c, y, window);
}

// The last step of a chain, which gives the rounded quotient `right` where `holds` does.
typedef struct {
  Term n, d, sum, right, holds;
} Division;

// The same sum in a format of twice the width.
static Term widened(Graph *g, Term sum) {
  Node node = term_node(g, sum);
  for (unsigned i = 0; i < 3; i++)
    node.arg[i] = t_convert(g, T_FCONVERT, node.arg[i], 2 * node.width);
  return term_make(g, T_FMA, 2 * node.width, 0, node.arg[0], node.arg[1], node.arg[2]);
}

// Whether `x` has the significand of the normal float `scaled`. Adds the difference of their
// exponents to `*shift`.
static Term differs_by_scale(Graph *g, Term x, Term scaled, CoreOp add, Term *shift) {
  Unpacked a = normal_form(g, x), b = unpack(g, scaled, term_width(g, a.exponent));
  *shift = t_binary(g, add, *shift, t_sext(g, t_sub(g, a.exponent, b.exponent), 16));
  return t_and(g, t_and(g, is_finite(g, x), is_normal(g, scaled, 0)),
               t_eq(g, a.significand, b.significand));
}

// The quotient `other` may be n / d times a power of two. Scaling the sum then gives it, unless
// that rounds a second time. But a denormal's midpoints are floats before the scaling, and the sum
// in a wider format is on the same side of each as n / d is.
static void state_unscaled(Theorems *k, Division x, Term other) {
  Graph *g = k->g;
  Node quotient = term_node(g, other);
  Term shift = t_zero(g, 16), wide = widened(g, x.sum);
  Term same = differs_by_scale(g, quotient.arg[0], x.n, T_ADD, &shift);
  same = t_and(g, same, differs_by_scale(g, quotient.arg[1], x.d, T_SUB, &shift));
  same = t_and(g, same, t_eq(g, t_sign(g, other), t_sign(g, x.right)));
  state(k, t_and(g, same, t_is_zero(g, shift)), t_eq(g, x.right, other));
  same = t_and(g, t_and(g, same, x.holds), is_normal(g, x.sum, 1));
  Term stays_normal = t_slt(g, t_zero(g, 16), t_add(g, field_of(g, x.sum), shift));
  EACH (t, k->cone) {
    Node node = term_node(g, *t);
    bool is_narrowed = node.op == T_FCONVERT && node.width == quotient.width;
    Node scaled = is_narrowed ? term_node(g, node.arg[0]) : node;
    if (scaled.op == T_FLDEXP && scaled.arg[0] == (is_narrowed ? wide : x.sum))
      state(k,
            t_and(g, t_and(g, same, t_eq(g, scaled.arg[1], t_sext(g, shift, 32))),
                  t_xor(g, stays_normal, t_bool(g, is_narrowed))),
            t_eq(g, *t, other));
  }
}

// The rewriter knows where rounding a quotient twice does no harm.
static void state_narrowed(Theorems *k, Term quotient) {
  Graph *g = k->g;
  EACH (t, k->cone) {
    Node node = term_node(g, *t);
    if (node.op != T_FCONVERT || node.width >= term_width(g, quotient) ||
        term_width(g, node.arg[0]) != term_width(g, quotient))
      continue;
    Term narrow = t_convert(g, T_FCONVERT, quotient, node.width);
    if (term_op(g, narrow) == T_FDIV)
      state(k, t_eq(g, node.arg[0], quotient), t_eq(g, *t, narrow));
  }
}

// An overflow leaves every later value infinite or a NaN.
void state_quotient(Theorems *k, const Chain *c, Term end) {
  Graph *g = k->g;
  Node last = term_node(g, c->value);
  Term holds = 0;
  for (unsigned i = 0; !holds && i < 2; i++)
    holds = rounds_quotient(k, c, last.arg[i], last.arg[!i], last.arg[2]);
  if (!holds)
    return;
  FloatLayout layout = float_layout(last.width);
  Term right = t_binary(g, T_FDIV, c->n, c->d), q = term_node(g, end).arg[2];
  Term greatest = size_of(g, float_term(g, last.width, ldexp(1, layout.bias - 1)));
  const Term conditions[] = {c->plain, is_normal(g, c->n, layout.precision), is_normal(g, c->d, 0),
                             t_ule(g, size_of(g, c->d), greatest),
                             t_not(g, t_is_zero(g, field_of(g, right)))};
  for (size_t i = 0; i < COUNT_OF(conditions); i++)
    holds = t_and(g, holds, conditions[i]);
  Term fits = t_below(g, field_of(g, right), 2 * (uint64_t)layout.bias);
  state(k, t_and(g, holds, t_or(g, fits, is_finite(g, end))), t_eq(g, end, right));
  state(k, t_and(g, holds, t_or(g, fits, is_finite(g, q))),
        is_near(g, field_of(g, q), field_of(g, right)));
  unsigned count = 0;
  EACH (t, k->cone)
    if (term_op(g, *t) == T_FDIV && term_width(g, *t) == last.width && !k->is_nudged[*t] &&
        count++ < MAX_QUOTIENTS) {
      state_unscaled(k, (Division){c->n, c->d, end, right, holds}, *t);
      state_narrowed(k, *t);
    }
}
