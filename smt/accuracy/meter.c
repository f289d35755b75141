#include "smt/accuracy/meter.h"

#include "smt/base/float_format.h"
#include "smt/transform/map.h"
#include "smt/transform/ranges.h"

#include <math.h>

enum { MAX_VALUES = 4, MAX_BITS = 2048 };

// More than the error of the exact value, in ULP.
static const double MARGIN = 1e-6;

typedef struct {
  Graph *g;
  Tolerances tolerances;
  Reading reading;
  Term real; // the input counts
  Meter out;
} Builder;

static Term less(Graph *g, Term a, Term b) { return t_binary(g, T_FLT, a, b); }
static Term size_of(Graph *g, Term x) { return t_unary(g, T_FABS, x); }

static Term two_to_the(Graph *g, uint32_t width, int32_t exponent) {
  return t_binary(g, T_FLDEXP, float_term(g, width, 1), t_signed(g, 32, exponent));
}

static Term clamped(Graph *g, Term x, Term limit) {
  Term least = t_unary(g, T_FNEG, limit);
  return t_ite(g, less(g, limit, x), limit, t_ite(g, less(g, x, least), least, x));
}

// Infinity counts as the power of two that would follow the greatest float.
static Term error_in_ulp(Graph *g, Term exact, Term actual) {
  uint32_t width = term_width(g, actual), wide = term_width(g, exact);
  FloatLayout layout = float_layout(width), wider = float_layout(wide);
  Term limit = two_to_the(g, wide, layout.bias + 1), least = two_to_the(g, wide, 1 - layout.bias);
  Term x = clamped(g, exact, limit), a = clamped(g, t_convert(g, T_FCONVERT, actual, wide), limit);
  Term binade = t_and(g, x, t_mask(g, wide, wider.precision - 1, wider.exponent_bits));
  Term gap = size_of(g, t_binary(g, T_FADD, a, t_unary(g, T_FNEG, x)));
  gap = t_binary(g, T_FDIV, gap, t_ite(g, less(g, binade, least), least, binade));
  gap = t_binary(g, T_FMUL, t_convert(g, T_FCONVERT, gap, 64),
                 two_to_the(g, 64, (int32_t)layout.precision - 1));
  Term most = two_to_the(g, 64, (int32_t)width);
  Term both_nan = t_and(g, t_unary(g, T_FISNAN, exact), t_unary(g, T_FISNAN, actual));
  return t_ite(g, both_nan, t_zero(g, 64), t_ite(g, less(g, gap, most), gap, most));
}

// Close to the greatest float, an infinity may be a rounding error.
static Term is_of_wrong_class(Graph *g, Term exact, Term actual) {
  uint32_t wide = term_width(g, exact);
  Term a = t_convert(g, T_FCONVERT, actual, wide), infinity = float_term(g, wide, INFINITY);
  Term large = two_to_the(g, wide, float_layout(term_width(g, actual)).bias - 1);
  Term overflows =
      t_and(g, t_binary(g, T_FEQ, size_of(g, a), infinity), less(g, size_of(g, exact), large));
  Term is_finite =
      t_and(g, t_binary(g, T_FEQ, size_of(g, exact), infinity), less(g, size_of(g, a), large));
  return t_or(g, t_xor(g, t_unary(g, T_FISNAN, exact), t_unary(g, T_FISNAN, a)),
              t_or(g, overflows, is_finite));
}

static double tolerance_of(const Builder *b, Term expected) {
  EACH (tolerance, b->tolerances)
    if (float_as_operand(b->g, tolerance->value) == float_as_operand(b->g, expected))
      return tolerance->ulp;
  return INFINITY;
}

// Then the operands themselves need not be what `before` computes.
static bool has_tolerant_operand(const Builder *b, Term expected) {
  Graph *g = b->g;
  Term operation = operation_under(g, float_as_operand(g, expected));
  Terms cone = term_cone(g, g->arena, &operation, 1);
  EACH (tolerance, b->tolerances) {
    Term other = operation_under(g, float_as_operand(g, tolerance->value));
    EACH (t, cone)
      if (*t == other && other != operation)
        return true;
  }
  return false;
}

static uint32_t count_leaves(const Graph *g, Terms cone) {
  uint32_t count = 0;
  EACH (t, cone)
    count += term_op(g, *t) == T_LEAF;
  return count;
}

// The conjuncts that speak only of the inputs of `subject`. The others would be bits to run
// through.
static Term conditions_on(Graph *g, Term conditions, Term subject) {
  Terms own = term_cone(g, g->arena, &subject, 1),
        conjuncts = conjuncts_of(g, g->arena, conditions);
  Term kept = t_bool(g, true);
  EACH (conjunct, conjuncts) {
    Terms both = term_cone(g, g->arena, (Term[]){subject, *conjunct}, 2);
    if (count_leaves(g, both) == count_leaves(g, own))
      kept = t_and(g, kept, *conjunct);
  }
  return kept;
}

static bool measure_float(Builder *b, Term counts, Term expected, Term actual) {
  Graph *g = b->g;
  Meter *m = &b->out;
  bool is_alone = false;
  Term exact = unrounded(g, expected, &is_alone);
  Term result = exact ? interpret(g, actual, b->reading) : 0;
  if (!exact || has_opaque_function(g, t_concat(g, exact, result)))
    return false;
  is_alone = is_alone && !has_tolerant_operand(b, expected);
  // `before` may flush the result too.
  Term zero = t_zero(g, term_width(g, actual)), rounded = interpret(g, expected, TO_NEXT_FLOAT);
  Term vanishes = t_and(g, t_binary(g, T_FEQ, rounded, zero), t_binary(g, T_FEQ, result, zero));
  Term flips = t_and(
      g, vanishes,
      t_xor(g, t_sign(g, float_as_operand(g, rounded)), t_sign(g, float_as_operand(g, result))));
  Term is_real = interpret(g, t_and(g, b->real, counts), b->reading);
  counts = conditions_on(g, is_real, t_concat(g, exact, result));
  Term error =
      t_ite(g, t_and(g, counts, t_not(g, vanishes)), error_in_ulp(g, exact, result), t_zero(g, 64));
  double tolerance = is_alone ? tolerance_of(b, expected) : INFINITY;
  double margin = b->reading == BY_ONE_PLACE ? -MARGIN : MARGIN;
  Term beyond = less(g, float_term(g, 64, tolerance + margin), error);
  m->error = t_ite(g, t_ult(g, m->error, error), error, m->error);
  if (is_alone)
    m->wrong =
        t_or(g, m->wrong, t_and(g, is_real, t_or(g, beyond, is_of_wrong_class(g, exact, result))));
  m->beyond = t_or(g, m->beyond, t_or(g, beyond, t_and(g, counts, flips)));
  m->outputs = t_concat(g, m->outputs, t_concat(g, expected, actual));
  m->is_tolerated &= isfinite(tolerance);
  PUSH(g->arena, m->values, float_as_operand(g, expected));
  return true;
}

// Gives `expected` with the floats that were measured taken from `actual`.
static Term measure_bits(Builder *b, Term expected, Term actual, Term hidden) {
  Graph *g = b->g;
  uint32_t total = term_width(g, expected);
  for (uint32_t low = 0; low < total && b->out.values.count < MAX_VALUES; low += 8)
    for (uint32_t width = 16; width <= 64 && low + width <= total; width *= 2) {
      Term wanted = t_extract(g, expected, low, width), given = t_extract(g, actual, low, width);
      if (float_as_operand(g, wanted) == float_as_operand(g, given) ||
          !measure_float(b, t_not(g, t_is_zero(g, t_not(g, t_extract(g, hidden, low, width)))),
                         wanted, given))
        continue;
      Term mask = t_mask(g, total, low, width);
      expected = t_or(g, t_and(g, expected, t_not(g, mask)), t_and(g, actual, mask));
      break;
    }
  return expected;
}

static bool has_bytes(const Graph *g, const Obligation *o) {
  return !o->is_rule && !o->is_implied && term_width(g, o->expected.bits) % 8 == 0;
}

// A register may hold several floats, and a float may lie in several registers or bytes.
static void measure_outputs(Builder *b) {
  Graph *g = b->g;
  Query *q = &b->out.rest;
  Term expected = 0, actual = 0, hidden = 0;
  EACH (o, q->obligations)
    if (has_bytes(g, o) && term_width(g, expected) < MAX_BITS) {
      expected = t_concat(g, o->expected.bits, expected);
      actual = t_concat(g, o->actual.bits, actual);
      Term unseen = t_or(g, t_not(g, o->guard), o->expected.poison);
      hidden = t_concat(g, t_sext(g, unseen, term_width(g, o->expected.bits)), hidden);
    }
  expected = measure_bits(b, expected, actual, hidden);
  uint32_t low = 0;
  EACH (o, q->obligations)
    if (has_bytes(g, o) && low < term_width(g, expected)) {
      o->expected.bits = t_extract(g, expected, low, term_width(g, o->expected.bits));
      low += term_width(g, o->expected.bits);
    }
}

Meter meter_of(const Query *q, Tolerances tolerances, Reading reading) {
  Graph *g = q->g;
  Term no = t_bool(g, false), real = t_not(g, caveats_any(g, q->excuses));
  EACH (assumed, q->assumed)
    real = t_and(g, real, *assumed);
  Builder b = {
      g,
      tolerances,
      reading,
      real,
      {.error = t_zero(g, 64), .beyond = no, .wrong = no, .is_tolerated = true, .rest = *q}};
  b.out.rest.obligations.items = arena_copy(g->arena, q->obligations.items,
                                            q->obligations.count * sizeof *q->obligations.items);
  b.out.rest.obligations.capacity = q->obligations.count;
  measure_outputs(&b);
  return b.out;
}
