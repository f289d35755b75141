// Conversions between float formats, and between floats and integers or fixed-point numbers.
#include "model/isa/aarch64/lanes.h"
#include "model/ops/bfloat.h"
#include "model/ops/floats.h"
#include "model/ops/neon.h"

static Term format_lane(const Lane *l) { return arm_converted(l->g, l->x, l->width); }

static Term to_odd_lane(const Lane *l) {
  return with_nan(l->g, f_round_to_odd(l->g, l->x, l->width),
                  arm_converted_nan(l->g, l->x, l->width));
}

static uint32_t fraction_bits(const Lane *l) { return l->y ? (uint32_t)number_at(l->a, 2) : 0; }

static Term to_integer_lane(const Lane *l) {
  static const Rounding roundings[] = {ROUND_EVEN, ROUND_AWAY, ROUND_UP, ROUND_DOWN, ROUND_ZERO};
  return neon_to_fixed(l->g, l->x, roundings[chosen(l->a, 0)], matched(l->a, 1, "S"),
                       fraction_bits(l), l->width);
}

static Term from_integer_lane(const Lane *l) {
  return neon_from_fixed(l->g, l->x, a64_is_signed(l->a), fraction_bits(l), l->width);
}

// The two registers of a scalar conversion may be of any widths.
static void convert(Act *a, Term (*meaning)(const Lane *)) {
  if (a64_shape(a, 0).count > 1) {
    a64_each_lane(a, meaning);
    return;
  }
  Term scale = operand_total(a) > 2 ? t_signed(a->g, 8, number_at(a, 2)) : 0;
  put(a, 0, meaning(&(Lane){a, a->g, .width = width_at(a, 0), .x = get(a, 1), .y = scale}));
}

static void change_format(Act *a) { convert(a, format_lane); }
static void narrow_to_odd(Act *a) { convert(a, to_odd_lane); }
static void to_integer(Act *a) { convert(a, to_integer_lane); }
static void from_integer(Act *a) { convert(a, from_integer_lane); }

Term a64_to_bfloat(Graph *g, Term x) {
  Term number = f_number(g, x);
  Term bias = t_add_const(g, t_zext(g, t_extract(g, number, 16, 1), 32), 0x7fff);
  return lane_of(g, t_ite(g, f_is_nan(g, x), f_quiet(g, x), t_add(g, number, bias)), 1, 16);
}

static void narrow_to_bfloat(Act *a) {
  bool upper = matched(a, 0, "N2");
  Term x = get(a, 1 + upper), result = upper ? t_zext(a->g, get(a, 1), 64) : 0;
  for (uint32_t i = 0; i < term_width(a->g, x) / 32; i++)
    result = t_concat(a->g, a64_to_bfloat(a->g, lane_of(a->g, x, i, 32)), result);
  put(a, 0, result);
}

static const Row rows[] = {
    {ROW("FCVT{HS,HD,SH,SD,DH,DS}r", change_format, 0)},
    {ROW("FCVTLv*", change_format, LONG)},
    {ROW("FCVTNv*", change_format, NARROW)},
    {ROW("FCVTXNv*", narrow_to_odd, NARROW)},
    {ROW("BFCVT{,N,N2}", narrow_to_bfloat, 0)},
    {ROW("FCVT{N,A,P,M,Z}{S,U}{UW,UX,SW,SX,SH,SD,DH,DS,h,s,d,v}*", to_integer, 0)},
    {ROW("{S,U}CVTF{UW,UX,SW,SX,HS,HD,SD,DS,h,s,d,v}*", from_integer, 0)},
};

const RowFamily a64_conversion_rows = {"Arm Architecture Reference Manual, C7.2 and J1.3", rows,
                                       COUNT_OF(rows)};
