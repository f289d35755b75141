#include "model/term/build.h"

// A width that is computed after a fault may have wrapped round.
static Term too_wide(Graph *g, uint32_t width) { return term_constant(g, (Bits){width, NULL}); }

Term t_const(Graph *g, uint32_t width, uint64_t value) {
  if (width > MAX_TERM_WIDTH)
    return too_wide(g, width);
  if (width > 64)
    return term_constant(g, bits_from_u64(g->arena, width, value));
  if (width < 64)
    value &= (UINT64_C(1) << width) - 1;
  return term_constant(g, (Bits){width, &value});
}

Term t_mask(Graph *g, uint32_t width, uint32_t low, uint32_t count) {
  if (width > MAX_TERM_WIDTH)
    return too_wide(g, width);
  uint64_t small[4] = {0};
  uint64_t *limbs = width <= 256 ? small : NEW(g->arena, uint64_t, limb_count(width));
  for (uint32_t bit = low; bit < width && bit - low < count; bit++)
    limbs[bit / 64] |= UINT64_C(1) << bit % 64;
  return term_constant(g, (Bits){width, limbs});
}

Term t_ones(Graph *g, uint32_t width) {
  return width <= 64 ? t_const(g, width, UINT64_MAX) : t_mask(g, width, 0, width);
}

Term t_signed(Graph *g, uint32_t width, int64_t value) {
  return width <= 64 ? t_const(g, width, (uint64_t)value)
                     : t_sext(g, t_const(g, 64, (uint64_t)value), width);
}

Term t_concat(Graph *g, Term high, Term low) {
  if (!high || !low)
    return high ? high : low;
  return term_make(g, T_CONCAT, term_width(g, high) + term_width(g, low), 0, high, low, 0);
}

Term t_zext(Graph *g, Term a, uint32_t width) {
  uint32_t from = term_width(g, a);
  if (width > from)
    return t_concat(g, t_zero(g, width - from), a);
  return width == from ? a : t_extract(g, a, 0, width);
}

Term t_sext(Graph *g, Term a, uint32_t width) {
  return width > term_width(g, a) ? t_convert(g, T_SEXT, a, width) : t_zext(g, a, width);
}

Term t_below(Graph *g, Term a, uint64_t limit) {
  uint32_t width = term_width(g, a);
  if (width < 64 && limit >> width)
    return t_bool(g, true);
  return t_ult(g, a, t_const(g, width, limit));
}

Term t_add_const(Graph *g, Term a, int64_t value) {
  return value ? t_add(g, a, t_signed(g, term_width(g, a), value)) : a;
}
