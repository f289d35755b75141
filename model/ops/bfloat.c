#include "model/ops/bfloat.h"

#include "model/ops/floats.h"

Term bfloat_widen(Graph *g, Term x) { return t_concat(g, x, t_zero(g, 16)); }

Term f_round_to_odd(Graph *g, Term x, uint32_t width) {
  Term nearest = t_convert(g, T_FCONVERT, x, width);
  Term back = t_convert(g, T_FCONVERT, nearest, term_width(g, x));
  Term above = t_binary(g, T_FLT, t_unary(g, T_FABS, x), t_unary(g, T_FABS, back));
  Term odd = t_or(g, t_sub(g, nearest, t_zext(g, above, width)), t_const(g, width, 1));
  return t_ite(g, t_or(g, f_is_nan(g, x), t_binary(g, T_FEQ, x, back)), nearest, odd);
}

Term bfloat_narrow(Machine *m, Term x) {
  Graph *g = m->g;
  x = f_number(g, x);
  if (term_width(g, x) > 32)
    x = f_round_to_odd(g, x, 32);
  Term rounded = t_add(g, t_add_const(g, x, 0x7fff), t_zext(g, t_extract(g, x, 16, 1), 32));
  Term free = machine_choice(m, 16), nan = t_or(g, free, t_const(g, 16, 0x7f80));
  Term must_be_quiet = m->side == ROLE_AFTER ? t_bool(g, true) : t_is_zero(g, t_zext(g, free, 7));
  nan = t_ite(g, must_be_quiet, t_or(g, nan, t_const(g, 16, 0x40)), nan);
  return t_ite(g, f_is_nan(g, x), nan, t_extract(g, rounded, 16, 16));
}
