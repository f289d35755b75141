// Rules for EQ, ULT and SLT.
#include "model/term/pieces.h"
#include "model/term/rule.h"

static Term on_slice(Graph *g, Node n, uint32_t low, uint32_t width) {
  return t_binary(g, n.op, t_extract(g, n.arg[0], low, width), t_extract(g, n.arg[1], low, width));
}

static Term compare_with_itself(Graph *g, Node n) {
  return n.arg[0] == n.arg[1] ? t_bool(g, n.op == T_EQ) : 0;
}

static Term compare_bits(Graph *g, Node n) {
  if (term_width(g, n.arg[0]) > 1)
    return 0;
  if (n.op == T_EQ)
    return t_not(g, t_xor(g, n.arg[0], n.arg[1]));
  return t_and(g, t_not(g, n.arg[n.op == T_SLT]), n.arg[n.op == T_ULT]);
}

enum { MAX_SUMMANDS = 10 };

// What one side of an equation has more than the other, with the oldest term first.
typedef struct {
  Term terms[MAX_SUMMANDS], constant;
  bool negative[MAX_SUMMANDS];
  uint32_t count, steps;
  bool has_cancelled, has_product;
} Sum;

static bool add_summands(Graph *g, Sum *sum, Term t, bool negative) {
  Node n = term_node(g, t);
  if (++sum->steps > 2 * MAX_SUMMANDS)
    return false;
  if (n.op == T_ADD || n.op == T_SUB)
    return add_summands(g, sum, n.arg[0], negative) &&
           add_summands(g, sum, n.arg[1], negative != (n.op == T_SUB));
  if (n.op == T_CONST) {
    sum->constant = t_binary(g, negative ? T_SUB : T_ADD, sum->constant, t);
    return true;
  }
  uint32_t at = 0;
  while (at < sum->count && sum->terms[at] < t)
    at++;
  bool cancels = at < sum->count && sum->terms[at] == t && sum->negative[at] != negative;
  if (!cancels && sum->count == MAX_SUMMANDS)
    return false;
  uint32_t from = at + cancels, to = at + !cancels;
  memmove(sum->terms + to, sum->terms + from, (sum->count - from) * sizeof *sum->terms);
  memmove(sum->negative + to, sum->negative + from, sum->count - from);
  sum->count += to - from;
  sum->has_cancelled |= cancels;
  sum->has_product |= n.op == T_MUL && !term_is_const(g, n.arg[1]);
  if (!cancels) {
    sum->terms[at] = t;
    sum->negative[at] = negative;
  }
  return true;
}

// A count up to a limit, a count down to zero and a pointer that meets its end then look alike.
static Term equal_sums(Graph *g, Node n) {
  const uint64_t sums = OP(ADD) | OP(SUB);
  if (term_op(g, n.arg[0]) == T_XOR && term_is_zero(g, n.arg[1]))
    return t_eq(g, term_arg(g, n.arg[0], 0), term_arg(g, n.arg[0], 1));
  if (!op_in(term_op(g, n.arg[0]), sums) && !op_in(term_op(g, n.arg[1]), sums))
    return 0;
  Term zero = t_zero(g, term_width(g, n.arg[0])), sides[] = {zero, zero};
  Sum sum = {.constant = zero};
  if (!add_summands(g, &sum, n.arg[0], false) || !add_summands(g, &sum, n.arg[1], true))
    return 0;
  if (sum.has_product && !sum.has_cancelled) // the words of a long product must stay whole
    return 0;
  for (uint32_t i = 0; i < sum.count; i++) {
    Term *side = &sides[sum.negative[i] != sum.negative[0]];
    *side = t_add(g, *side, sum.terms[i]);
  }
  sides[1] = t_add(g, sides[1], sum.negative[0] ? sum.constant : t_neg(g, sum.constant));
  bool is_same = (sides[0] == n.arg[0] && sides[1] == n.arg[1]) ||
                 (sides[0] == n.arg[1] && sides[1] == n.arg[0]);
  return is_same ? 0 : t_eq(g, sides[0], sides[1]);
}

static Term unequal_known_bits(Graph *g, Node n) {
  Known a = term_known(g, n.arg[0]), b = term_known(g, n.arg[1]);
  for (uint32_t i = 0; i < limb_count(a.ones.width); i++)
    if ((a.ones.limbs[i] & b.zeros.limbs[i]) || (a.zeros.limbs[i] & b.ones.limbs[i]))
      return t_bool(g, false);
  return 0;
}

static Term ordered_by_known_bits(Graph *g, Node n) {
  if (fold_compare(T_ULT, term_greatest(g, n.arg[0]), term_least(g, n.arg[1])))
    return t_bool(g, true);
  if (!fold_compare(T_ULT, term_least(g, n.arg[0]), term_greatest(g, n.arg[1])))
    return t_bool(g, false);
  return 0;
}

static Term known_signs(Graph *g, Node n) {
  uint32_t sign = term_width(g, n.arg[0]) - 1;
  bool negative[2];
  for (unsigned i = 0; i < 2; i++) {
    Known known = term_known(g, n.arg[i]);
    negative[i] = bits_test(known.ones, sign);
    if (!negative[i] && !bits_test(known.zeros, sign))
      return 0;
  }
  return negative[0] == negative[1] ? t_ult(g, n.arg[0], n.arg[1]) : t_bool(g, negative[0]);
}

// Sign extension keeps both orders, and zero extension the unsigned one.
static Term compare_extensions(Graph *g, Node n) {
  uint32_t a = signed_width(g, n.arg[0]), b = signed_width(g, n.arg[1]), width = MAX(a, b);
  if (n.op != T_SLT)
    width = MIN(width, MAX(unsigned_width(g, n.arg[0]), unsigned_width(g, n.arg[1])));
  return width < term_width(g, n.arg[0]) ? on_slice(g, n, 0, width) : 0;
}

static bool is_in_pieces(const Graph *g, Term t) {
  return op_in(term_op(g, t), OP(CONCAT) | OP(CONST));
}

// Cutting a whole value is worth it only if a part then drops out.
static bool share_a_piece(Graph *g, Node n) {
  if (term_op(g, n.arg[0]) != T_CONCAT && term_op(g, n.arg[1]) != T_CONCAT)
    return false;
  for (Slices s = slices_of(g, n.arg[0], n.arg[1], false); next_slice(g, &s);)
    if (slice_from(g, &s, 0) == slice_from(g, &s, 1))
      return true;
  return false;
}

static Term equal_by_pieces(Graph *g, Node n) {
  if (!(is_in_pieces(g, n.arg[0]) && is_in_pieces(g, n.arg[1])) && !share_a_piece(g, n))
    return 0;
  Term all = t_bool(g, true);
  for (Slices s = slices_of(g, n.arg[0], n.arg[1], false); next_slice(g, &s);) {
    Term a = slice_from(g, &s, 0);
    all = t_and(g, all, t_eq(g, a, slice_from(g, &s, 1)));
  }
  return all;
}

static Term order_skips_equal_low_bits(Graph *g, Node n) {
  Term a = bottom_piece(g, n.arg[0]), b = bottom_piece(g, n.arg[1]);
  uint32_t width = term_width(g, n.arg[0]), low = a == b ? term_width(g, a) : 0;
  if (!low && term_is_const(g, b)) // nothing is below zeros
    low = MIN(trailing_run(term_bits(g, b), false), width - 1);
  return low ? on_slice(g, n, low, width - low) : 0;
}

static Term constant_bound_goes_last(Graph *g, Node n) {
  if (!term_is_const(g, n.arg[0]))
    return 0;
  Term next = t_add_const(g, n.arg[0], 1);
  if (term_is_zero(g, t_binary(g, n.op, n.arg[0], next)))
    return t_bool(g, false);
  return t_not(g, t_binary(g, n.op, n.arg[1], next));
}

static Term extreme_bound(Graph *g, Node n) {
  uint64_t bound;
  if (term_as_u64(g, n.arg[1], &bound) && bound == 1)
    return t_is_zero(g, n.arg[0]);
  return term_is_ones(g, n.arg[1]) ? t_ne(g, n.arg[0], n.arg[1]) : 0;
}

#define COMPARISONS (OP(EQ) | OP(ULT) | OP(SLT))

const Rule comparison_rules[] = {
    RULE(compare_with_itself, COMPARISONS),
    RULE(compare_bits, COMPARISONS),
    RULE(equal_sums, OP(EQ)),
    RULE(unequal_known_bits, OP(EQ)),
    RULE(ordered_by_known_bits, OP(ULT)),
    RULE(known_signs, OP(SLT)),
    RULE(compare_extensions, COMPARISONS),
    RULE(equal_by_pieces, OP(EQ)),
    RULE(constant_bound_goes_last, OP(ULT) | OP(SLT)),
    RULE(order_skips_equal_low_bits, OP(ULT) | OP(SLT)),
    RULE(extreme_bound, OP(ULT)),
    {0},
};
