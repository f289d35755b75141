// Arm's float arithmetic, with NaNs propagated.
#include "model/isa/arm/arm.h"
#include "model/ops/floats.h"
#include "model/ops/neon.h"

Term arm_nan(Graph *g, Term x, Term y, Term z) {
  Term operands[] = {z, y, x}, nan = t_zero(g, term_width(g, x));
  for (int signalling = 0; signalling < 2; signalling++)
    for (size_t i = 0; i < COUNT_OF(operands); i++)
      if (operands[i])
        nan = t_ite(g, (signalling ? f_is_signalling : f_is_nan)(g, operands[i]), operands[i], nan);
  return f_quiet(g, nan);
}

Term arm_converted_nan(Graph *g, Term x, uint32_t width) {
  uint32_t from = float_fraction_bits(term_width(g, x)), to = float_fraction_bits(width);
  Term fraction = to > from ? t_concat(g, f_fraction(g, x), t_zero(g, to - from))
                            : t_extract(g, x, from - to, to);
  return f_quiet(g, f_with_sign(g, t_zext(g, fraction, width), t_sign(g, x)));
}

Term arm_converted(Graph *g, Term x, uint32_t width) {
  return with_nan(g, t_convert(g, T_FCONVERT, x, width), arm_converted_nan(g, x, width));
}

Term arm_number(Act *a, const char *opcode, Term x, Term y) {
  Value in[] = {value_of(a->g, x), y ? value_of(a->g, y) : (Value){.count = 0}};
  return f_number(a->g, operation_call(a->m, opcode, 0, in[0].type, in, y ? 2 : 1).at[0].bits);
}

// Zero times infinity gives the default NaN even if the addend is a quiet one.
Term arm_fused(Graph *g, Term x, Term y, Term addend) {
  uint32_t width = term_width(g, x);
  Term invalid =
      t_and(g, neon_is_zero_times_infinity(g, x, y), t_not(g, f_is_signalling(g, addend)));
  return with_nan(g, term_make(g, T_FMA, width, 0, x, y, addend),
                  t_ite(g, invalid, f_quiet(g, t_zero(g, width)), arm_nan(g, addend, x, y)));
}

Term arm_float_immediate(Graph *g, uint32_t width, int64_t code) {
  double magnitude = (double)((16 + (code & 15)) << ((code >> 4 & 7) ^ 4)) / 128;
  return f_const(g, width, code & 128 ? -magnitude : magnitude);
}
