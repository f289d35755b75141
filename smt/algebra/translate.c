// A term's quantity is only congruent to it, so wrapping costs nothing until the value itself is
// needed: to extend it, compare it or divide it.
#include "smt/algebra/translate.h"

#include <stdlib.h>

enum { MAX_WORK = 3000000, MAX_ALGEBRA_WIDTH = 8192 };

static Quantity constant(Ring *ring, Integer value) {
  return (Quantity){polynomial_constant(ring, value), {value, value}};
}

// a + factor * b
static Quantity add(Ring *ring, Quantity a, Integer factor, Quantity b) {
  Interval scaled = interval_multiply(ring->arena, (Interval){factor, factor}, b.range);
  return (Quantity){polynomial_add(ring, a.polynomial, factor, b.polynomial),
                    interval_add(ring->arena, a.range, scaled)};
}

static Quantity subtract(Ring *ring, Quantity a, Quantity b) {
  return add(ring, a, ring->minus_one, b);
}

static Quantity multiply(Ring *ring, Quantity a, Quantity b) {
  return (Quantity){polynomial_multiply(ring, a.polynomial, b.polynomial),
                    interval_multiply(ring->arena, a.range, b.range)};
}

// Summands may have cancelled, as the two copies of the sign do in a sign extension.
static Quantity tightened(Ring *ring, Quantity a) {
  return (Quantity){a.polynomial, interval_meet(a.range, polynomial_range(ring, a.polynomial))};
}

static Quantity divide(Ring *ring, Quantity a, Integer divisor) {
  Interval range = interval_divide(ring->arena, a.range, divisor);
  if (interval_is_point(range))
    return constant(ring, range.low);
  return (Quantity){polynomial_floor(ring, a.polynomial, divisor), range};
}

static Integer negated(Ring *ring, Integer a) {
  return integer_apply(ring->arena, mpz_sub, ring->zero, a);
}

static Integer power(Ring *ring, uint32_t exponent) { return integer_power(ring->arena, exponent); }

static Interval below(Ring *ring, Integer limit) {
  return (Interval){ring->zero, integer_apply(ring->arena, mpz_sub, limit, ring->one)};
}

static Quantity modulo(Ring *ring, Quantity a, Integer modulus) {
  Quantity quotient = divide(ring, a, modulus),
           out = add(ring, a, negated(ring, modulus), quotient);
  if (!interval_is_point(quotient.range))
    out.range = below(ring, modulus);
  return out;
}

Quantity unsigned_value(const Translation *translation, Term t) {
  Ring *ring = translation->ring;
  return modulo(ring, translation->congruent[t], power(ring, term_width(translation->g, t)));
}

Quantity signed_value(const Translation *translation, Term t) {
  Ring *ring = translation->ring;
  uint32_t width = term_width(translation->g, t);
  Quantity a = translation->congruent[t];
  Integer half = power(ring, width - 1);
  Interval range = {negated(ring, half), below(ring, half).high};
  if (mpz_cmp(a.range.low, range.low) >= 0 && mpz_cmp(a.range.high, range.high) <= 0)
    return a;
  Quantity sign = modulo(ring, divide(ring, a, half), power(ring, 1));
  a = add(ring, unsigned_value(translation, t), negated(ring, power(ring, width)), sign);
  return (Quantity){a.polynomial, interval_meet(a.range, range)};
}

static Quantity slice(Ring *ring, Term t, uint32_t low, uint32_t width) {
  Interval range = below(ring, power(ring, width));
  return (Quantity){polynomial_atom(ring, (Atom){range, t, low, width, {0}, NULL}), range};
}

// A truth value as one atom or its complement, so that multiplying by it stays small.
static Quantity indicator(const Translation *translation, Term t) {
  Ring *ring = translation->ring;
  Quantity value = unsigned_value(translation, t);
  const Summand *first = value.polynomial.items;
  if (polynomial_as_constant(ring, value.polynomial))
    return value;
  bool one_atom =
      !first->monomial.atom[1] && (value.polynomial.count == 1 || !first[1].monomial.atom[0]);
  return one_atom && interval_is_bit(monomial_range(ring, first->monomial)) ? value
                                                                            : slice(ring, t, 0, 1);
}

static Quantity choose(const Translation *translation, Term condition, Quantity a, Quantity b) {
  Ring *ring = translation->ring;
  Quantity gap = subtract(ring, a, b);
  Quantity bit = polynomial_as_constant(ring, gap.polynomial)
                     ? unsigned_value(translation, condition)
                     : indicator(translation, condition);
  return (Quantity){
      add(ring, b, ring->one, multiply(ring, bit, gap)).polynomial,
      {integer_min(a.range.low, b.range.low), integer_max(a.range.high, b.range.high)}};
}

static Quantity complement(Ring *ring, Quantity a, uint32_t width) {
  return subtract(ring, constant(ring, below(ring, power(ring, width)).high), a);
}

// The truth value of which every bit of `t` is a copy, or 0.
static Term spread_bit(const Graph *g, Term t) {
  Node node = term_node(g, t);
  if (node.op == T_SEXT && term_width(g, node.arg[0]) == 1)
    return node.arg[0];
  if (node.op == T_ITE && term_is_ones(g, node.arg[1]) && term_is_zero(g, node.arg[2]))
    return node.arg[0];
  return 0;
}

static bool masked(const Translation *translation, Node node, Quantity *out) {
  Ring *ring = translation->ring;
  unsigned mask = spread_bit(translation->g, node.arg[0]) ? 0 : 1;
  Term bit = spread_bit(translation->g, node.arg[mask]);
  if (!bit)
    return false;
  Quantity other = translation->congruent[node.arg[1 - mask]], zero = constant(ring, ring->zero);
  if (node.op == T_AND)
    *out = choose(translation, bit, other, zero);
  else
    *out = choose(translation, bit,
                  subtract(ring, constant(ring, ring->minus_one), node.op == T_OR ? zero : other),
                  other);
  return true;
}

// The rewriter turns one-bit sums and products into logic. The rest of a goal's logic is better
// left alone, so only conjunctions of plain atoms are taken for products.
static bool on_bits(const Translation *translation, Node node, Quantity *out) {
  Ring *ring = translation->ring;
  Quantity a = translation->congruent[node.arg[0]], b = translation->congruent[node.arg[1]];
  if (node.op == T_XOR) {
    *out = add(ring, a, ring->one, b);
    return true;
  }
  if (node.op == T_OR)
    return false;
  a = unsigned_value(translation, node.arg[0]);
  b = unsigned_value(translation, node.arg[1]);
  if (a.polynomial.count != 1 || b.polynomial.count != 1)
    return false;
  *out = multiply(ring, a, b);
  return true;
}

static bool equality(const Translation *translation, Node node, Quantity *out) {
  Ring *ring = translation->ring;
  const Quantity *known = translation->congruent;
  Integer modulus = power(ring, term_width(translation->g, node.arg[0]));
  Polynomial gap = subtract(ring, known[node.arg[0]], known[node.arg[1]]).polynomial;
  gap = polynomial_reduce(ring, gap, modulus);
  Interval range = polynomial_range(ring, gap);
  bool differs = mpz_sgn(range.low) > 0 && mpz_cmp(range.high, modulus) < 0;
  differs |= mpz_sgn(range.high) < 0 && mpz_cmpabs(range.low, modulus) < 0;
  if (differs || !gap.count)
    *out = constant(ring, differs ? ring->zero : ring->one);
  return differs || !gap.count;
}

// The borrow of a subtraction; or, for a sum below one of its addends, the carry.
static Quantity less(const Translation *translation, Node node) {
  Ring *ring = translation->ring;
  Node sum = term_node(translation->g, node.arg[0]);
  if (node.op == T_ULT && sum.op == T_ADD &&
      (sum.arg[0] == node.arg[1] || sum.arg[1] == node.arg[1])) {
    Quantity first = unsigned_value(translation, sum.arg[0]);
    return divide(ring, add(ring, first, ring->one, unsigned_value(translation, sum.arg[1])),
                  power(ring, sum.width));
  }
  Quantity (*value)(const Translation *, Term) = node.op == T_SLT ? signed_value : unsigned_value;
  Quantity a = value(translation, node.arg[0]);
  Quantity gap = subtract(ring, a, value(translation, node.arg[1]));
  return subtract(ring, constant(ring, ring->zero),
                  divide(ring, gap, power(ring, term_width(translation->g, node.arg[0]))));
}

static bool by_constant(const Translation *translation, Node node, Quantity *out) {
  const Graph *g = translation->g;
  if (!term_is_const(g, node.arg[1]) || term_is_zero(g, node.arg[1]))
    return false;
  Ring *ring = translation->ring;
  *out = (node.op == T_UDIV ? divide
                            : modulo)(ring, unsigned_value(translation, node.arg[0]),
                                      integer_from_bits(ring->arena, term_bits(g, node.arg[1])));
  return true;
}

static Quantity nearest_constant(Ring *ring, Bits bits) {
  Integer value = integer_from_bits(ring->arena, bits);
  if (bits.width > 1 && bits_test(bits, bits.width - 1))
    value = integer_apply(ring->arena, mpz_sub, value, power(ring, bits.width));
  return constant(ring, value);
}

static bool interpret(const Translation *translation, Term t, Quantity *out) {
  Ring *ring = translation->ring;
  Node node = term_node(translation->g, t);
  Quantity a = translation->congruent[node.arg[0]], b = translation->congruent[node.arg[1]];
  switch (node.op) {
  case T_CONST: *out = nearest_constant(ring, term_bits(translation->g, t)); break;
  case T_NOT: *out = complement(ring, a, node.width); break;
  case T_ADD: *out = add(ring, a, ring->one, b); break;
  case T_SUB: *out = subtract(ring, a, b); break;
  case T_MUL: *out = multiply(ring, tightened(ring, a), tightened(ring, b)); break;
  case T_EXTRACT: *out = divide(ring, a, power(ring, node.aux)); break;
  case T_SEXT: *out = signed_value(translation, node.arg[0]); break;
  case T_CONCAT:
    *out = add(ring, unsigned_value(translation, node.arg[1]),
               power(ring, term_width(translation->g, node.arg[1])), a);
    break;
  case T_ULT:
  case T_SLT: *out = less(translation, node); break;
  case T_ITE:
    if (node.width == 1)
      return false;
    *out = choose(translation, node.arg[0], b, translation->congruent[node.arg[2]]);
    break;
  case T_EQ: return equality(translation, node, out);
  case T_AND:
  case T_OR:
  case T_XOR: return (node.width == 1 ? on_bits : masked)(translation, node, out);
  case T_UDIV:
  case T_UREM: return by_constant(translation, node, out);
  default: return false;
  }
  return true;
}

// The positions at which the goal takes a term apart. Cutting it there gives the limbs.
typedef LIST(uint32_t) Cuts;

static void cut(Arena *arena, const Graph *g, Cuts *cuts, Term t, uint32_t position) {
  while (position && position < term_width(g, t)) {
    Node node = term_node(g, t);
    PUSH(arena, cuts[t], position);
    if (node.op == T_EXTRACT) {
      position += node.aux;
    } else if (node.op == T_CONCAT && position > term_width(g, node.arg[1])) {
      position -= term_width(g, node.arg[1]);
    } else {
      return;
    }
    t = node.arg[0];
  }
}

static Cuts *find_cuts(Arena *arena, const Graph *g, Terms cone, Term root) {
  Cuts *cuts = NEW(arena, Cuts, root + 1);
  EACH (t, cone) {
    Node node = term_node(g, *t);
    if (node.op == T_EXTRACT) {
      cut(arena, g, cuts, node.arg[0], node.aux);
      cut(arena, g, cuts, node.arg[0], node.aux + node.width);
    }
    if (node.op == T_SEXT || node.op == T_SLT)
      for (unsigned i = 0; i < core_operands(node.op); i++)
        cut(arena, g, cuts, node.arg[i], term_width(g, node.arg[i]) - 1);
  }
  return cuts;
}

static Quantity limbs(Ring *ring, Term t, uint32_t width, Cuts cuts) {
  Quantity sum = constant(ring, ring->zero);
  for (uint32_t low = 0, high; low < width; low = high) {
    high = width;
    EACH (position, cuts)
      if (*position > low && *position < high)
        high = *position;
    sum = add(ring, sum, power(ring, low), slice(ring, t, low, high - low));
  }
  return sum;
}

// Repeated squaring would otherwise double the size of the bounds at each step.
static bool is_huge(Quantity a) {
  return mpz_size(a.range.low) + mpz_size(a.range.high) > MAX_ALGEBRA_WIDTH / 8;
}

static Quantity unknown_in(Ring *ring, Term leaf, uint32_t number, Interval range) {
  return interval_is_point(range)
             ? constant(ring, range.low)
             : (Quantity){polynomial_atom(ring, (Atom){range, leaf, number, 0, {0}, NULL}), range};
}

static Quantity as_multiple(Ring *ring, const Multiple *m) {
  Quantity size = add(ring, unknown_in(ring, m->leaf, 0, m->remainder), m->divisor,
                      unknown_in(ring, m->leaf, 1, m->quotient));
  return m->is_negative ? subtract(ring, constant(ring, ring->zero), size) : size;
}

Translation *translate(Arena *arena, const Graph *g, Term root, const Multiple *multiple) {
  Translation *translation = NEW(arena, Translation, 1);
  Ring *ring = ring_new(arena);
  *translation =
      (Translation){g, ring, term_cone(g, arena, &root, 1), NEW(arena, Quantity, root + 1)};
  const Cuts *cuts = find_cuts(arena, g, translation->cone, root);
  EACH (t, translation->cone) {
    Quantity *out = &translation->congruent[*t];
    if (term_width(g, *t) > MAX_ALGEBRA_WIDTH)
      return NULL;
    if (multiple && *t == multiple->leaf) {
      *out = as_multiple(ring, multiple);
    } else if (!interpret(translation, *t, out) || ring->too_large || is_huge(*out)) {
      ring->too_large = false;
      *out = limbs(ring, *t, term_width(g, *t), cuts[*t]);
    }
    if (ring->too_large || ring->work > MAX_WORK)
      return NULL;
  }
  return translation;
}
