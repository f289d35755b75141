// Rules for floats. No float operation tells one NaN from another, so an operand may be replaced by
// any term that is *alike*: equal to it, or a NaN where it is one. That takes FNAN, and with it the
// choice of a payload, out of everything but the final results.
#include "model/term/pieces.h"
#include "model/term/rule.h"

static uint32_t fraction_bits(uint32_t width) {
  return width == 16 ? 10 : width == 32 ? 23 : width == 64 ? 52 : 112;
}

static Term default_nan(Graph *g, uint32_t width) {
  return t_mask(g, width, fraction_bits(width) - 1, width - fraction_bits(width));
}

// What an operation that changes no number gives for `t`.
static Term unchanged(Graph *g, Term t) {
  return t_binary(g, T_FNAN, t, default_nan(g, term_width(g, t)));
}

static Term sign_operation_as_pieces(Graph *g, Node n) {
  Term sign = n.op == T_FNEG ? t_not(g, t_sign(g, n.arg[0])) : t_bool(g, false);
  return t_concat(g, sign, t_zext(g, n.arg[0], n.width - 1));
}

// Alike FNEG or FABS of an operand that is already plain.
static Term with_sign(Graph *g, CoreOp op, Term t) {
  Node n = term_node(g, t);
  if (n.op == T_CONST)
    return t_unary(g, op, t);
  if (n.op == T_FNEG && op == T_FNEG)
    return n.arg[0];
  if (op == T_FNEG && n.op == T_FMUL && term_is_const(g, n.arg[1]))
    return t_binary(g, T_FMUL, n.arg[0], t_unary(g, T_FNEG, n.arg[1]));
  if (op == T_FABS && (n.op == T_FNEG || n.op == T_FABS))
    return term_intern(g, op, n.width, 0, n.arg[0], 0, 0);
  if (n.op == T_FCONVERT && term_width(g, n.arg[0]) < n.width)
    return t_convert(g, T_FCONVERT, t_unary(g, op, n.arg[0]), n.width);
  return term_intern(g, op, n.width, 0, t, 0, 0);
}

static Term plain(Graph *g, Term t);

// The condition of every ITE among the pieces below the sign, or 0.
static Term shared_condition(Graph *g, Term magnitude) {
  Term condition = 0;
  for (Slices s = slices_of(g, magnitude, magnitude, false); next_slice(g, &s);) {
    Node piece = term_node(g, slice_from(g, &s, 0));
    if (piece.op == T_ITE && condition && condition != piece.arg[0])
      return 0;
    condition = piece.op == T_ITE ? piece.arg[0] : condition;
  }
  return condition;
}

// Finds the float whose sign was changed, or the choice that was cut into pieces.
static Term plain_pieces(Graph *g, Term t, uint32_t width) {
  Term sign = t_sign(g, t), magnitude = t_zext(g, t, width - 1);
  Term condition = shared_condition(g, magnitude);
  if (condition) {
    Term first = plain(g, given_bit(g, t, condition, true));
    return t_ite(g, condition, first, plain(g, given_bit(g, t, condition, false)));
  }
  Node low = term_node(g, magnitude);
  if (low.op != T_EXTRACT || low.aux + width > term_width(g, low.arg[0]))
    return t;
  Term source = t_extract(g, low.arg[0], low.aux, width), value = plain(g, source);
  if (sign == t_not(g, t_sign(g, source)))
    return with_sign(g, T_FNEG, value);
  if (!term_is_const(g, sign)) {
    Term own = t_sign(g, source), if_negative = given_bit(g, sign, own, true);
    if (value != source)
      sign = t_ite(g, t_sign(g, value), if_negative, given_bit(g, sign, own, false));
    return t_concat(g, sign, t_zext(g, value, width - 1));
  }
  value = with_sign(g, T_FABS, value);
  return term_is_zero(g, sign) ? value : with_sign(g, T_FNEG, value);
}

static Term make_plain(Graph *g, Question q) {
  Node n = term_node(g, q.arg[0]);
  if (n.op == T_FNAN)
    return plain(g, n.arg[0]);
  if (n.op == T_CONCAT)
    return plain_pieces(g, q.arg[0], n.width);
  Term first = plain(g, n.arg[1]);
  return t_ite(g, n.arg[0], first, plain(g, n.arg[2]));
}

// The normal form of a float operand: a term alike `t`.
static Term plain(Graph *g, Term t) {
  if (!op_in(term_op(g, t), OP(FNAN) | OP(CONCAT) | OP(ITE)))
    return t;
  Term alike = remembered(g, (Question){ASK_FLOAT_OPERAND, term_width(g, t), 0, {t}}, make_plain);
  return alike ? alike : t;
}

static Term plain_operands(Graph *g, Node n) {
  bool changed = false;
  for (unsigned i = 0; i < float_operands(n.op); i++) {
    Term operand = plain(g, n.arg[i]);
    changed |= operand != n.arg[i];
    n.arg[i] = operand;
  }
  return changed ? remake(g, n, n.arg[0], n.arg[1], n.arg[2]) : 0;
}

static Term is_nan(Graph *g, Term t) { return t_unary(g, T_FISNAN, t); }

static Term payload_is_unused(Graph *g, Node n) {
  bool unused = term_is_zero(g, is_nan(g, n.arg[0])) || term_is_zero(g, is_nan(g, n.arg[1]));
  return unused ? n.arg[0] : 0;
}

static Term payload_is_the_value(Graph *g, Node n) {
  return plain(g, n.arg[0]) == plain(g, n.arg[1]) ? n.arg[1] : 0;
}

static Term payload_replaces_payload(Graph *g, Node n) {
  if (!term_is_ones(g, is_nan(g, n.arg[1])))
    return 0;
  if (term_op(g, n.arg[0]) >= T_FADD && term_op(g, n.arg[0]) < T_TO_UINT &&
      n.arg[1] == default_nan(g, n.width))
    return n.arg[0];
  Term value = plain(g, n.arg[0]);
  return value != n.arg[0] ? t_binary(g, T_FNAN, value, n.arg[1]) : 0;
}

static Term exponent_ignores_payload(Graph *g, Node n) {
  Node inner = term_node(g, n.arg[0]);
  if (inner.op != T_FNAN || n.aux < fraction_bits(inner.width) || n.aux + n.width == inner.width)
    return 0;
  return t_extract(g, inner.arg[0], n.aux, n.width);
}

// Such as the quiet bit.
static Term fixed_bits_of_payload(Graph *g, Node n) {
  Node inner = term_node(g, n.arg[0]);
  if (inner.op != T_FNAN || !term_is_ones(g, is_nan(g, inner.arg[1])))
    return 0;
  Term bits = t_extract(g, inner.arg[1], n.aux, n.width);
  if (!term_is_const(g, bits))
    return 0;
  return t_ite(g, is_nan(g, inner.arg[0]), bits, t_extract(g, inner.arg[0], n.aux, n.width));
}

static Term nan_test_of_operation(Graph *g, Node n) {
  Node inner = term_node(g, n.arg[0]);
  if (inner.op == T_FROM_UINT || inner.op == T_FROM_SINT)
    return t_bool(g, false);
  uint64_t keeps_nans = OP(FNEG) | OP(FABS) | OP(FNUDGE) | OP(FROUND) | OP(FLDEXP) | OP(FCONVERT);
  return op_in(inner.op, keeps_nans) ? is_nan(g, inner.arg[0]) : 0;
}

// x < limit ? 0 : x, as when a denormal is flushed. A NaN is never less.
static Term nan_test_of_flush(Graph *g, Node n) {
  uint32_t width = term_width(g, n.arg[0]);
  if (!op_in(term_op(g, n.arg[0]), OP(CONCAT) | OP(ITE)))
    return 0;
  Node choice = term_node(g, t_zext(g, n.arg[0], width - 1));
  if (choice.op != T_ITE || term_op(g, choice.arg[0]) != T_FLT || !term_is_zero(g, choice.arg[1]))
    return 0;
  Term kept = is_nan(g, t_zext(g, choice.arg[2], width));
  return kept == is_nan(g, term_arg(g, choice.arg[0], 0)) ? kept : 0;
}

// Whether `t` is visibly an integer, an infinity or a NaN.
static bool is_whole(Graph *g, Term t, unsigned depth) {
  Node n = term_node(g, t);
  if (n.op == T_CONST)
    return term_make(g, T_FROUND, n.width, ROUND_ZERO, t, 0, 0) == t;
  if (op_in(n.op, OP(FROUND) | OP(FROM_UINT) | OP(FROM_SINT)))
    return true;
  bool whole = depth && op_in(n.op, OP(FNEG) | OP(FABS) | OP(FADD) | OP(FMUL) | OP(FMA));
  for (unsigned i = 0; whole && i < core_operands(n.op); i++)
    whole = is_whole(g, n.arg[i], depth - 1);
  return whole;
}

// |x| < limit ? 0 : |x|, where only a zero is that small.
static Term flush_of_whole_number(Graph *g, Node n) {
  enum { DEPTH = 5 };
  Node test = term_node(g, n.arg[0]);
  uint32_t width = term_width(g, test.arg[0]);
  if (test.op != T_FLT || width != n.width + 1 || !term_is_zero(g, n.arg[1]) ||
      !term_is_const(g, test.arg[1]) || !is_whole(g, test.arg[0], DEPTH))
    return 0;
  Term one = t_mask(g, width, fraction_bits(width), width - 2 - fraction_bits(width));
  bool is_idle = term_is_zero(g, t_binary(g, T_FLT, one, test.arg[1])) &&
                 plain(g, t_zext(g, n.arg[2], width)) == test.arg[0];
  return is_idle ? n.arg[2] : 0;
}

static Term nan_test_by_known_bits(Graph *g, Node n) {
  uint32_t width = term_width(g, n.arg[0]), fraction = fraction_bits(width);
  Bits least = term_least(g, n.arg[0]), greatest = term_greatest(g, n.arg[0]);
  if (run_below(least, width - 1, true) >= width - 1 - fraction &&
      trailing_run(least, false) < fraction)
    return t_bool(g, true);
  return run_below(greatest, width - 1, true) < width - 1 - fraction ? t_bool(g, false) : 0;
}

static Term test_ignores_sign(Graph *g, Node n) {
  uint32_t width = term_width(g, n.arg[0]);
  if (term_op(g, n.arg[0]) != T_CONCAT || (n.op == T_FEQ && !term_is_zero(g, n.arg[1])))
    return 0;
  Node size = term_node(g, plain(g, t_zext(g, t_zext(g, n.arg[0], width - 1), width)));
  return size.op == T_FABS ? remake(g, n, size.arg[0], n.arg[1], 0) : 0;
}

static Term float_compare_with_itself(Graph *g, Node n) {
  if (n.arg[0] != n.arg[1])
    return 0;
  return n.op == T_FEQ ? t_not(g, is_nan(g, n.arg[0])) : t_bool(g, false);
}

static Term neutral_float_operand(Graph *g, Node n) {
  uint32_t fraction = fraction_bits(n.width);
  Term neutral = n.op == T_FADD ? t_mask(g, n.width, n.width - 1, 1)
                                : t_mask(g, n.width, fraction, n.width - 2 - fraction);
  if (n.arg[1] == neutral)
    return unchanged(g, n.arg[0]);
  bool negates = n.op != T_FADD && n.arg[1] == t_unary(g, T_FNEG, neutral);
  return negates ? unchanged(g, with_sign(g, T_FNEG, n.arg[0])) : 0;
}

static Term sum_with_itself(Graph *g, Node n) {
  Term two = t_mask(g, n.width, n.width - 2, 1);
  return n.arg[0] == n.arg[1] ? t_binary(g, T_FMUL, n.arg[0], two) : 0;
}

// Zeros, infinities and NaNs stay whatever the steps.
static Term nudge_changes_nothing(Graph *g, Node n) {
  if (!term_is_const(g, n.arg[0]))
    return term_is_zero(g, n.arg[1]) ? unchanged(g, n.arg[0]) : 0;
  Term up = t_binary(g, T_FNUDGE, n.arg[0], t_const(g, n.width, 1));
  return up == t_binary(g, T_FNUDGE, n.arg[0], t_ones(g, n.width)) ? up : 0;
}

static Term negations_cancel(Graph *g, Node n) {
  if (term_op(g, n.arg[0]) != T_FNEG || !op_in(term_op(g, n.arg[1]), OP(FNEG) | OP(CONST)))
    return 0;
  return remake(g, n, term_arg(g, n.arg[0], 0), with_sign(g, T_FNEG, n.arg[1]), n.arg[2]);
}

// The width of the float that `t` extends, or 0.
static uint32_t extended_from(const Graph *g, Term t) {
  uint32_t from = term_op(g, t) == T_FCONVERT ? term_width(g, term_arg(g, t, 0)) : 0;
  return from < term_width(g, t) ? from : 0;
}

// A float of that smaller width whose extension is `t`, or 0.
static Term narrowed(Graph *g, Term t, uint32_t width) {
  if (extended_from(g, t) == width)
    return term_arg(g, t, 0);
  Term narrow = term_is_const(g, t) ? t_convert(g, T_FCONVERT, t, width) : 0;
  return narrow && t_convert(g, T_FCONVERT, narrow, term_width(g, t)) == t ? narrow : 0;
}

static Term extension_is_exact(Graph *g, Node n) {
  return extended_from(g, n.arg[0]) ? remake(g, n, term_arg(g, n.arg[0], 0), 0, 0) : 0;
}

static Term convert_to_same_width(Graph *g, Node n) {
  return term_width(g, n.arg[0]) == n.width ? unchanged(g, n.arg[0]) : 0;
}

static Term compare_float_extensions(Graph *g, Node n) {
  uint32_t width = MAX(extended_from(g, n.arg[0]), extended_from(g, n.arg[1]));
  Term a = width ? narrowed(g, n.arg[0], width) : 0, b = a ? narrowed(g, n.arg[1], width) : 0;
  return b ? t_binary(g, n.op, a, b) : 0;
}

// Each format has at least 2p + 2 bits of precision, where p is that of the next smaller. Rounding
// twice then does no harm to these operations, though it does to FMA, except from doubles to
// halves.
static Term promoted_operation(Graph *g, Node n) {
  Node wide = term_node(g, n.arg[0]);
  uint64_t safe = OP(FADD) | OP(FMUL) | OP(FDIV) | OP(FSQRT) | OP(FROUND) | OP(FLDEXP);
  safe |= n.width == 16 && wide.width >= 64 ? OP(FMA) : 0;
  if (!op_in(wide.op, safe) || wide.width <= n.width)
    return 0;
  for (unsigned i = 0; i < float_operands(wide.op); i++) {
    wide.arg[i] = narrowed(g, wide.arg[i], n.width);
    if (!wide.arg[i])
      return 0;
  }
  return term_make(g, wide.op, n.width, wide.aux, wide.arg[0], wide.arg[1], wide.arg[2]);
}

static Term nan_test_of_promoted(Graph *g, Node n) {
  Node wide = term_node(g, n.arg[0]);
  uint32_t width = MAX(extended_from(g, wide.arg[0]), extended_from(g, wide.arg[1]));
  Term narrow = width ? promoted_operation(g, (Node){T_FCONVERT, width, .arg = {n.arg[0]}}) : 0;
  return narrow ? is_nan(g, narrow) : 0;
}

// An integer that a single cannot hold exactly is far past the largest half.
static Term convert_exact_integer(Graph *g, Node n) {
  Node inner = term_node(g, n.arg[0]);
  if (inner.op != T_FROM_UINT && inner.op != T_FROM_SINT)
    return 0;
  bool exact = term_width(g, inner.arg[0]) <= fraction_bits(inner.width) + 1;
  return exact || n.width == 16 ? t_convert(g, inner.op, inner.arg[0], n.width) : 0;
}

static Term convert_integer_extension(Graph *g, Node n) {
  uint32_t from = term_width(g, n.arg[0]), width = unsigned_width(g, n.arg[0]);
  if (width < from)
    return t_convert(g, T_FROM_UINT, t_zext(g, n.arg[0], width), n.width);
  width = n.op == T_FROM_SINT ? signed_width(g, n.arg[0]) : from;
  return width < from ? t_convert(g, n.op, t_zext(g, n.arg[0], width), n.width) : 0;
}

#define READS_FLOATS                                                                               \
  (OP(FISNAN) | OP(FEQ) | OP(FLT) | OP(FADD) | OP(FMUL) | OP(FDIV) | OP(FMA) | OP(FSQRT) |         \
   OP(FNUDGE) | OP(FROUND) | OP(FLDEXP) | OP(FCONVERT) | OP(TO_UINT) | OP(TO_SINT))

const Rule float_rules[] = {
    RULE(sign_operation_as_pieces, OP(FNEG) | OP(FABS)),
    RULE(plain_operands, READS_FLOATS),
    RULE(payload_is_unused, OP(FNAN)),
    RULE(payload_is_the_value, OP(FNAN)),
    RULE(payload_replaces_payload, OP(FNAN)),
    RULE(exponent_ignores_payload, OP(EXTRACT)),
    RULE(fixed_bits_of_payload, OP(EXTRACT)),
    RULE(nan_test_of_operation, OP(FISNAN)),
    RULE(nan_test_of_flush, OP(FISNAN)),
    RULE(flush_of_whole_number, OP(ITE)),
    RULE(nan_test_by_known_bits, OP(FISNAN)),
    RULE(test_ignores_sign, OP(FISNAN) | OP(FEQ)),
    RULE(float_compare_with_itself, OP(FEQ) | OP(FLT)),
    RULE(neutral_float_operand, OP(FADD) | OP(FMUL) | OP(FDIV)),
    RULE(sum_with_itself, OP(FADD)),
    RULE(nudge_changes_nothing, OP(FNUDGE)),
    RULE(negations_cancel, OP(FMUL) | OP(FDIV) | OP(FMA)),
    RULE(convert_to_same_width, OP(FCONVERT)),
    RULE(extension_is_exact, OP(FCONVERT) | OP(TO_UINT) | OP(TO_SINT)),
    RULE(compare_float_extensions, OP(FEQ) | OP(FLT)),
    RULE(promoted_operation, OP(FCONVERT)),
    RULE(nan_test_of_promoted, OP(FISNAN)),
    RULE(convert_exact_integer, OP(FCONVERT)),
    RULE(convert_integer_extension, OP(FROM_UINT) | OP(FROM_SINT)),
    {0},
};
