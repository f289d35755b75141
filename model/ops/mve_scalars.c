// The operations of MVE that give a scalar: reductions of the enabled lanes, and long shifts.
#include "model/ops/integer.h"
#include "model/ops/mve.h"
#include "model/ops/neon.h"

static Term accumulator(Mve *v, uint32_t width) {
  if (!v->z.count)
    return t_zero(v->g, width);
  v->poison = t_or(v->g, v->poison, v->z.at[0].poison);
  return t_zext(v->g, v->z.at[0].bits, width);
}

// `contribution` where the lane is enabled. Poison in another lane does not count.
static Term if_enabled(Mve *v, Term (*contribution)(Mve *, Term), Term so_far, Term otherwise) {
  Graph *g = v->g;
  Term enabled = mve_is_enabled(v, v->lane), poison = v->poison;
  v->poison = t_bool(g, false);
  Term result = contribution(v, so_far);
  v->poison = t_or(g, poison, t_and(g, enabled, v->poison));
  return t_ite(g, enabled, result, otherwise);
}

static Term sum_of(Mve *v, Term (*addend)(Mve *, Term)) {
  Term sum = t_zero(v->g, v->width), zero = sum;
  for (v->lane = 0; v->lane < v->x.count; v->lane++)
    sum = t_add(v->g, sum, if_enabled(v, addend, zero, zero));
  return t_add(v->g, sum, accumulator(v, v->width));
}

static Term element(Mve *v, Term zero) {
  return mve_extend(v, mve_read(v, v->x, v->lane), term_width(v->g, zero));
}

static Term distance(Mve *v, Term zero) {
  Term x = mve_read(v, v->x, v->lane), y = mve_read(v, v->y, v->lane);
  return t_zext(v->g, mve_apply(v, "G_ABD?", v->bits, x, y, 0), term_width(v->g, zero));
}

// With MVE_ROUNDS, it drops its low byte.
static Term product(Mve *v, Term zero) {
  Graph *g = v->g;
  uint32_t width = term_width(g, zero), dropped = mve_has(v, MVE_ROUNDS) ? 8 : 0;
  Term x = mve_extend(v, mve_read(v, v->x, v->lane ^ mve_has(v, MVE_EXCHANGES)), width + dropped);
  Term result = t_mul(g, x, mve_extend(v, mve_read(v, v->y, v->lane), width + dropped));
  result = mve_has(v, MVE_SUBTRACTS) && v->lane % 2 ? t_neg(g, result) : result;
  return t_extract(g, t_add_const(g, result, dropped ? 128 : 0), dropped, width);
}

static Term add_lanes(Mve *v) { return sum_of(v, element); }
static Term add_distances(Mve *v) { return sum_of(v, distance); }
static Term add_products(Mve *v) { return sum_of(v, product); }

static Term further(Mve *v, Term so_far) {
  Term x = mve_read(v, v->x, v->lane);
  return mve_apply_float(v, v->operation->opcode, v->bits, so_far,
                         mve_has(v, MVE_ABSOLUTE) ? t_unary(v->g, T_FABS, x) : x, 0);
}

// It quiets each NaN first, so that a number always wins.
static Term float_extreme(Mve *v) {
  Term result = accumulator(v, v->bits);
  for (v->lane = 0; v->lane < v->x.count; v->lane++)
    result = if_enabled(v, further, result, result);
  return t_zext(v->g, result, v->width);
}

static Term candidate(Mve *v, Term neutral) {
  Term x = mve_read(v, v->x, v->lane);
  return mve_has(v, MVE_ABSOLUTE) ? mve_apply(v, "G_ABS", term_width(v->g, neutral), x, 0, 0) : x;
}

// The lanes are paired as IR's reductions pair them.
static Term extreme(Mve *v) {
  const char *opcode = v->operation->opcode;
  Term neutral = integer_limit(v->g, v->bits, !mve_has(v, MVE_UNSIGNED), strstr(opcode, "MIN"));
  Term lanes[MVE_BYTES] = {neutral};
  for (v->lane = 0; v->lane < v->x.count; v->lane++)
    lanes[v->lane] = if_enabled(v, candidate, neutral, neutral);
  for (uint32_t count = v->x.count / 2; count; count /= 2)
    for (uint32_t i = 0; i < count; i++)
      lanes[i] = mve_apply(v, opcode, v->bits, lanes[i], lanes[i + count], 0);
  return mve_extend(v, mve_apply(v, opcode, v->bits, accumulator(v, v->bits), lanes[0], 0),
                    v->width);
}

// The amount is a signed byte. The constant, if it is 48, is the width to saturate to.
static Term shift(Mve *v) {
  enum { SHORTER = 48 };
  Graph *g = v->g;
  Term amount = t_zext(g, mve_read(v, v->y, 0), 8);
  if (mve_has(v, MVE_RIGHT))
    amount = mve_apply(v, NEON("sqneg"), 8, amount, 0, 0);
  Term result = mve_apply(v, v->operation->opcode, v->width, accumulator(v, v->width),
                          t_zext(g, amount, v->width), 0);
  if (v->constant != SHORTER)
    return result;
  return mve_extend(
      v, saturate(g, mve_extend(v, result, v->width + 1), SHORTER, !mve_has(v, MVE_UNSIGNED)),
      v->width);
}

#define ACROSS(name, layout, meaning, flags, opcode)                                               \
  { name, layout, NULL, meaning, flags, opcode, NULL }
#define SHIFTS(name, layout, flags, opcode)                                                        \
  ACROSS(name, "zy", shift, flags, NEON(opcode)),                                                  \
      ACROSS(name "l", layout, shift, flags, NEON(opcode))

const MveOperation mve_scalar_operations[] = {
    ACROSS("addv", "xup", add_lanes, 0, NULL),
    ACROSS("addlv", "xup", add_lanes, 0, NULL),
    ACROSS("abav", "uzxyp", add_distances, 0, NULL),
    ACROSS("mldava", "usezxyp", add_products, 0, NULL),
    ACROSS("mlldava", "usezwxyp", add_products, 0, NULL),
    ACROSS("rmlldavha", "usezwxyp", add_products, MVE_ROUNDS, NULL),
    ACROSS("minv", "zxup", extreme, 0, "G_?MIN"),
    ACROSS("maxv", "zxup", extreme, 0, "G_?MAX"),
    ACROSS("minav", "zxp", extreme, MVE_ABSOLUTE | MVE_UNSIGNED, "G_UMIN"),
    ACROSS("maxav", "zxp", extreme, MVE_ABSOLUTE | MVE_UNSIGNED, "G_UMAX"),
    ACROSS("minnmv", "zxp", float_extreme, 0, "G_FMINIMUMNUM"),
    ACROSS("maxnmv", "zxp", float_extreme, 0, "G_FMAXIMUMNUM"),
    ACROSS("minnmav", "zxp", float_extreme, MVE_ABSOLUTE, "G_FMINIMUMNUM"),
    ACROSS("maxnmav", "zxp", float_extreme, MVE_ABSOLUTE, "G_FMAXIMUMNUM"),
    ACROSS("lsll", "zwy", shift, MVE_UNSIGNED, NEON("ushl")),
    ACROSS("asrl", "zwy", shift, MVE_RIGHT, NEON("sshl")),
    SHIFTS("urshr", "zwy", MVE_UNSIGNED | MVE_RIGHT, "urshl"),
    SHIFTS("srshr", "zwy", MVE_RIGHT, "srshl"),
    SHIFTS("uqshl", "zwy", MVE_UNSIGNED, "uqshl"),
    SHIFTS("sqshl", "zwy", 0, "sqshl"),
    SHIFTS("uqrshl", "zwya", MVE_UNSIGNED, "uqrshl"),
    SHIFTS("sqrshr", "zwya", MVE_RIGHT, "sqrshl"),
    {0},
};
