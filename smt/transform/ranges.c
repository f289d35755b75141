// Rounding keeps the order of numbers, so each bound is the operation itself on other bounds.
#include "smt/transform/ranges.h"

#include "model/term/pieces.h"
#include "model/term/primitives.h"
#include "smt/transform/map.h"

#include <glib.h>
#include <math.h>

enum { MAX_DEPTH = 64 };

typedef struct {
  Graph *g;
  Arena *arena;
  GHashTable *known; // from a term to its range, or to NULL if it has none
  Term seed, new_seed;
  FloatRange seed_range;
  unsigned depth;
} Analysis;

double float_constant(Graph *g, Term t) {
  Term wide = term_width(g, t) == 64 ? t : t_convert(g, T_FCONVERT, t, 64);
  return double_value(term_bits(g, wide).limbs[0]);
}

Term float_term(Graph *g, uint32_t width, double value) {
  Term wide = t_const(g, 64, double_raw_bits(value));
  return width == 64 ? wide : t_convert(g, T_FCONVERT, wide, width);
}

Term float_as_operand(Graph *g, Term t) {
  t = t_binary(g, T_FMUL, t, float_term(g, term_width(g, t), 1));
  return term_op(g, t) == T_FNAN ? term_node(g, t).arg[0] : t;
}

static double apply(Graph *g, Node node, double a, double b) {
  Term second = core_operands(node.op) > 1 ? float_term(g, node.width, b) : 0;
  return float_constant(
      g, term_make(g, node.op, node.width, node.aux, float_term(g, node.width, a), second, 0));
}

static double nudged(Graph *g, uint32_t width, double size, int64_t steps) {
  return float_constant(
      g, t_binary(g, T_FNUDGE, float_term(g, width, size), t_signed(g, width, steps)));
}

static const FloatRange *range_of(Analysis *a, Term t);

static FloatRange of_conversion(Graph *g, Node node) {
  bool is_signed = node.op == T_FROM_SINT;
  int bits = (int)term_width(g, node.arg[0]) - is_signed;
  double greatest = float_constant(g, float_term(g, node.width, ldexp(1, bits)));
  return (FloatRange){1, greatest, true, is_signed};
}

static bool of_two(Graph *g, Node node, FloatRange x, FloatRange y, FloatRange *out) {
  bool divides = node.op == T_FDIV, negative = x.may_be_negative || y.may_be_negative;
  *out = (FloatRange){apply(g, node, x.least, divides ? y.greatest : y.least),
                      apply(g, node, x.greatest, divides ? y.least : y.greatest),
                      x.may_be_zero || y.may_be_zero, negative};
  if (node.op == T_FADD)
    out->least = negative ? 0 : fmin(x.least, y.least);
  return !(divides && y.may_be_zero);
}

static bool of_operation(Analysis *a, Node node, FloatRange *out) {
  Graph *g = a->g;
  const FloatRange *x = float_operands(node.op) || node.op == T_FNEG || node.op == T_FABS
                            ? range_of(a, node.arg[0])
                            : NULL;
  const FloatRange *y = x && float_operands(node.op) > 1 ? range_of(a, node.arg[1]) : NULL;
  if (!x)
    return false;
  *out = *x;
  switch (node.op) {
  case T_FNEG:
  case T_FABS: out->may_be_negative = node.op == T_FNEG; return true;
  case T_FADD:
  case T_FMUL:
  case T_FDIV: return y && of_two(g, node, *x, *y, out);
  case T_FROUND: *out = (FloatRange){1, ceil(x->greatest), true, x->may_be_negative}; return true;
  case T_FNUDGE: {
    uint32_t bits = signed_width(g, node.arg[1]);
    int64_t reach = INT64_C(1) << (MIN(bits, 32) - 1);
    out->least = nudged(g, node.width, x->least, -reach);
    out->greatest = nudged(g, node.width, x->greatest, reach - 1);
    return bits <= 32;
  }
  default: return false;
  }
}

static const FloatRange *new_range(Analysis *a, Term t) {
  Node node = term_node(a->g, t);
  FloatRange range;
  if (node.width > 64)
    return NULL;
  if (node.op == T_CONST) {
    double value = float_constant(a->g, t);
    range = (FloatRange){fabs(value), fabs(value), value == 0, signbit(value)};
  } else if (node.op == T_FROM_UINT || node.op == T_FROM_SINT) {
    range = of_conversion(a->g, node);
  } else if (!of_operation(a, node, &range)) {
    return NULL;
  }
  range.may_be_zero |= range.least == 0;
  return isfinite(range.greatest) ? arena_copy(a->arena, &range, sizeof range) : NULL;
}

static const FloatRange *range_of(Analysis *a, Term t) {
  void *range = NULL;
  if (t == a->new_seed)
    return &a->seed_range;
  if (g_hash_table_lookup_extended(a->known, GUINT_TO_POINTER(t), NULL, &range) ||
      a->depth == MAX_DEPTH)
    return range;
  a->depth++;
  const FloatRange *found = new_range(a, t);
  a->depth--;
  g_hash_table_insert(a->known, GUINT_TO_POINTER(t), (void *)found);
  return found;
}

// These two give a NaN if they know nothing.
static double lowest(Analysis *a, Term t) {
  if (term_is_const(a->g, t) && term_width(a->g, t) <= 64)
    return float_constant(a->g, t);
  const FloatRange *r = range_of(a, t);
  return !r ? NAN : r->may_be_negative ? -r->greatest : r->may_be_zero ? 0 : r->least;
}

static double highest(Analysis *a, Term t) {
  if (term_is_const(a->g, t) && term_width(a->g, t) <= 64)
    return float_constant(a->g, t);
  const FloatRange *r = range_of(a, t);
  return r ? r->greatest : NAN;
}

static Term settle_test(Analysis *a, Term t) {
  Graph *g = a->g;
  Node node = term_node(g, t);
  const FloatRange *range = range_of(a, node.arg[0]);
  if (node.op == T_FISNAN)
    return range ? t_bool(g, false) : t;
  if (node.op == T_FEQ && range && !range->may_be_zero && highest(a, node.arg[1]) == 0 &&
      lowest(a, node.arg[1]) == 0)
    return t_bool(g, false);
  if (highest(a, node.arg[0]) < lowest(a, node.arg[1]))
    return t_bool(g, node.op == T_FLT);
  return lowest(a, node.arg[0]) > highest(a, node.arg[1]) ? t_bool(g, false) : t;
}

static Term fold(Graph *g, Term original, Node node, void *context) {
  Analysis *a = context;
  Term t = term_rebuild(g, original, node);
  if (original == a->seed)
    a->new_seed = t;
  CoreOp op = term_op(g, t);
  if (op == T_FNAN && range_of(a, term_node(g, t).arg[0]))
    return term_node(g, t).arg[0];
  return op == T_FISNAN || op == T_FEQ || op == T_FLT ? settle_test(a, t) : t;
}

Term fold_by_ranges(Graph *g, Term root, Term *seed, FloatRange range) {
  Analysis a = {g, arena_new(), g_hash_table_new(NULL, NULL), *seed, 0, range, 0};
  root = term_map(g, root, fold, &a);
  *seed = a.new_seed;
  g_hash_table_destroy(a.known);
  arena_free(a.arena);
  return root;
}
