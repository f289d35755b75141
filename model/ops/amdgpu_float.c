// The float operations that AMDGPU's legalizer and combiners emit, apart from those for division.
#include "model/ops/amdgpu_values.h"
#include "model/ops/floats.h"
#include "model/ops/integer.h"

static Term convert_byte(Step *s) {
  return t_convert(s->g, T_FROM_UINT, t_extract(s->g, s->x[0], 8 * (uint32_t)parameter(s), 8),
                   s->width);
}

static Term fraction(Step *s) {
  Graph *g = s->g;
  Term x = f_input(s->m, s->x[0]), floor = term_make(g, T_FROUND, s->width, ROUND_DOWN, x, 0, 0);
  Term rest = t_binary(g, T_FADD, x, t_unary(g, T_FNEG, floor));
  Term cap = t_add_const(g, f_const(g, s->width, 1), -1);
  return f_output(s->m, t_ite(g, t_binary(g, T_FLT, cap, rest), cap, rest));
}

static Term split_exponent(Step *s) {
  Graph *g = s->g;
  Value x = value_of(g, s->x[0]), out[] = {{.type = x.type}, {.type = scalar_type(32)}};
  operation_run(s->m, "G_FFREXP", 0, out, 2, &x, 1);
  if (!parameter(s))
    return out[0].at[0].bits;
  Term special = t_or(g, f_is_nan(g, s->x[0]), f_is_infinite(g, s->x[0]));
  return t_ite(g, special, t_zero(g, s->width), t_sext(g, out[1].at[0].bits, s->width));
}

static Term scale(Step *s) { return operation_on_terms(s->m, "G_FLDEXP", s->x[0], s->x[1]); }

// A legacy product is +0 if either factor is a zero, whatever the other is.
static Term has_zero_factor(Step *s) {
  Graph *g = s->g;
  return t_or(g, f_is_zero(g, f_input(s->m, s->x[0])), f_is_zero(g, f_input(s->m, s->x[1])));
}

static Term legacy_multiply(Step *s) {
  return t_ite(s->g, has_zero_factor(s), t_zero(s->g, s->width),
               operation_on_terms(s->m, "G_FMUL", s->x[0], s->x[1]));
}

static Term legacy_multiply_add(Step *s) {
  Graph *g = s->g;
  Value in[] = {value_of(g, s->x[0]), value_of(g, s->x[1]), value_of(g, s->x[2])};
  Term addend = operation_on_terms(s->m, "G_FADD", s->x[2], t_zero(g, s->width));
  return t_ite(g, has_zero_factor(s), addend,
               operation_call(s->m, "G_FMA", 0, in[0].type, in, 3).at[0].bits);
}

// Two roundings, with every denormal flushed whatever the mode.
static Term flushing_multiply_add(Step *s) {
  Graph *g = s->g;
  Term product = f_flush(g, t_binary(g, T_FMUL, f_flush(g, s->x[0]), f_flush(g, s->x[1])));
  return f_any_nan(s->m, f_flush(g, t_binary(g, T_FADD, product, f_flush(g, s->x[2]))), false);
}

// The manuals disagree on which of two equal operands wins.
static Term legacy_extreme(Step *s) {
  Graph *g = s->g;
  Term a = s->x[0], b = s->x[1], equal = t_and(g, t_binary(g, T_FEQ, a, b), t_ne(g, a, b));
  machine_doubt(s->m, equal, "the sign of zero from a legacy minimum or maximum");
  Term first =
      t_binary(g, T_FLT, f_input(s->m, parameter(s) ? b : a), f_input(s->m, parameter(s) ? a : b));
  return t_ite(g, first, a, t_ite(g, t_and(g, equal, machine_choice(s->m, 1)), a, b));
}

// The manuals drop the first operand that equals the greatest, and so may drop -0 in place of +0.
Term median_by_hardware(Machine *m, const Term *x, Term median) {
  Graph *g = m->g;
  Term zero = t_zero(g, term_width(g, median)), has_positive = t_bool(g, false);
  for (int i = 0; i < 3; i++)
    has_positive = t_or(g, has_positive, t_binary(g, T_FLT, zero, f_input(m, x[i])));
  Term drops_first = f_is_zero(g, f_input(m, x[0]));
  Term keeps_plus = t_or(g, t_not(g, t_sign(g, f_number(g, x[2]))),
                         t_and(g, drops_first, t_not(g, t_sign(g, f_number(g, x[1])))));
  Term is_minus_zero = t_and(g, f_is_zero(g, median), t_sign(g, f_number(g, median)));
  Term flips = t_and(g, t_not(g, has_positive), t_and(g, is_minus_zero, keeps_plus));
  machine_doubt(m, flips, "the median of two zeros");
  return t_ite(g, flips, zero, median);
}

static Term float_median(Step *s) {
  Graph *g = s->g;
  Term nan = t_or(g, f_is_nan(g, s->x[0]), t_or(g, f_is_nan(g, s->x[1]), f_is_nan(g, s->x[2])));
  Term least = operation_on_terms(s->m, "G_FMINNUM_IEEE", s->x[0], s->x[1]);
  machine_doubt(s->m, nan, "the median of a NaN");
  return t_ite(g, nan, operation_on_terms(s->m, "G_FMINNUM_IEEE", least, s->x[2]),
               median_by_hardware(s->m, s->x, median(s, "G_FMINNUM_IEEE", "G_FMAXNUM_IEEE")));
}

static Term clamp(Step *s) {
  Graph *g = s->g;
  Term x = f_input(s->m, s->x[0]), zero = t_zero(g, s->width), one = f_const(g, s->width, 1);
  machine_doubt(s->m, t_and(g, f_is_zero(g, x), t_sign(g, x)), "the clamp of -0");
  Term inside =
      t_ite(g, t_binary(g, T_FLT, zero, x), t_ite(g, t_binary(g, T_FLT, x, one), x, one), zero);
  return f_output(s->m, s->m->function->mode.no_dx10_clamp ? t_ite(g, f_is_nan(g, x), x, inside)
                                                           : inside);
}

static Term transcendental(Step *s) {
  s->m->approximate |= s->m->side == ROLE_BEFORE;
  Term argument = 0;
  for (uint32_t i = 0; i < s->instruction->uses.count; i++)
    argument = t_concat(s->g, f_canonical(s->g, f_input(s->m, s->x[i])), argument);
  return f_output(s->m, opaque_result(s, s->operation->opcode, s->width, argument));
}

static const char fixed[] = "each approximate instruction is one fixed function";
static const char bounded[] = "exp2 and log are fixed functions, within their documented error";

// It is made for code that flushes denormals, and says nothing of others.
static Term fast_quotient(Step *s) {
  Graph *g = s->g;
  const Term values[] = {s->x[0], s->x[1], t_binary(g, T_FDIV, s->x[0], s->x[1])};
  for (size_t i = 0; i < COUNT_OF(values); i++)
    machine_doubt(s->m, t_ne(g, f_flush(g, values[i]), values[i]), "a denormal in fdiv.fast");
  return transcendental(s);
}

static const Operation operations[] = {
    {ELEMENTWISE("G_AMDGPU_CVT_F32_UBYTE0", "g=i", convert_byte, 0)},
    {ELEMENTWISE("G_AMDGPU_CVT_F32_UBYTE1", "g=i", convert_byte, 1)},
    {ELEMENTWISE("G_AMDGPU_CVT_F32_UBYTE2", "g=i", convert_byte, 2)},
    {ELEMENTWISE("G_AMDGPU_CVT_F32_UBYTE3", "g=i", convert_byte, 3)},
    {FLOATING("llvm.amdgcn.fract", "f=f", fraction, 0),
     .assumes = "amdgcn.fract is x - floor(x), capped below 1"},
    {FLOATING("llvm.amdgcn.frexp.mant", "f=f", split_exponent, 0)},
    {FLOATING("llvm.amdgcn.frexp.exp", "j=f", split_exponent, 1)},
    {FLOATING("llvm.amdgcn.ldexp", "f=fj", scale, 0)},
    {FLOATING("llvm.amdgcn.fmul.legacy", "f=ff", legacy_multiply, 0)},
    {FLOATING("llvm.amdgcn.fma.legacy", "f=fff", legacy_multiply_add, 0)},
    {FLOATING("llvm.amdgcn.fmad.ftz", "f=fff", flushing_multiply_add, 0)},
    {FLOATING("G_AMDGPU_FMIN_LEGACY", "f=ff", legacy_extreme, 0)},
    {FLOATING("G_AMDGPU_FMAX_LEGACY", "f=ff", legacy_extreme, 1)},
    {FLOATING("G_AMDGPU_FMED3", "f=fff", float_median, 0)},
    {FLOATING("llvm.amdgcn.fmed3", "f=fff", float_median, 0)},
    {FLOATING("G_AMDGPU_CLAMP", "f=f", clamp, 0)},
    {FLOATING("llvm.amdgcn.exp2", "f=f", transcendental, 0), .assumes = bounded},
    {FLOATING("llvm.amdgcn.log", "f=f", transcendental, 0), .assumes = bounded},
    {FLOATING("llvm.amdgcn.sin", "f=f", transcendental, 0), .assumes = fixed},
    {FLOATING("llvm.amdgcn.cos", "f=f", transcendental, 0), .assumes = fixed},
    {FLOATING("llvm.amdgcn.rcp.legacy", "f=f", transcendental, 0), .assumes = fixed},
    {FLOATING("llvm.amdgcn.rsq.clamp", "f=f", transcendental, 0), .assumes = fixed},
    {FLOATING("llvm.amdgcn.fdiv.fast", "f=ff", fast_quotient, 0), .assumes = fixed},
};

const Family amdgpu_float_family = {"amdgpu", "amdgpu", operations, COUNT_OF(operations)};
