// The three instructions that frame a float division on AMDGPU. AMD's manual, read to the letter,
// does not divide correctly; docs/catalog.md lists where these models depart from it.
#include "model/ops/floats.h"
#include "model/ops/ops.h"

// Operands are moved by 2 to this power.
static int32_t scale_exponent(uint32_t width) { return width == 32 ? 64 : 128; }
// The smallest denormal is 2 to this power.
static int32_t least_exponent(uint32_t width) {
  return 1 - float_bias(width) - (int32_t)float_fraction_bits(width);
}

static bool has_scaling(Step *s) {
  if (s->width != 32 && s->width != 64)
    machine_fail(s->m, "%s of %u bits", s->operation->opcode, s->width);
  return !s->m->failure;
}

static Term field(Graph *g, Term x) { return t_zext(g, f_exponent(g, f_number(g, x)), 32); }
static Term below(Graph *g, Term a, Term b) { return t_binary(g, T_FLT, a, b); }
static Term magnitude(Graph *g, Term x) { return t_unary(g, T_FABS, f_number(g, x)); }

static Term infinity(Graph *g, uint32_t width) {
  return t_mask(g, width, float_fraction_bits(width), float_exponent_bits(width));
}

static Term times_power(Graph *g, Term x, int32_t exponent) {
  return t_binary(g, T_FLDEXP, x, t_signed(g, 32, exponent));
}

// Gives the numerator or the denominator, scaled so that no step of the division overflows or
// underflows. The flag says that only one of the two is scaled.
static Term divide_scale(Step *s) {
  Graph *g = s->g;
  if (!has_scaling(s))
    return s->x[0];
  uint32_t width = s->width;
  Term n = f_input(s->m, s->x[0]), d = f_input(s->m, s->x[1]);
  bool wants_numerator = immediate(s, 2) & 1;
  Term gap = t_sub(g, field(g, n), field(g, d));
  Term tiny_quotient = t_is_zero(g, field(g, t_binary(g, T_FDIV, n, d)));
  Term tiny_reciprocal = below(g, f_power_of_two(g, width, float_bias(width) - 1), magnitude(g, d));
  const struct {
    Term condition;
    int32_t numerator, denominator; // the direction in which each moves
  } cases[] = {
      {t_sle(g, t_const(g, 32, width == 32 ? 96 : 768), gap), 0, 1},
      {t_is_zero(g, field(g, d)), 1, 1},
      {t_and(g, tiny_reciprocal, tiny_quotient), 0, -1},
      {tiny_reciprocal, -1, -1},
      {tiny_quotient, 1, 0},
      {t_below(g, field(g, n), float_fraction_bits(width) + 2), 1, 1}, // a residual could underflow
  };
  Term exponent = t_zero(g, 32), flag = t_bool(g, false);
  for (size_t i = COUNT_OF(cases); i-- > 0;) { // backwards, so that the first that holds wins
    int32_t direction = wants_numerator ? cases[i].numerator : cases[i].denominator;
    exponent =
        t_ite(g, cases[i].condition, t_signed(g, 32, direction * scale_exponent(width)), exponent);
    flag =
        t_ite(g, cases[i].condition, t_bool(g, cases[i].numerator != cases[i].denominator), flag);
  }
  Term zero = t_or(g, f_is_zero(g, n), f_is_zero(g, d));
  Term scaled = t_binary(g, T_FLDEXP, wants_numerator ? n : d, exponent);
  s->second = t_and(g, flag, t_not(g, zero));
  return f_output(s->m, t_ite(g, zero, f_quiet(g, infinity(g, width)), scaled));
}

static Term subtract(Graph *g, Term a, Term b) {
  return t_binary(g, T_FADD, a, t_unary(g, T_FNEG, b));
}

// `sum`, which is a * b + c rounded, scaled down as if it had not been. A second rounding errs only
// if the first landed midway between two denormals. The manual is silent there, so no refutation
// rests on it.
static Term scale_down_once(Step *s, Term sum, Term applies) {
  Graph *g = s->g;
  int32_t scale = scale_exponent(s->width);
  Term twice = times_power(g, sum, -scale), excess = subtract(g, sum, times_power(g, twice, scale));
  Term half_unit = f_power_of_two(g, s->width, least_exponent(s->width) + scale - 1);
  Term midway = t_binary(g, T_FEQ, magnitude(g, excess), half_unit), wide[3];
  machine_doubt(s->m, t_and(g, applies, midway), "how amdgcn.div.fmas rounds a denormal");
  for (unsigned i = 0; i < 3; i++)
    wide[i] = t_convert(g, T_FCONVERT, s->x[i], 2 * s->width);
  Term once =
      times_power(g, term_make(g, T_FMA, 2 * s->width, 0, wide[0], wide[1], wide[2]), -scale);
  return t_ite(g, t_below(g, field(g, sum), 1 + scale), t_convert(g, T_FCONVERT, once, s->width),
               twice);
}

// a * b + c, scaled away from 1 if the flag is set. It does not flush its operands in any mode.
static Term divide_last_step(Step *s) {
  Graph *g = s->g;
  if (!has_scaling(s))
    return s->x[0];
  Term sum = term_make(g, T_FMA, s->width, 0, s->x[0], s->x[1], s->x[2]);
  Term small = below(g, magnitude(g, s->x[2]), f_const(g, s->width, 1));
  Term scaled = t_ite(g, small, scale_down_once(s, sum, t_and(g, s->x[3], small)),
                      times_power(g, sum, scale_exponent(s->width)));
  return f_output(s->m, t_ite(g, s->x[3], scaled, sum));
}

// The operands are the quotient, the denominator and the numerator.
static Term divide_fixup(Step *s) {
  Graph *g = s->g;
  uint32_t width = s->width;
  Term size = magnitude(g, s->x[0]), d = f_input(s->m, s->x[1]), n = f_input(s->m, s->x[2]);
  Term is_huge = t_or(g, f_is_zero(g, d), f_is_infinite(g, n));
  Term is_zero = t_or(g, f_is_infinite(g, d), f_is_zero(g, n));
  Term is_nan = t_or(g, t_and(g, is_huge, is_zero), t_or(g, f_is_nan(g, n), f_is_nan(g, d)));
  if (width != 16) {
    // With finite operands, a NaN quotient means that a step overflowed.
    size = t_ite(g, f_is_nan(g, size), infinity(g, width), size);
    Term gap = t_sub(g, field(g, n), field(g, d));
    is_zero = t_or(g, is_zero, t_slt(g, gap, t_signed(g, 32, least_exponent(width) - 1)));
  }
  size = t_ite(g, is_huge, infinity(g, width), t_ite(g, is_zero, t_zero(g, width), size));
  Term sign = t_xor(g, t_sign(g, f_number(g, n)), t_sign(g, f_number(g, d)));
  return f_output(s->m,
                  t_ite(g, is_nan, f_quiet(g, infinity(g, width)), f_with_sign(g, size, sign)));
}

static const Operation operations[] = {
    {FLOATING("llvm.amdgcn.div.scale", "fb=ff#", divide_scale, 0),
     .assumes = "amdgcn.div.scale keeps each step of a division in range, as modelled"},
    {FLOATING("llvm.amdgcn.div.fmas", "f=fffb", divide_last_step, 0),
     .assumes = "amdgcn.div.fmas undoes the scaling of div.scale and rounds once"},
    {FLOATING("llvm.amdgcn.div.fixup", "f=fff", divide_fixup, 0),
     .assumes = "amdgcn.div.fixup gives IEEE division's special cases and sign"},
};

const Family amdgpu_divide_family = {"amdgpu", "amdgpu", operations, COUNT_OF(operations)};
