// With the dividend written as c q + r, the high part of its product with about 2^s / c is q plus
// the floor of something small, which the bounds of q and r show to be constant.
#include "smt/division/by_constant.h"

#include "model/base/clock.h"
#include "model/term/pieces.h"
#include "smt/algebra/algebra.h"
#include "smt/strategy/profile.h"
#include "smt/strategy/rename.h"
#include "smt/transform/division.h"
#include "smt/transform/map.h"

enum { MAX_WIDTH = 128, MAX_DIVISIONS = 8 };

typedef struct {
  Arena *arena;
  const SideSolver *side;
  double deadline;
  LIST(Multiple) cases; // which cover all values of the leaf
} Dividend;

// A remainder of zero is a case of its own, which settles the tests for it.
static void add_case(Dividend *d, Multiple multiple, Interval quotient, Interval remainder) {
  if (!mpz_sgn(remainder.low) && mpz_sgn(remainder.high) > 0) {
    add_case(d, multiple, quotient, (Interval){integer_small(d->arena, 1), remainder.high});
    remainder.high = remainder.low;
  }
  multiple.quotient = quotient;
  multiple.remainder = remainder;
  if (mpz_cmp(quotient.low, quotient.high) <= 0 && mpz_cmp(remainder.low, remainder.high) <= 0)
    PUSH(d->arena, d->cases, multiple);
}

// The first and the last quotient may lack some remainders. The least magnitude is 0 or 1.
static void add_magnitudes(Dividend *d, Multiple multiple, long least, Integer greatest) {
  Arena *arena = d->arena;
  Integer zero = integer_small(arena, 0), one = integer_small(arena, 1);
  Integer last = integer_apply(arena, mpz_fdiv_q, greatest, multiple.divisor);
  Integer most = integer_apply(arena, mpz_sub, multiple.divisor, one);
  Integer first = integer_small(arena, least);
  if (least)
    add_case(d, multiple, (Interval){zero, zero}, (Interval){one, integer_min(most, greatest)});
  add_case(d, multiple, (Interval){first, integer_apply(arena, mpz_sub, last, one)},
           (Interval){zero, most});
  add_case(d, multiple, (Interval){integer_max(first, last), last},
           (Interval){zero, integer_apply(arena, mpz_fdiv_r, greatest, multiple.divisor)});
}

static void add_cases(Dividend *d, Graph *g, Term leaf, Term divisor, bool is_signed) {
  Arena *arena = d->arena;
  if (is_signed)
    divisor = t_ite(g, t_sign(g, divisor), t_neg(g, divisor), divisor);
  if (g->fault)
    return;
  Multiple multiple = {.leaf = leaf, .divisor = integer_from_bits(arena, term_bits(g, divisor))};
  Integer limit = integer_power(arena, term_width(g, leaf) - is_signed);
  add_magnitudes(d, multiple, 0, integer_apply(arena, mpz_sub, limit, integer_small(arena, 1)));
  multiple.is_negative = true;
  if (is_signed)
    add_magnitudes(d, multiple, 1, limit);
}

// t + (x - t) / 2 is the mean of x and t without a carry, for a multiplier that is one bit too
// wide.
static Term as_mean(Graph *g, Term original, Node node, void *context) {
  (void)context;
  for (unsigned i = 0; node.op == T_ADD && i < 2; i++) {
    Term t = node.arg[i], gap = term_node(g, bottom_piece(g, node.arg[!i])).arg[0];
    Term x = term_node(g, gap).arg[0];
    if (term_op(g, gap) != T_SUB || term_node(g, gap).arg[1] != t ||
        node.arg[!i] != t_binary(g, T_LSHR, gap, t_const(g, node.width, 1)))
      continue;
    Term sum = t_add(g, t_zext(g, x, node.width + 1), t_zext(g, t, node.width + 1));
    return t_ite(g, t_ult(g, x, t), term_rebuild(g, original, node),
                 t_extract(g, sum, 1, node.width));
  }
  return 0;
}

static bool is_never(void *dividend, Graph *g, Term goal) {
  goal = term_map(g, divide_magnitudes(g, goal), as_mean, NULL);
  EACH (multiple, ((const Dividend *)dividend)->cases)
    if (!term_is_zero(g, merge_polynomials_at(g, goal, multiple)))
      return false;
  return true;
}

// A wide remainder may be taken from a sum of the dividend's words, which needs more than algebra.
static bool is_never_at_all(void *dividend, Graph *g, Term goal) {
  const Dividend *d = dividend;
  return is_never(dividend, g, goal) ||
         (d->side &&
          decide_aside(*d->side, g, goal, EFFORT_QUICK, d->deadline).outcome == IMPOSSIBLE);
}

static Term recover(Dividend dividend, Graph *g, Term goal, Node division) {
  bool is_signed = division.op == T_SDIV || division.op == T_SREM;
  Term x = division.arg[0], c = division.arg[1];
  x = t_zext(g, x, is_signed ? signed_width(g, x) : unsigned_width(g, x));
  Term leaf = fresh_leaf(g, term_width(g, x));
  Term whole = (is_signed ? t_sext : t_zext)(g, leaf, division.width);
  Term named = rename_slices(g, goal, &(Naming){x, leaf}, 1, by_short_search(&dividend.deadline));
  add_cases(&dividend, g, leaf, c, is_signed);
  if (is_never(&dividend, g, named))
    return t_bool(g, false);
  Term q = t_binary(g, is_signed ? T_SDIV : T_UDIV, whole, c);
  Term r = t_binary(g, is_signed ? T_SREM : T_UREM, whole, c);
  Term found = rename_slices(g, named, &(Naming){r, r}, 1, (Prover){is_never_at_all, &dividend, 0});
  found = rename_slices(g, found, &(Naming){q, q}, 1, (Prover){is_never, &dividend, 0});
  if (found == named)
    return goal;
  term_substitute(g, &found, 1, &leaf, &x, 1);
  return found;
}

Term recover_constant_divisions(const SideSolver *side, Graph *g, Term goal, double deadline) {
  Arena *scratch = arena_new();
  Terms cone = term_cone(g, scratch, &goal, 1);
  Node last = {0};
  unsigned count = 0;
  EACH (t, cone) {
    Node node = term_node(g, *t);
    if (!is_division(node.op) || !term_is_const(g, node.arg[1]) || term_is_zero(g, node.arg[1]) ||
        node.width > MAX_WIDTH || !memcmp(node.arg, last.arg, sizeof node.arg))
      continue;
    if (term_is_const(g, goal) || count++ == MAX_DIVISIONS || clock_seconds() > deadline)
      break;
    goal = recover((Dividend){scratch, side, deadline, {0}}, g, goal, last = node);
  }
  arena_free(scratch);
  return goal;
}

// p < bound, for p = x m + a with m odd. If c is the inverse of m, then x + a c is p c: one of the
// first `bound` multiples of c, provided that those do not wrap. The low `zeros` bits of p must be
// zero as well.
static Term among_multiples(Graph *g, Term p, Term bound, uint32_t zeros) {
  Node sum = term_node(g, p);
  bool has_offset = sum.op == T_ADD && term_is_const(g, sum.arg[1]);
  Node product = has_offset ? term_node(g, sum.arg[0]) : sum;
  uint32_t width = sum.width;
  if (product.op != T_MUL || !term_is_const(g, product.arg[1]) ||
      !bits_test(term_bits(g, product.arg[1]), 0) || term_is_zero(g, bound))
    return 0;
  Term m = product.arg[1], c = m;
  for (uint32_t right = 3; right < width; right *= 2)
    c = t_mul(g, c, t_sub(g, t_const(g, width, 2), t_mul(g, m, c)));
  Term last = t_mul(g, t_zext(g, c, 2 * width), t_zext(g, t_add_const(g, bound, -1), 2 * width));
  if (unsigned_width(g, last) > width)
    return 0;
  Term x = has_offset ? t_add(g, product.arg[0], t_mul(g, sum.arg[1], c)) : product.arg[0];
  Term divisor = t_concat(g, c, zeros ? t_zero(g, zeros) : 0);
  if (unsigned_width(g, divisor) > width)
    return 0;
  return t_and(g, t_is_zero(g, t_binary(g, T_UREM, x, t_zext(g, divisor, width))),
               t_ule(g, x, t_zext(g, last, width)));
}

// An even divisor's factors of two are tested by rotating the product's low bits to the top.
static Term as_remainder(Graph *g, Term original, Node node, void *context) {
  (void)original, (void)context;
  if (node.op != T_ULT || !term_is_const(g, node.arg[1]) || term_is_zero(g, node.arg[1]))
    return 0;
  Term tested = bottom_piece(g, node.arg[0]);
  Node slice = term_node(g, tested);
  uint32_t above = term_width(g, node.arg[0]) - slice.width,
           shift = slice.op == T_EXTRACT ? slice.aux : 0;
  Term p = shift ? slice.arg[0] : tested;
  uint32_t width = term_width(g, p);
  if (shift + slice.width != width || unsigned_width(g, node.arg[1]) > slice.width)
    return 0;
  Term top = above ? t_extract(g, node.arg[0], slice.width, above) : t_bool(g, false);
  Term bound = t_binary(g, T_SHL, t_zext(g, node.arg[1], width), t_const(g, width, shift));
  if (shift && top == t_zext(g, p, shift))
    return among_multiples(g, p, t_sub(g, bound, t_mask(g, width, 0, shift)), shift);
  Term test = among_multiples(g, p, bound, 0);
  return test ? t_and(g, t_is_zero(g, top), test) : 0;
}

Term recover_divisibility(Graph *g, Term goal) { return term_map(g, goal, as_remainder, NULL); }
