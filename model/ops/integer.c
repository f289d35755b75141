// Integer arithmetic, logic, comparison and changes of width.
#include "model/ops/integer.h"

#include <string.h>

Term overflows(Graph *g, CoreOp op, bool is_signed, Term a, Term b, Term carry) {
  uint32_t width = term_width(g, a), wide = op == T_MUL ? 2 * width : width + 1;
  if (op == T_SUB && !is_signed && !carry)
    return t_ult(g, a, b);
  Term exact = t_binary(g, op, extend(g, is_signed, a, wide), extend(g, is_signed, b, wide));
  if (carry)
    exact = t_binary(g, op, exact, t_zext(g, carry, wide));
  Term high = t_extract(g, exact, width, wide - width);
  Term expected = is_signed ? t_extract(g, exact, width - 1, 1) : t_bool(g, false);
  return t_ne(g, high, t_sext(g, expected, wide - width));
}

Term integer_limit(Graph *g, uint32_t width, bool is_signed, bool greatest) {
  Term least = is_signed ? t_mask(g, width, width - 1, 1) : t_zero(g, width);
  return greatest ? t_not(g, least) : least;
}

Term saturate(Graph *g, Term x, uint32_t width, bool to_signed) {
  uint32_t wide = term_width(g, x);
  Term least = integer_limit(g, width, to_signed, false);
  Term greatest = integer_limit(g, width, to_signed, true);
  return t_ite(g, t_slt(g, x, extend(g, to_signed, least, wide)), least,
               t_ite(g, t_slt(g, t_zext(g, greatest, wide), x), greatest, t_zext(g, x, width)));
}

Term median(Step *s, const char *min, const char *max) {
  Term low = operation_on_terms(s->m, min, s->x[0], s->x[1]);
  Term high = operation_on_terms(s->m, max, s->x[0], s->x[1]);
  return operation_on_terms(s->m, max, low, operation_on_terms(s->m, min, high, s->x[2]));
}

static Term arithmetic(Step *s) {
  CoreOp op = (CoreOp)parameter(s);
  if (has_flag(s, FLAG_NUW))
    violate_if(s, overflows(s->g, op, false, s->x[0], s->x[1], 0));
  if (has_flag(s, FLAG_NSW))
    violate_if(s, overflows(s->g, op, true, s->x[0], s->x[1], 0));
  return t_binary(s->g, op, s->x[0], s->x[1]);
}

static Term logic(Step *s) {
  if (parameter(s) == T_OR && has_flag(s, FLAG_DISJOINT))
    violate_if(s, t_not(s->g, t_is_zero(s->g, t_and(s->g, s->x[0], s->x[1]))));
  return t_binary(s->g, (CoreOp)parameter(s), s->x[0], s->x[1]);
}

static Term shift(Step *s) {
  Graph *g = s->g;
  CoreOp op = (CoreOp)parameter(s);
  Term x = s->x[0], amount = t_zext(g, s->x[1], s->width), result = t_binary(g, op, x, amount);
  violate_if(s, t_not(g, t_below(g, s->x[1], s->width)));
  if (op == T_SHL && has_flag(s, FLAG_NUW))
    violate_if(s, t_ne(g, t_binary(g, T_LSHR, result, amount), x));
  if (op == T_SHL && has_flag(s, FLAG_NSW))
    violate_if(s, t_ne(g, t_binary(g, T_ASHR, result, amount), x));
  if (op != T_SHL && has_flag(s, FLAG_EXACT))
    violate_if(s, t_ne(g, t_binary(g, T_SHL, result, amount), x));
  return result;
}

enum { QUOTIENT = 2, REMAINDER = 4 };

static Term divide(Step *s) {
  Graph *g = s->g;
  Term a = s->x[0], b = s->x[1];
  machine_require(s->m, s->in[1].at[s->lane].poison, "division by poison");
  machine_undefined(s->m, t_is_zero(g, b), "division by zero");
  if (is_signed(s)) {
    Term minus_one = t_eq(g, b, t_ones(g, s->width));
    Term least = t_eq(g, a, integer_limit(g, s->width, true, false));
    machine_undefined(s->m, t_and(g, least, minus_one), "division that overflows");
    machine_require(s->m, t_and(g, s->in[0].at[s->lane].poison, minus_one),
                    "division of poison by -1");
  }
  s->second = t_binary(g, is_signed(s) ? T_SREM : T_UREM, a, b);
  if (!(parameter(s) & QUOTIENT))
    return s->second;
  if (has_flag(s, FLAG_EXACT) && s->operation->flags & FLAG_EXACT)
    violate_if(s, t_not(g, t_is_zero(g, s->second)));
  return t_binary(g, is_signed(s) ? T_SDIV : T_UDIV, a, b);
}

enum { MAXIMUM = 2, CEILING = 2 };

static Term extreme(Step *s) {
  // Ordering the operands gives one term for both spellings.
  Term a = s->x[0] < s->x[1] ? s->x[0] : s->x[1], b = s->x[0] < s->x[1] ? s->x[1] : s->x[0];
  Term below = less(s->g, is_signed(s), a, b);
  return parameter(s) & MAXIMUM ? t_ite(s->g, below, b, a) : t_ite(s->g, below, a, b);
}

static Term absolute(Step *s) {
  if (has_flag(s, FLAG_NSW) && s->m->function->is_ir)
    violate_if(s, t_eq(s->g, s->x[0], integer_limit(s->g, s->width, true, false)));
  return t_ite(s->g, t_sign(s->g, s->x[0]), t_neg(s->g, s->x[0]), s->x[0]);
}

static Term absolute_difference(Step *s) {
  Term a = s->x[0], b = s->x[1];
  return t_ite(s->g, less(s->g, is_signed(s), a, b), t_sub(s->g, b, a), t_sub(s->g, a, b));
}

static Term average(Step *s) {
  Graph *g = s->g;
  Term sum = t_add(g, extend(g, is_signed(s), s->x[0], s->width + 1),
                   extend(g, is_signed(s), s->x[1], s->width + 1));
  return t_extract(g, t_add_const(g, sum, parameter(s) & CEILING ? 1 : 0), 1, s->width);
}

static Term compare(Step *s) {
  Graph *g = s->g;
  const char *predicate = operand(s, 0)->text;
  Term a = s->x[1], b = s->x[2];
  if (has_flag(s, FLAG_SAMESIGN))
    violate_if(s, t_ne(g, t_sign(g, a), t_sign(g, b)));
  if (!strcmp(predicate, "eq") || !strcmp(predicate, "ne"))
    return predicate[0] == 'e' ? t_eq(g, a, b) : t_ne(g, a, b);
  if (strlen(predicate) != 3 || !strstr("ult ule ugt uge slt sle sgt sge", predicate)) {
    machine_malformed(s->m, "not an integer predicate");
    return t_bool(g, false);
  }
  bool or_equal = predicate[2] == 'e', swapped = (predicate[1] == 'g') != or_equal;
  Term below = less(g, predicate[0] == 's', swapped ? b : a, swapped ? a : b);
  return or_equal ? t_not(g, below) : below;
}

static Term three_way(Step *s) {
  Graph *g = s->g;
  return t_ite(g, less(g, is_signed(s), s->x[0], s->x[1]), t_ones(g, s->width),
               t_zext(g, t_ne(g, s->x[0], s->x[1]), s->width));
}

static Term widen(Step *s) {
  if (!is_signed(s) && has_flag(s, FLAG_NNEG))
    violate_if(s, t_sign(s->g, s->x[0]));
  return extend(s->g, is_signed(s), s->x[0], s->width);
}

static Term widen_arbitrarily(Step *s) { return extend_arbitrarily(s->m, s->x[0], s->width); }

static Term narrow(Step *s) {
  Graph *g = s->g;
  Term result = t_extract(g, s->x[0], 0, s->width);
  if (has_flag(s, FLAG_NUW))
    violate_if(s, t_ne(g, t_zext(g, result, term_width(g, s->x[0])), s->x[0]));
  if (has_flag(s, FLAG_NSW))
    violate_if(s, t_ne(g, t_sext(g, result, term_width(g, s->x[0])), s->x[0]));
  return result;
}

enum { FROM_SIGNED = 2 };

static Term narrow_saturating(Step *s) {
  Term x = extend(s->g, parameter(s) & FROM_SIGNED, s->x[0], term_width(s->g, s->x[0]) + 1);
  return saturate(s->g, x, s->width, is_signed(s));
}

static Term extend_in_register(Step *s) {
  uint64_t bits = immediate(s, 1);
  if (!bits || bits > s->width) {
    machine_malformed(s->m, "the width is out of range");
    return s->x[0];
  }
  return extend(s->g, is_signed(s), t_zext(s->g, s->x[0], (uint32_t)bits), s->width);
}

static Term assert_extended(Step *s) {
  violate_if(s, t_ne(s->g, s->x[0], extend_in_register(s)));
  return s->x[0];
}

static const Operation operations[] = {
    {ELEMENTWISE("G_ADD", "i=ii", arithmetic, T_ADD), .flags = FLAG_NUW | FLAG_NSW,
     .packing = PACKING_CARRIES},
    {ELEMENTWISE("G_SUB", "i=ii", arithmetic, T_SUB), .flags = FLAG_NUW | FLAG_NSW,
     .packing = PACKING_CARRIES},
    {ELEMENTWISE("G_MUL", "i=ii", arithmetic, T_MUL), .flags = FLAG_NUW | FLAG_NSW,
     .packing = PACKING_CARRIES},
    {ELEMENTWISE("G_AND", "i=ii", logic, T_AND), .packing = PACKING_MASKS},
    {ELEMENTWISE("G_OR", "i=ii", logic, T_OR), .flags = FLAG_DISJOINT, .packing = PACKING_JOINS},
    {ELEMENTWISE("G_XOR", "i=ii", logic, T_XOR), .packing = PACKING_BITWISE},
    {ELEMENTWISE("G_SHL", "i=ij", shift, T_SHL), .flags = FLAG_NUW | FLAG_NSW,
     .packing = PACKING_MOVES_UP},
    {ELEMENTWISE("G_LSHR", "i=ij", shift, T_LSHR), .flags = FLAG_EXACT, .packing = PACKING_MOVES},
    {ELEMENTWISE("G_ASHR", "i=ij", shift, T_ASHR), .flags = FLAG_EXACT, .packing = PACKING_MOVES},
    {ELEMENTWISE("G_UDIV", "i=ii", divide, QUOTIENT), .flags = FLAG_EXACT},
    {ELEMENTWISE("G_SDIV", "i=ii", divide, QUOTIENT | SIGNED), .flags = FLAG_EXACT},
    {ELEMENTWISE("G_UREM", "i=ii", divide, REMAINDER)},
    {ELEMENTWISE("G_SREM", "i=ii", divide, REMAINDER | SIGNED)},
    {ELEMENTWISE("G_UDIVREM", "ii=ii", divide, QUOTIENT | REMAINDER)},
    {ELEMENTWISE("G_SDIVREM", "ii=ii", divide, QUOTIENT | REMAINDER | SIGNED)},
    {ELEMENTWISE("G_UMIN", "i=ii", extreme, UNSIGNED)},
    {ELEMENTWISE("G_SMIN", "i=ii", extreme, SIGNED)},
    {ELEMENTWISE("G_UMAX", "i=ii", extreme, MAXIMUM)},
    {ELEMENTWISE("G_SMAX", "i=ii", extreme, MAXIMUM | SIGNED)},
    {ELEMENTWISE("G_ABS", "i=i", absolute, 0)},
    {ELEMENTWISE("G_ABDU", "i=ii", absolute_difference, UNSIGNED)},
    {ELEMENTWISE("G_ABDS", "i=ii", absolute_difference, SIGNED)},
    {ELEMENTWISE("G_UAVGFLOOR", "i=ii", average, UNSIGNED)},
    {ELEMENTWISE("G_SAVGFLOOR", "i=ii", average, SIGNED)},
    {ELEMENTWISE("G_UAVGCEIL", "i=ii", average, CEILING)},
    {ELEMENTWISE("G_SAVGCEIL", "i=ii", average, CEILING | SIGNED)},
    {ELEMENTWISE("G_ICMP", "b=?aa", compare, 0), .flags = FLAG_SAMESIGN},
    {ELEMENTWISE("G_UCMP", "j=ii", three_way, UNSIGNED)},
    {ELEMENTWISE("G_SCMP", "j=ii", three_way, SIGNED)},
    {ELEMENTWISE("G_ZEXT", "w=i", widen, UNSIGNED), .flags = FLAG_NNEG, .packing = PACKING_MOVES},
    {ELEMENTWISE("G_SEXT", "w=i", widen, SIGNED), .packing = PACKING_MOVES},
    {ELEMENTWISE("G_ANYEXT", "w=i", widen_arbitrarily, 0), .packing = PACKING_WIDENS},
    {ELEMENTWISE("G_TRUNC", "n=i", narrow, 0), .flags = FLAG_NUW | FLAG_NSW,
     .packing = PACKING_MOVES},
    {ELEMENTWISE("G_TRUNC_SSAT_S", "n=i", narrow_saturating, FROM_SIGNED | SIGNED)},
    {ELEMENTWISE("G_TRUNC_SSAT_U", "n=i", narrow_saturating, FROM_SIGNED)},
    {ELEMENTWISE("G_TRUNC_USAT_U", "n=i", narrow_saturating, UNSIGNED)},
    {ELEMENTWISE("G_SEXT_INREG", "i=i#", extend_in_register, SIGNED), .packing = PACKING_MOVES},
    {ELEMENTWISE("G_ASSERT_ZEXT", "i=i#", assert_extended, UNSIGNED), .packing = PACKING_MOVES},
    {ELEMENTWISE("G_ASSERT_SEXT", "i=i#", assert_extended, SIGNED), .packing = PACKING_MOVES},
};

const Family integer_family = {"integer", NULL, operations, COUNT_OF(operations)};
