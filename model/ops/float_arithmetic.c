// Float operations whose results IEEE 754 fixes.
#include "model/ops/floats.h"
#include "model/ops/integer.h"

static Term input(Step *s, int index) { return f_input(s->m, s->x[index]); }

// Under nsz the sign of a zero operand is free too, which matters where the result is not zero.
static Term signed_input(Step *s, Term x) {
  return has_flag(s, FLAG_NSZ) ? f_any_zero(s->m, x) : x;
}

static Term binary(Step *s) {
  return f_output(s->m, t_binary(s->g, (CoreOp)parameter(s), input(s, 0), input(s, 1)));
}

static Term subtract(Step *s) {
  return f_output(s->m, t_binary(s->g, T_FADD, input(s, 0), t_unary(s->g, T_FNEG, input(s, 1))));
}

static Term divide(Step *s) {
  return f_output(s->m, t_binary(s->g, T_FDIV, input(s, 0), signed_input(s, input(s, 1))));
}

static Term fused_multiply_add(Step *s) {
  return f_output(s->m, term_make(s->g, T_FMA, s->width, 0, input(s, 0), input(s, 1), input(s, 2)));
}

static Term multiply_add(Step *s) {
  Term product = f_output(s->m, t_binary(s->g, T_FMUL, input(s, 0), input(s, 1)));
  if (has_flag(s, FLAG_NINF))
    machine_doubt(s->m, f_is_infinite(s->g, product), "ninf on the product inside G_FMAD");
  return f_output(s->m, t_binary(s->g, T_FADD, f_input(s->m, product), input(s, 2)));
}

static Term square_root(Step *s) { return f_output(s->m, t_unary(s->g, T_FSQRT, input(s, 0))); }

static Term to_integral(Step *s, Term x, Rounding rounding) {
  return term_make(s->g, T_FROUND, s->width, rounding, x, 0, 0);
}

static Term round_integral(Step *s) {
  return f_any_nan(s->m, to_integral(s, input(s, 0), (Rounding)parameter(s)), false);
}

static Term sign_operation(Step *s) { return t_unary(s->g, (CoreOp)parameter(s), s->x[0]); }

static Term copy_sign(Step *s) {
  return f_with_sign(s->g, s->x[0], t_sign(s->g, signed_input(s, s->x[1])));
}

static Term canonicalize(Step *s) {
  return f_any_nan(s->m, f_number(s->g, f_output(s->m, input(s, 0))), true);
}

static Term scale(Step *s) {
  Graph *g = s->g;
  Term exponent =
      term_width(g, s->x[1]) > 32 ? saturate(g, s->x[1], 32, true) : t_sext(g, s->x[1], 32);
  return f_output(s->m, t_binary(g, T_FLDEXP, input(s, 0), exponent));
}

// The exponent of an infinity or a NaN is unspecified.
static Term split_exponent(Step *s) {
  Graph *g = s->g;
  Term x = input(s, 0), special = t_or(g, f_is_nan(g, x), f_is_infinite(g, x));
  Unpacked parts = f_unpack(g, x);
  uint32_t width = s->out[1].type.bits;
  Term exponent = t_sext(g, t_add_const(g, parts.exponent, 1), width);
  s->second = t_ite(g, special, machine_choice(s->m, width),
                    t_ite(g, f_is_zero(g, x), t_zero(g, width), exponent));
  Term magnitude =
      t_or(g, f_power_of_two(g, s->width, -1),
           t_zext(g, t_zext(g, parts.significand, float_fraction_bits(s->width)), s->width));
  Term fraction = f_with_sign(g, magnitude, t_sign(g, f_number(g, x)));
  return f_any_nan(s->m, t_ite(g, t_or(g, special, f_is_zero(g, x)), x, fraction), false);
}

static Term split_integral(Step *s) {
  Graph *g = s->g;
  Term x = f_number(g, input(s, 0)), whole = to_integral(s, x, ROUND_ZERO);
  s->second = f_any_nan(s->m, whole, false);
  Term rest = t_binary(g, T_FADD, x, t_unary(g, T_FNEG, whole));
  rest = t_ite(g, f_is_infinite(g, x), t_zero(g, s->width), rest);
  return f_output(s->m, f_with_sign(g, rest, t_sign(g, x)));
}

const char default_environment[] = "constrained operations round to nearest and do not trap";
#define STRICT(name, types, meaning, value)                                                        \
  FLOATING(name, types, meaning, value), .assumes = default_environment

static const Operation operations[] = {
    {FLOATING("G_FADD", "f=ff", binary, T_FADD)},
    {FLOATING("G_FSUB", "f=ff", subtract, 0)},
    {FLOATING("G_FMUL", "f=ff", binary, T_FMUL)},
    {FLOATING("G_FDIV", "f=ff", divide, 0)},
    {FLOATING("G_FMA", "f=fff", fused_multiply_add, 0)},
    {FLOATING("llvm.fmuladd", "f=fff", fused_multiply_add, 0)},
    {FLOATING("G_FMAD", "f=fff", multiply_add, 0)},
    {FLOATING("G_FSQRT", "f=f", square_root, 0)},
    {EXACT("G_FCEIL", "f=f", round_integral, ROUND_UP)},
    {EXACT("G_FFLOOR", "f=f", round_integral, ROUND_DOWN)},
    {EXACT("G_FRINT", "f=f", round_integral, ROUND_EVEN)},
    {EXACT("G_FNEARBYINT", "f=f", round_integral, ROUND_EVEN)},
    {EXACT("G_INTRINSIC_ROUNDEVEN", "f=f", round_integral, ROUND_EVEN)},
    {EXACT("G_INTRINSIC_ROUND", "f=f", round_integral, ROUND_AWAY)},
    {EXACT("G_INTRINSIC_TRUNC", "f=f", round_integral, ROUND_ZERO)},
    {EXACT("G_FNEG", "f=f", sign_operation, T_FNEG)},
    {EXACT("G_FABS", "f=f", sign_operation, T_FABS)},
    {FLOATING("G_FCOPYSIGN", "f=fg", copy_sign, 0)},
    {FLOATING("G_FCANONICALIZE", "f=f", canonicalize, 0)},
    {FLOATING("G_FLDEXP", "f=fj", scale, 0)},
    {FLOATING("G_FFREXP", "fj=f", split_exponent, 0)},
    {FLOATING("G_FMODF", "ff=f", split_integral, 0)},
    {STRICT("G_STRICT_FADD", "f=ff", binary, T_FADD)},
    {STRICT("G_STRICT_FSUB", "f=ff", subtract, 0)},
    {STRICT("G_STRICT_FMUL", "f=ff", binary, T_FMUL)},
    {STRICT("G_STRICT_FDIV", "f=ff", divide, 0)},
    {STRICT("G_STRICT_FMA", "f=fff", fused_multiply_add, 0)},
    {STRICT("G_STRICT_FSQRT", "f=f", square_root, 0)},
    {STRICT("G_STRICT_FLDEXP", "f=fj", scale, 0)},
};

const Family float_arithmetic_family = {"float", NULL, operations, COUNT_OF(operations)};
