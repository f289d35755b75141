// Division of integers that a single holds exactly: the product of the dividend and the reciprocal,
// cut toward zero, is the quotient or one less. The floats that are computed from it are then whole
// numbers, and are replaced by integers.
#include "smt/division/estimate.h"
#include "smt/transform/map.h"
#include "smt/transform/ranges.h"

#include <math.h>

enum { PRECISION = 24, WIDTH = 28, SIGN_BIT = 31 };

// A single, or the 31 bits of its magnitude, as an integer.
typedef struct {
  Term sign, size; // size is 0 if the float is not understood, and else at most 2^bits
  uint32_t bits;
  Term fraction; // whether it exceeds its size, by something between 2^-26 and 1; or 0 for never
  const struct Division *from; // the division that it was computed from, if any
} Whole;

typedef struct Division {
  Term quotient, product; // the estimate, and that times the divisor
  uint32_t bits;
} Division;

typedef struct {
  const Estimate *e;
  Graph *g;
  Arena *arena;
  Whole *wholes; // by term of the goal
  Whole divisor;
  Term facts;
  Term escapes; // where a result is not the one that was put in its place
} Lifting;

static Term negate_if(Graph *g, Term condition, Term a) {
  return t_ite(g, condition, t_neg(g, a), a);
}

static Term value_of(Graph *g, Whole x) { return negate_if(g, x.sign, x.size); }
static bool is_whole(Whole x) { return x.size && !x.fraction && x.bits <= PRECISION + 1; }

static Term is_zero(Graph *g, Whole x) {
  return t_and(g, t_is_zero(g, x.size), x.fraction ? t_not(g, x.fraction) : t_bool(g, true));
}

// A larger constant is cut down to one that still exceeds every value that is not constant.
static Whole constant(Graph *g, Term t) {
  double value = float_constant(g, t_zext(g, t, 32)), size = fmin(fabs(value), 1 << (WIDTH - 2));
  if (isnan(value) || size != trunc(size))
    return (Whole){0};
  int bits = 0;
  frexp(fmax(size - 1, 0), &bits);
  return (Whole){t_bool(g, signbit(value)), t_const(g, WIDTH, (uint64_t)size), bits, 0, NULL};
}

static Whole converted(Graph *g, Node node) {
  bool is_signed = node.op == T_FROM_SINT;
  uint32_t bits = term_width(g, node.arg[0]) - is_signed;
  if (bits > PRECISION)
    return (Whole){0};
  Term sign = is_signed ? t_sign(g, node.arg[0]) : t_bool(g, false);
  return (Whole){sign, t_zext(g, negate_if(g, sign, node.arg[0]), WIDTH), bits, 0, NULL};
}

// The quotient of a and b is at least 1 / b below the next integer, so an excess below 1 / a cannot
// reach that. Before it is rounded, the product lacks at most 2^-24 + 2^-23 of a / b, or 2^-24 of a
// if b is 1; and rounding takes nothing below an integer.
static bool is_within_one(uint32_t dividend_bits) {
  double most = ldexp(1, (int)dividend_bits);
  return most * ((1 + UNIT) * (1 + UNIT) - 1 + SLACK) < 1 && most / 2 * (UNIT + 0x1p-23) <= 1;
}

static Whole times_reciprocal(Lifting *l, Whole a) {
  Graph *g = l->g;
  if (!is_whole(a) || !is_within_one(a.bits))
    return (Whole){0};
  Term x = a.size, y = l->divisor.size, is_short = fresh_leaf(g, 1);
  Term q = t_binary(g, T_UDIV, x, y), r = t_binary(g, T_UREM, x, y);
  Term excess = t_ite(g, is_short, t_add(g, r, y), r);
  Division *division = NEW(l->arena, Division, 1);
  *division = (Division){t_sub(g, q, t_zext(g, is_short, WIDTH)), t_sub(g, x, excess), a.bits};
  l->facts = t_and(g, l->facts, t_ule(g, excess, x));
  Term fraction = t_and(g, t_not(g, t_is_zero(g, x)),
                        t_or(g, t_is_zero(g, division->quotient), fresh_leaf(g, 1)));
  return (Whole){t_xor(g, a.sign, l->divisor.sign), division->quotient, a.bits, fraction, division};
}

// The one product that is known: that of the estimated quotient and the divisor.
static Whole product(Lifting *l, Whole a, Whole b) {
  Graph *g = l->g;
  if (!is_whole(a) || !is_whole(b) || !a.from == !b.from)
    return (Whole){0};
  if (b.from)
    return product(l, b, a);
  l->escapes = t_or(g, l->escapes,
                    t_or(g, t_ne(g, a.size, a.from->quotient), t_ne(g, b.size, l->divisor.size)));
  return (Whole){t_xor(g, a.sign, b.sign), a.from->product, a.from->bits, 0, a.from};
}

static Whole sum(Lifting *l, Whole a, Whole b) {
  Graph *g = l->g;
  if (!is_whole(a) || !is_whole(b) || (!a.from && !b.from))
    return (Whole){0};
  Term total =
      t_ite(g, t_xor(g, a.sign, b.sign), t_sub(g, a.size, b.size), t_add(g, a.size, b.size));
  Term size = negate_if(g, t_sign(g, total), total);
  l->escapes = t_or(g, l->escapes, t_not(g, t_below(g, size, (1 << PRECISION) + 1)));
  Term sign =
      t_ite(g, t_is_zero(g, total), t_and(g, a.sign, b.sign), t_xor(g, a.sign, t_sign(g, total)));
  return (Whole){sign, size, PRECISION, 0, a.from ? a.from : b.from};
}

static Whole chosen(Graph *g, Term condition, Whole a, Whole b) {
  if (!a.size || !b.size || a.bits > PRECISION || b.bits > PRECISION)
    return (Whole){0};
  Term no = t_bool(g, false);
  return (Whole){t_ite(g, condition, a.sign, b.sign), t_ite(g, condition, a.size, b.size),
                 a.bits > b.bits ? a.bits : b.bits,
                 a.fraction || b.fraction ? t_ite(g, condition, a.fraction ? a.fraction : no,
                                                  b.fraction ? b.fraction : no)
                                          : 0,
                 a.from ? a.from : b.from};
}

static Whole with_sign(Whole x, Term sign) {
  x.sign = sign;
  return x;
}

// `node` has the operands that are already rebuilt.
static Whole lifted(Lifting *l, Term t, Node node) {
  Graph *g = l->g;
  Node original = term_node(g, t);
  const Term *arg = original.arg, reciprocal = l->e->reciprocal;
  Whole a = l->wholes[arg[0]], b = l->wholes[arg[1]], c = l->wholes[arg[2]];
  bool scales = arg[0] == reciprocal || arg[1] == reciprocal,
       is_single = term_width(g, arg[0]) == 32;
  switch (node.op) {
  case T_CONST: return constant(g, t);
  case T_FROM_UINT:
  case T_FROM_SINT: return converted(g, node);
  case T_EXTRACT: return is_single && !node.aux ? with_sign(a, t_bool(g, false)) : (Whole){0};
  case T_CONCAT: return term_width(g, arg[1]) == SIGN_BIT ? with_sign(b, node.arg[0]) : (Whole){0};
  case T_ITE: return chosen(g, node.arg[0], b, c);
  case T_FNAN: return a;
  case T_FNEG: return a.size ? with_sign(a, t_not(g, a.sign)) : a;
  case T_FABS: return with_sign(a, t_bool(g, false));
  case T_FROUND:
    a = scales ? times_reciprocal(l, constant(g, float_term(g, 32, 1))) : a;
    a.fraction = 0;
    return node.aux == ROUND_ZERO ? a : (Whole){0};
  case T_FMUL: return scales ? times_reciprocal(l, arg[0] == reciprocal ? b : a) : product(l, a, b);
  case T_FADD: return sum(l, a, b);
  case T_FMA: return sum(l, product(l, a, b), c);
  default: return (Whole){0};
  }
}

static Term compared(Lifting *l, Node node) {
  Graph *g = l->g;
  Whole a = l->wholes[node.arg[0]], b = l->wholes[node.arg[1]];
  double bound = term_is_const(g, node.arg[1]) ? float_constant(g, node.arg[1]) : NAN;
  if (a.size && node.op == T_FEQ && bound == 0)
    return is_zero(g, a);
  if (a.size && node.op == T_FLT && bound > 0 && bound < 0x1p-30)
    return t_or(g, a.sign, is_zero(g, a));
  if (a.size && node.op == T_FEQ && isinf(bound) && a.bits <= PRECISION)
    return t_bool(g, false);
  if (!a.size || !b.size || a.fraction || b.fraction || (!is_whole(a) && !is_whole(b)))
    return 0;
  return t_binary(g, node.op == T_FEQ ? T_EQ : T_SLT, value_of(g, a), value_of(g, b));
}

static Term in_integers(Graph *g, Term original, Node rebuilt, void *context) {
  Lifting *l = context;
  Node node = term_node(g, original);
  if (node.width == 32 || node.width == SIGN_BIT)
    l->wholes[original] = lifted(l, original, rebuilt);
  Whole x = l->wholes[node.arg[0]];
  if (term_width(g, node.arg[0]) != 32)
    return 0;
  if (node.op == T_FEQ || node.op == T_FLT)
    return compared(l, node);
  if (!x.size || x.bits > PRECISION)
    return 0;
  switch (node.op) {
  case T_EXTRACT: return node.aux == SIGN_BIT ? x.sign : 0;
  case T_FISNAN: return t_bool(g, false);
  case T_TO_SINT: return node.width < WIDTH ? 0 : t_sext(g, value_of(g, x), node.width);
  case T_TO_UINT:
    return node.width < WIDTH ? 0
                              : t_zext(g, t_ite(g, x.sign, t_zero(g, WIDTH), x.size), node.width);
  default: return 0;
  }
}

Term through_float_quotient(const Estimate *e) {
  Graph *g = e->g;
  Node conversion = term_node(g, e->converted);
  Lifting l = {.e = e, .g = g, .facts = t_bool(g, true), .escapes = t_bool(g, false)};
  if (conversion.op == T_FROM_UINT || conversion.op == T_FROM_SINT)
    l.divisor = converted(g, conversion);
  if (!l.divisor.size)
    return 0;
  l.arena = arena_new();
  l.wholes = NEW(l.arena, Whole, e->goal + 1);
  Term goal = term_map(g, e->goal, in_integers, &l);
  arena_free(l.arena);
  goal = t_and(g, l.facts, t_or(g, goal, l.escapes));
  return depends_on(g, goal, e->reciprocal) ? 0 : goal;
}
