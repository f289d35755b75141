// The operations of MVE that give a vector.
#include "model/ops/floats.h"
#include "model/ops/integer.h"
#include "model/ops/mve.h"
#include "model/ops/neon.h"

static Term x_of(Mve *v) { return mve_read(v, v->x, v->lane); }
static Term y_of(Mve *v) { return mve_read(v, v->y, v->lane); }
static Term z_of(Mve *v) { return mve_read(v, v->z, v->lane); }

static Term lanewise_as(Mve *v, const char *opcode) {
  Graph *g = v->g;
  uint32_t top = mve_has(v, MVE_TOP), from = v->lane;
  if (mve_has(v, MVE_NARROW) && v->lane % 2 != top)
    return z_of(v);
  from = mve_has(v, MVE_LONG) ? 2 * from + top : mve_has(v, MVE_NARROW) ? from / 2 : from;
  Term x = mve_read(v, v->x, from), y = v->y.count ? mve_read(v, v->y, from) : 0;
  Term z = v->z.count && !mve_has(v, MVE_NARROW) ? z_of(v) : 0;
  if (v->floats && v->operation->float_opcode) {
    if (mve_has(v, MVE_ABSOLUTE)) {
      x = t_unary(g, T_FABS, x);
      y = t_unary(g, T_FABS, y);
    }
    x = mve_has(v, MVE_SUBTRACTS) ? t_unary(g, T_FNEG, x) : x;
    return mve_apply_float(v, v->operation->float_opcode, v->width, x, y, z);
  }
  if (mve_has(v, MVE_EXTENDS)) {
    x = mve_extend(v, x, v->width);
    y = y ? mve_extend(v, y, v->width) : 0;
  }
  if (mve_has(v, MVE_ABSOLUTE))
    y = mve_apply(v, "G_ABS", v->bits, y, 0, 0);
  y = mve_has(v, MVE_RIGHT) ? t_neg(g, y) : mve_has(v, MVE_INVERTS) ? t_not(g, y) : y;
  return opcode ? mve_apply(v, opcode, v->width, x, y, z) : t_zext(g, x, v->width);
}

static Term lanewise(Mve *v) {
  if (!v->operation->opcode && v->operation->float_opcode && !v->floats)
    machine_fail(v->m, "llvm.arm.mve.%s of integers", v->operation->name);
  return lanewise_as(v, v->operation->opcode);
}

static Term shift(Mve *v) {
  static const char *const opcodes[] = {NEON("?shl"), NEON("?rshl"), NEON("?qshl"), NEON("?qrshl")};
  return lanewise_as(v, opcodes[mve_has(v, MVE_ROUNDS) + 2 * mve_has(v, MVE_SATURATES)]);
}

static bool changes_sign(const Mve *v) {
  return mve_has(v, MVE_TO_UNSIGNED) && !mve_has(v, MVE_UNSIGNED);
}

static Term shift_and_narrow(Mve *v) {
  bool rounds = mve_has(v, MVE_ROUNDS);
  if (!mve_has(v, MVE_SATURATES) && !rounds && v->lane % 2 == mve_has(v, MVE_TOP))
    return t_zext(v->g, t_binary(v->g, T_LSHR, mve_read(v, v->x, v->lane / 2), y_of(v)), v->width);
  if (!mve_has(v, MVE_SATURATES))
    return lanewise_as(v, NEON("rshrn"));
  if (changes_sign(v))
    return lanewise_as(v, rounds ? NEON("sqrshrun") : NEON("sqshrun"));
  return lanewise_as(v, rounds ? NEON("?qrshrn") : NEON("?qshrn"));
}

static Term narrow_saturating(Mve *v) {
  return lanewise_as(v, changes_sign(v)            ? "G_TRUNC_SSAT_U"
                        : mve_has(v, MVE_UNSIGNED) ? "G_TRUNC_USAT_U"
                                                   : "G_TRUNC_SSAT_S");
}

static Term invert(Mve *v) { return t_not(v->g, x_of(v)); }
static Term negate(Mve *v) {
  return v->floats ? t_unary(v->g, T_FNEG, x_of(v)) : t_neg(v->g, x_of(v));
}
static Term magnitude(Mve *v) {
  return v->floats ? t_unary(v->g, T_FABS, x_of(v)) : lanewise_as(v, "G_ABS");
}

static Term difference(Mve *v) {
  return v->floats ? t_unary(v->g, T_FABS, lanewise(v)) : lanewise(v);
}

static Term product(Mve *v, Term x, Term y, uint32_t width) {
  return mve_extend(v, t_mul(v->g, mve_extend(v, x, 2 * v->bits), mve_extend(v, y, 2 * v->bits)),
                    width);
}

static Term rounded_high(Mve *v) {
  Term half = t_mask(v->g, 2 * v->bits, v->bits - 1, 1);
  return t_extract(v->g, t_add(v->g, product(v, x_of(v), y_of(v), 2 * v->bits), half), v->bits,
                   v->bits);
}

// With MVE_EXCHANGES the destination is a factor, and the scalar the addend.
static Term multiply_add(Mve *v) {
  bool swaps = mve_has(v, MVE_EXCHANGES);
  Term x = x_of(v), factor = (swaps ? z_of : y_of)(v), addend = (swaps ? y_of : z_of)(v);
  if (v->floats)
    return mve_apply_float(v, "G_FMA", v->width, x, factor, addend);
  return t_add(v->g, t_mul(v->g, x, factor), addend);
}

// The high half of twice a sum that is two bits wider than a product.
static Term doubled_high(Mve *v, Term sum) {
  Graph *g = v->g;
  if (mve_has(v, MVE_ROUNDS))
    sum = t_add(g, sum, t_mask(g, term_width(g, sum), v->bits - 2, 1));
  return saturate(g, t_extract(g, sum, v->bits - 1, v->bits + 3), v->bits, true);
}

static Term doubled_multiply_add(Mve *v) {
  bool swaps = mve_has(v, MVE_EXCHANGES);
  Term addend = t_concat(v->g, t_sext(v->g, (swaps ? y_of : z_of)(v), v->bits + 3),
                         t_zero(v->g, v->bits - 1));
  return doubled_high(
      v, t_add(v->g, product(v, x_of(v), (swaps ? z_of : y_of)(v), 2 * v->bits + 2), addend));
}

static Term doubled_dual(Mve *v) {
  uint32_t i = v->lane, swaps = mve_has(v, MVE_EXCHANGES), width = 2 * v->bits + 2;
  if (i % 2 != swaps)
    return z_of(v);
  Term first = product(v, x_of(v), mve_read(v, v->y, i ^ swaps), width);
  Term second = product(v, mve_read(v, v->x, i ^ 1), mve_read(v, v->y, i ^ 1 ^ swaps), width);
  return doubled_high(v, t_binary(v->g, mve_has(v, MVE_SUBTRACTS) ? T_SUB : T_ADD, first, second));
}

static Term complex_add(Mve *v) {
  static const char *const opcodes[][2] = {{NEON("shadd"), NEON("shsub")}, {"G_ADD", "G_SUB"}};
  bool negates = neon_rotation_negates(2 * v->constant + 1, v->lane);
  Term x = x_of(v), y = mve_read(v, v->y, v->lane ^ 1);
  if (v->floats)
    return mve_apply_float(v, negates ? "G_FSUB" : "G_FADD", v->width, x, y, 0);
  return mve_apply(v, opcodes[mve_has(v, MVE_NOT_HALVED)][negates], v->width, x, y, 0);
}

static Term complex_multiply(Mve *v) {
  uint32_t turns = v->constant % 4;
  Term x = mve_read(v, v->x, (v->lane & ~1U) + turns % 2),
       y = mve_read(v, v->y, v->lane ^ turns % 2);
  y = neon_rotation_negates(turns, v->lane) ? t_unary(v->g, T_FNEG, y) : y;
  return mve_apply_float(v, v->z.count ? "G_FMA" : "G_FMUL", v->width, x, y,
                         v->z.count ? z_of(v) : 0);
}

static Term reverse_bits(Mve *v) {
  Graph *g = v->g;
  Term count = t_zext(g, t_zext(g, y_of(v), 8), v->bits), all = t_const(g, v->bits, v->bits);
  Term reversed = mve_apply(v, "G_BITREVERSE", v->bits, x_of(v), 0, 0);
  return t_ite(g, t_ult(g, count, all), t_binary(g, T_LSHR, reversed, t_sub(g, all, count)),
               reversed);
}

static Term reverse_lanes(Mve *v) {
  return mve_read(v, v->x, v->lane ^ (v->constant / v->bits - 1));
}

// The constant gives the bits of fraction.
static Term convert(Mve *v, Rounding rounding) {
  bool is_signed = !mve_has(v, MVE_UNSIGNED);
  if (v->constant > v->bits)
    machine_fail(v->m, "llvm.arm.mve.%s with this amount", v->operation->name);
  if (!v->floats)
    return neon_from_fixed(v->g, x_of(v), is_signed, v->constant, v->width);
  return neon_to_fixed(v->g, f_number(v->g, mve_float_input(v, x_of(v))), rounding, is_signed,
                       v->constant, v->width);
}

static Term convert_toward_zero(Mve *v) { return convert(v, ROUND_ZERO); }
static Term convert_away(Mve *v) { return convert(v, ROUND_AWAY); }
static Term convert_even(Mve *v) { return convert(v, ROUND_EVEN); }
static Term convert_up(Mve *v) { return convert(v, ROUND_UP); }
static Term convert_down(Mve *v) { return convert(v, ROUND_DOWN); }

// What goes from lane to lane is kept in the scalar.
static Term carried(Mve *v, Value first) {
  v->scalar = v->lane ? v->scalar : first.at[0];
  v->poison = v->scalar.poison;
  return v->scalar.bits;
}

static void carry_on(Mve *v, Term next) { v->scalar = (Element){next, v->poison}; }

// `z`, if there is one, is where it wraps.
static Term count(Mve *v) {
  Graph *g = v->g;
  Term now = carried(v, v->x), step = t_const(g, 32, v->constant), next;
  Term limit = v->z.count ? v->z.at[0].bits : 0;
  v->poison = limit ? t_or(g, v->poison, v->z.at[0].poison) : v->poison;
  if (mve_has(v, MVE_SUBTRACTS)) {
    next = t_sub(g, limit ? t_ite(g, t_is_zero(g, now), limit, now) : now, step);
  } else {
    next = t_add(g, now, step);
    next = limit ? t_ite(g, t_eq(g, next, limit), t_zero(g, 32), next) : next;
  }
  carry_on(v, next);
  return t_zext(g, now, v->width);
}

// The carry is bit 29, as in FPSCR. An intrinsic says nothing of the other bits.
static Term add_with_carry(Mve *v) {
  enum { CARRY = 29 };
  Graph *g = v->g;
  Term carry = t_extract(g, carried(v, v->z), CARRY, 1);
  Term y = mve_has(v, MVE_INVERTS) ? t_not(g, y_of(v)) : y_of(v);
  Term sum = t_add(g, t_add(g, t_zext(g, x_of(v), 33), t_zext(g, y, 33)), t_zext(g, carry, 33));
  carry = t_ite(g, mve_is_enabled(v, v->lane), t_sign(g, sum), carry);
  bool open = !v->is_hardware && v->lane == 3;
  carry_on(v, t_concat(g, t_concat(g, open ? machine_choice(v->m, 2) : t_zero(g, 2), carry),
                       open ? machine_choice(v->m, CARRY) : t_zero(g, CARRY)));
  return t_zext(g, sum, 32);
}

static Term shift_with_carry(Mve *v) {
  Graph *g = v->g;
  uint32_t amount = v->constant;
  Term in = carried(v, v->z);
  if (amount - 1 >= 32) {
    machine_fail(v->m, "llvm.arm.mve.vshlc with this amount");
    return in;
  }
  Term both = t_zext(g, t_concat(g, x_of(v), t_zext(g, in, amount)), 64);
  carry_on(v, t_ite(g, mve_is_enabled(v, v->lane), t_extract(g, both, 32, 32), in));
  return t_zext(g, both, 32);
}

#define LANES(name, layout, meaning, flags)                                                        \
  { name, layout, meaning, NULL, flags, NULL, NULL }
#define GENERIC(name, layout, flags, opcode, float_opcode)                                         \
  { name, layout, lanewise, NULL, flags, opcode, float_opcode }

const MveOperation mve_lane_operations[] = {
    GENERIC("add", "xypi", 0, "G_ADD", "G_FADD"),
    GENERIC("sub", "xypi", 0, "G_SUB", "G_FSUB"),
    GENERIC("mul", "xypi", 0, "G_MUL", "G_FMUL"),
    GENERIC("and", "xypi", 0, "G_AND", NULL),
    GENERIC("bic", "xypi", MVE_INVERTS, "G_AND", NULL),
    GENERIC("orr", "xypi", 0, "G_OR", NULL),
    GENERIC("orn", "xypi", MVE_INVERTS, "G_OR", NULL),
    GENERIC("eor", "xypi", 0, "G_XOR", NULL),
    GENERIC("min", "xyupi", 0, "G_?MIN", "G_FMINNUM_IEEE"),
    GENERIC("max", "xyupi", 0, "G_?MAX", "G_FMAXNUM_IEEE"),
    GENERIC("minnm", "xy", 0, NULL, "G_FMINNUM_IEEE"),
    GENERIC("maxnm", "xy", 0, NULL, "G_FMAXNUM_IEEE"),
    GENERIC("mina", "Xyp", MVE_ABSOLUTE, "G_UMIN", NULL),
    GENERIC("maxa", "Xyp", MVE_ABSOLUTE, "G_UMAX", NULL),
    GENERIC("minnma", "Xyp", MVE_ABSOLUTE, NULL, "G_FMINNUM_IEEE"),
    GENERIC("maxnma", "Xyp", MVE_ABSOLUTE, NULL, "G_FMAXNUM_IEEE"),
    {"abd", "xyupi", difference, NULL, 0, "G_ABD?", "G_FSUB"},
    GENERIC("qadd", "xyupi", 0, "G_?ADDSAT", NULL),
    GENERIC("qsub", "xyupi", 0, "G_?SUBSAT", NULL),
    GENERIC("hadd", "xyupi", 0, "G_?AVGFLOOR", NULL),
    GENERIC("rhadd", "xyupi", 0, "G_?AVGCEIL", NULL),
    GENERIC("hsub", "xyupi", 0, NEON("?hsub"), NULL),

    GENERIC("mulh", "xyupi", 0, "G_?MULH", NULL),
    LANES("rmulh", "xyupi", rounded_high, 0),
    GENERIC("qdmulh", "xypi", 0, NEON("sqdmulh"), NULL),
    GENERIC("qrdmulh", "xypi", 0, NEON("sqrdmulh"), NULL),
    GENERIC("mull", "xyut", MVE_LONG | MVE_EXTENDS, "G_MUL", NULL),
    GENERIC("mull.int", "xyutpi", MVE_LONG | MVE_EXTENDS, "G_MUL", NULL),
    GENERIC("mull.poly", "xytpi", MVE_LONG, NEON("pmull"), NULL),
    GENERIC("qdmull", "xytpi", MVE_LONG, NEON("sqdmull"), NULL),
    GENERIC("fma", "xyZp", 0, NULL, "G_FMA"),
    LANES("mla.n", "Zxyp", multiply_add, 0),
    LANES("mlas.n", "Zxyp", multiply_add, MVE_EXCHANGES),
    LANES("qdmlah", "Zxyp", doubled_multiply_add, 0),
    LANES("qrdmlah", "Zxyp", doubled_multiply_add, MVE_ROUNDS),
    LANES("qdmlash", "Zxyp", doubled_multiply_add, MVE_EXCHANGES),
    LANES("qrdmlash", "Zxyp", doubled_multiply_add, MVE_EXCHANGES | MVE_ROUNDS),
    LANES("qdmlad", "Zxyersp", doubled_dual, 0),
    LANES("caddq", "haixyp", complex_add, 0),
    LANES("cmulq", "aixyp", complex_multiply, 0),
    LANES("cmlaq", "aZxyp", complex_multiply, 0),
    LANES("adc", "ixyzp", add_with_carry, MVE_WORDS),
    LANES("sbc", "ixyzp", add_with_carry, MVE_WORDS | MVE_INVERTS),

    LANES("mvn", "xpi", invert, 0),
    LANES("neg", "xpi", negate, 0),
    LANES("abs", "xpi", magnitude, 0),
    GENERIC("qabs", "xpi", 0, NEON("sqabs"), NULL),
    GENERIC("qneg", "xpi", 0, NEON("sqneg"), NULL),
    GENERIC("clz", "xpi", 0, "G_CTLZ", NULL),
    GENERIC("cls", "xpi", 0, "G_CTLS", NULL),
    LANES("brsr", "ixyp", reverse_bits, 0),
    LANES("rev", "xapi", reverse_lanes, 0),
    GENERIC("movl", "xutpi", MVE_LONG | MVE_EXTENDS, NULL, NULL),
    GENERIC("movn", "Zxtp", MVE_NARROW, NULL, NULL),
    LANES("qmovn", "Zxvutp", narrow_saturating, MVE_NARROW),
    LANES("idup", "ixap", count, 0),
    LANES("ddup", "ixap", count, MVE_SUBTRACTS),
    LANES("iwdup", "ixzap", count, 0),
    LANES("dwdup", "ixzap", count, MVE_SUBTRACTS),

    LANES("shl.scalar", "Xyqrup", shift, 0),
    LANES("shl.vector", "xyqrupi", shift, 0),
    LANES("shl.imm", "xypi", shift, 0),
    LANES("shr.imm", "xyupi", shift, MVE_RIGHT),
    LANES("rshr.imm", "xyupi", shift, MVE_RIGHT | MVE_ROUNDS),
    LANES("qshl.imm", "xyupi", shift, MVE_SATURATES),
    GENERIC("qshlu.imm", "xypi", 0, NEON("sqshlu"), NULL),
    GENERIC("shll.imm", "xyutpi", MVE_LONG | MVE_EXTENDS, "G_SHL", NULL),
    GENERIC("sli", "Xyzp", 0, NEON("vsli"), NULL),
    GENERIC("sri", "Xyzp", 0, NEON("vsri"), NULL),
    LANES("shrn", "Zxyqrvutp", shift_and_narrow, MVE_NARROW),
    LANES("shlc", "Xzap", shift_with_carry, MVE_WORDS),

    GENERIC("rinta", "xpi", 0, NULL, "G_INTRINSIC_ROUND"),
    GENERIC("rintn", "xpi", 0, NULL, "G_FRINT"),
    GENERIC("rintx", "xpi", 0, NULL, "G_FRINT"),
    GENERIC("rintz", "xpi", 0, NULL, "G_INTRINSIC_TRUNC"),
    GENERIC("rintp", "xpi", 0, NULL, "G_FCEIL"),
    GENERIC("rintm", "xpi", 0, NULL, "G_FFLOOR"),
    GENERIC("cvt.narrow", "Zxtp", MVE_NARROW, NULL, "G_FPTRUNC"),
    GENERIC("cvt.widen", "ixtp", MVE_LONG, NULL, "G_FPEXT"),
    LANES("cvt.fix", "uixap", convert_toward_zero, 0),
    LANES("cvt.fp.int", "xupi", convert_toward_zero, 0),
    LANES("cvt.int.fp", "xu", convert_toward_zero, 0),
    LANES("cvta", "uixp", convert_away, 0),
    LANES("cvtn", "uixp", convert_even, 0),
    LANES("cvtp", "uixp", convert_up, 0),
    LANES("cvtm", "uixp", convert_down, 0),
    {0},
};
