#include "model/ops/floats.h"

#include <string.h>

bool float_width_is_known(uint32_t width) {
  return width == 16 || width == 32 || width == 64 || width == 128;
}

uint32_t float_fraction_bits(uint32_t width) {
  return width == 16 ? 10 : width == 32 ? 23 : width == 64 ? 52 : 112;
}

Term f_const(Graph *g, uint32_t width, double value) {
  uint64_t bits;
  memcpy(&bits, &value, sizeof bits);
  Term wide = t_const(g, 64, bits);
  return width == 64 ? wide : t_convert(g, T_FCONVERT, wide, width);
}

Term f_power_of_two(Graph *g, uint32_t width, int64_t exponent) {
  int64_t bias = float_bias(width), biased = exponent > bias ? 2 * bias + 1 : exponent + bias;
  return t_concat(g, t_const(g, 1 + float_exponent_bits(width), (uint64_t)biased),
                  t_zero(g, float_fraction_bits(width)));
}

Term f_number(Graph *g, Term x) { return term_op(g, x) == T_FNAN ? term_node(g, x).arg[0] : x; }

Term f_canonical(Graph *g, Term x) {
  return t_binary(g, T_FMUL, x, f_const(g, term_width(g, x), 1));
}

Term f_exponent(Graph *g, Term x) {
  uint32_t width = term_width(g, x);
  return t_extract(g, x, float_fraction_bits(width), float_exponent_bits(width));
}

Term f_fraction(Graph *g, Term x) {
  return t_extract(g, x, 0, float_fraction_bits(term_width(g, x)));
}

Term f_with_sign(Graph *g, Term x, Term sign) {
  return t_concat(g, sign, t_extract(g, x, 0, term_width(g, x) - 1));
}

Term f_quiet(Graph *g, Term nan) {
  uint32_t width = term_width(g, nan);
  return t_or(g, nan,
              t_mask(g, width, float_fraction_bits(width) - 1, float_exponent_bits(width) + 1));
}

Term f_is_signalling(Graph *g, Term x) {
  Term quiet = t_extract(g, x, float_fraction_bits(term_width(g, x)) - 1, 1);
  return t_and(g, f_is_nan(g, x), t_not(g, quiet));
}

// These three use float comparisons, through which the rewriter drops the choice of a NaN.
Term f_is_infinite(Graph *g, Term x) {
  uint32_t width = term_width(g, x);
  Term infinity = t_mask(g, width, float_fraction_bits(width), float_exponent_bits(width));
  return t_binary(g, T_FEQ, t_unary(g, T_FABS, x), infinity);
}

Term f_is_zero(Graph *g, Term x) { return t_binary(g, T_FEQ, x, t_zero(g, term_width(g, x))); }

static Term is_tiny(Graph *g, Term x) {
  uint32_t width = term_width(g, x);
  return t_binary(g, T_FLT, t_unary(g, T_FABS, x), t_mask(g, width, float_fraction_bits(width), 1));
}

Term f_is_denormal(Graph *g, Term x) { return t_and(g, is_tiny(g, x), t_not(g, f_is_zero(g, x))); }

bool f_is_made_of_integers(Graph *g, Term x) {
  Arena *scratch = arena_new();
  bool *reached = NEW(scratch, bool, x + 1), integers = true;
  reached[x] = true;
  for (Term t = x; t && integers; t--) {
    Node node = term_node(g, t);
    if (!reached[t] || node.op == T_FROM_UINT || node.op == T_FROM_SINT)
      continue;
    integers = node.op != T_LEAF || g->leaves.items[node.aux].role != ROLE_INPUT;
    for (unsigned i = node.op == T_ITE; i < core_operands(node.op); i++)
      reached[node.arg[i]] = true;
  }
  arena_free(scratch);
  return integers;
}

Term f_flush(Graph *g, Term x) {
  Term zero = f_with_sign(g, t_zero(g, term_width(g, x)), t_sign(g, f_number(g, x)));
  Term flushed = t_ite(g, is_tiny(g, x), zero, x);
  uint32_t magnitude = term_width(g, x) - 1;
  return t_zext(g, flushed, magnitude) == t_zext(g, x, magnitude) ? x : flushed;
}

static Term flush_if(Machine *m, Term x, ModeBit f32_bit, ModeBit other_bit) {
  Term flush = m->mode[term_width(m->g, x) == 32 ? f32_bit : other_bit];
  if (term_is_zero(m->g, flush))
    return x;
  // The Language Reference allows flushing without requiring it, and folds do not keep it.
  if (m->function->is_ir) {
    machine_doubt(m, t_and(m->g, flush, f_is_denormal(m->g, x)),
                  "a denormal that need not be flushed");
    machine_assume(m, "every denormal that the mode may flush is flushed");
  }
  return t_ite(m->g, flush, f_flush(m->g, x), x);
}

Term f_input(Machine *m, Term x) { return flush_if(m, x, FLUSH_F32_INPUTS, FLUSH_OTHER_INPUTS); }

Term f_output(Machine *m, Term x) {
  return f_any_nan(m, flush_if(m, x, FLUSH_F32_OUTPUTS, FLUSH_OTHER_OUTPUTS), false);
}

Term f_any_nan(Machine *m, Term x, bool quiet) {
  Graph *g = m->g;
  if (term_is_zero(g, f_is_nan(g, x)))
    return x;
  Term nan = machine_choice(m, term_width(g, x));
  return t_binary(g, T_FNAN, x, quiet || m->side == ROLE_AFTER ? f_quiet(g, nan) : nan);
}

// The choice flips the sign, so that the first guess at it leaves x as it is.
Term f_any_zero(Machine *m, Term x) {
  Graph *g = m->g;
  Term flips = t_and(g, f_is_zero(g, x), machine_choice(m, 1));
  return f_with_sign(g, x, t_xor(g, t_sign(g, x), flips));
}

Unpacked f_unpack(Graph *g, Term x) {
  x = f_number(g, x);
  Term field = f_exponent(g, x), normal = t_not(g, t_is_zero(g, field));
  Term significand = t_concat(g, normal, f_fraction(g, x)), gap = t_unary(g, T_CTLZ, significand);
  Term biased =
      t_ite(g, normal, t_zext(g, field, 32), t_sub(g, t_const(g, 32, 1), t_zext(g, gap, 32)));
  return (Unpacked){t_binary(g, T_SHL, significand, gap),
                    t_add_const(g, biased, -float_bias(term_width(g, x)))};
}

Term f_classes(Graph *g, Term x) {
  Term number = f_number(g, x), field = f_exponent(g, number), negative = t_sign(g, number);
  Term lowest = t_is_zero(g, field), highest = t_is_zero(g, t_not(g, field));
  Term round = t_is_zero(g, f_fraction(g, number)), signalling = f_is_signalling(g, x);
  Term sizes[] = {t_and(g, highest, round), t_not(g, t_or(g, lowest, highest)),
                  t_and(g, lowest, t_not(g, round)), t_and(g, lowest, round)};
  Term classes = t_concat(g, t_and(g, f_is_nan(g, x), t_not(g, signalling)), signalling);
  for (int i = 0; i < 8; i++)
    classes = t_concat(
        g, i < 4 ? t_and(g, negative, sizes[i]) : t_and(g, t_not(g, negative), sizes[7 - i]),
        classes);
  return classes;
}
