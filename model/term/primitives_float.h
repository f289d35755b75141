// Part of primitives.h: IEEE arithmetic on the bits of half, single, double and quadruple floats.
// The last three are the C compiler's and libm's. Halves are computed in a wider format.
#pragma once

#if __LDBL_MANT_DIG__ == 113
typedef long double Quad;
#else
typedef __float128 Quad;
#endif

// glibc has these for every compiler, but its headers declare them only for GCC.
Quad quad_fma(Quad a, Quad b, Quad c) __asm__("fmaf128");
Quad quad_sqrt(Quad a) __asm__("sqrtf128");
Quad quad_ldexp(Quad a, int exponent) __asm__("ldexpf128");
Quad quad_rint(Quad a) __asm__("rintf128");
Quad quad_round(Quad a) __asm__("roundf128");
Quad quad_ceil(Quad a) __asm__("ceilf128");
Quad quad_floor(Quad a) __asm__("floorf128");
Quad quad_trunc(Quad a) __asm__("truncf128");

// FORMAT_value reads bits. FORMAT_raw_bits is its inverse, and FORMAT_bits makes all NaNs one.
#define FLOAT_FORMAT(format, Real, Word, quiet_nan, LIBM)                                          \
  PRIMITIVE Real format##_value(Word bits) {                                                       \
    Real value;                                                                                    \
    memcpy(&value, &bits, sizeof value);                                                           \
    return value;                                                                                  \
  }                                                                                                \
  PRIMITIVE Word format##_raw_bits(Real value) {                                                   \
    Word bits;                                                                                     \
    memcpy(&bits, &value, sizeof bits);                                                            \
    return bits;                                                                                   \
  }                                                                                                \
  PRIMITIVE Word format##_bits(Real value) {                                                       \
    return __builtin_isnan(value) ? (quiet_nan) : format##_raw_bits(value);                        \
  }                                                                                                \
  PRIMITIVE Real format##_arithmetic(Shape shape, Real a, Real b, Real c) {                        \
    switch (shape.op) {                                                                            \
    case T_FADD: return a + b;                                                                     \
    case T_FMUL: return a * b;                                                                     \
    case T_FDIV: return a / b;                                                                     \
    case T_FMA: return LIBM(fma)(a, b, c);                                                         \
    case T_FSQRT: return LIBM(sqrt)(a);                                                            \
    default: break;                                                                                \
    }                                                                                              \
    switch (shape.aux) {                                                                           \
    case ROUND_EVEN: return LIBM(rint)(a);                                                         \
    case ROUND_AWAY: return LIBM(round)(a);                                                        \
    case ROUND_UP: return LIBM(ceil)(a);                                                           \
    case ROUND_DOWN: return LIBM(floor)(a);                                                        \
    default: return LIBM(trunc)(a);                                                                \
    }                                                                                              \
  }                                                                                                \
  PRIMITIVE Word format##_operation(Shape shape, Word a, Word b, Word c) {                         \
    Real result =                                                                                  \
        format##_arithmetic(shape, format##_value(a), format##_value(b), format##_value(c));       \
    return shape.any_nan ? format##_raw_bits(result) : format##_bits(result);                      \
  }

#define SINGLE_LIBM(name) __builtin_##name##f
#define DOUBLE_LIBM(name) __builtin_##name
#define QUAD_LIBM(name) quad_##name
FLOAT_FORMAT(single, float, uint32_t, UINT32_C(0x7fc) << 20, SINGLE_LIBM)
FLOAT_FORMAT(double, double, uint64_t, UINT64_C(0x7ff8) << 48, DOUBLE_LIBM)
FLOAT_FORMAT(quad, Quad, Uint128, (Uint128)0x7fff8 << 108, QUAD_LIBM)

PRIMITIVE uint32_t float_fraction_width(uint32_t width) {
  return width == 16 ? 10 : width == 32 ? 23 : width == 64 ? 52 : 112;
}

PRIMITIVE float half_value(uint32_t bits) {
  uint32_t magnitude = bits & 0x7fff;
  uint32_t rebiased = (magnitude << 13) + ((magnitude >= 0x7c00 ? 255U - 31 : 127U - 15) << 23);
  uint32_t subnormal = single_raw_bits((float)(int32_t)magnitude * 0x1p-24F);
  return single_value((bits & 0x8000) << 16 | (magnitude < 0x400 ? subnormal : rebiased));
}

PRIMITIVE uint32_t half_from_single(float value) {
  uint32_t bits = single_bits(value), magnitude = bits & 0x7fffffff;
  // The last place of 0.5 is that of a subnormal half, so this addition does the rounding.
  uint32_t subnormal = single_raw_bits(single_value(magnitude) + 0.5F) - single_bits(0.5F);
  uint32_t normal = (magnitude - ((127U - 15) << 23) + 0xfff + (magnitude >> 13 & 1)) >> 13;
  uint32_t finite = magnitude < single_bits(0x1p-14F) ? subnormal : normal;
  uint32_t special = magnitude > 0x7f800000 ? 0x7e00 : 0x7c00;
  return (bits >> 16 & 0x8000) | (magnitude < single_bits(0x1p16F) ? finite : special);
}

// These two first round to odd, at a precision that the next narrower format holds exactly. The
// last bit then records whether anything was dropped, so the result is as if rounded once.
PRIMITIVE uint32_t half_from_double(double value) {
  uint64_t bits = double_bits(value), high = bits >> 32 | ((uint32_t)bits != 0);
  return half_from_single((float)double_value(high << 32));
}

PRIMITIVE uint32_t half_from_quad(Quad value) {
  Uint128 bits = quad_bits(value), high = bits >> 64 | ((uint64_t)bits != 0);
  return half_from_double((double)quad_value(high << 64));
}

// A single has 2p + 2 bits for a half's p, which makes rounding twice harmless for all but fma.
// There, a double is inexact only if the product is too small to bring the sum near a tie.
PRIMITIVE uint32_t half_arithmetic(Shape shape, float a, float b, float c) {
  return shape.op == T_FMA ? half_from_double((double)a * b + c)
                           : half_from_single(single_arithmetic(shape, a, b, c));
}

PRIMITIVE double power_of_two(int32_t exponent) {
  return double_value((uint64_t)(1023 + exponent) << 52);
}

// ldexp in a form that vectorises. Only the last product may round: a step down stops 53 places
// short of the least exponent, so one that does round leaves a value that then vanishes anyway.
PRIMITIVE double double_scaled(double value, int32_t exponent) {
  int32_t first = exponent > 1023 ? 1023 : exponent < -1022 ? -969 : 0, rest = exponent - first;
  int32_t second = rest > 1023 ? 1023 : rest < -1022 ? -969 : 0, last = rest - second;
  last = last > 1023 ? 1023 : last < -1022 ? -1022 : last;
  return value * power_of_two(first) * power_of_two(second) * power_of_two(last);
}

// The exact product, for exponents up to where any single overflows or vanishes.
PRIMITIVE double single_scaled(float value, int32_t exponent) {
  int32_t clamped = exponent < -300 ? -300 : exponent > 300 ? 300 : exponent;
  return value * power_of_two(clamped);
}

typedef enum {
  LIBM_EXP,
  LIBM_EXP2,
  LIBM_EXP10,
  LIBM_LOG,
  LIBM_LOG2,
  LIBM_LOG10,
  LIBM_SIN,
  LIBM_COS,
  LIBM_SIN_TURNS, // of an angle in whole turns
  LIBM_COS_TURNS,
  LIBM_POW, // only these two read the second operand
  LIBM_DIVIDE,
} Elementary;

PRIMITIVE double elementary(Elementary function, double x, double y) {
  const double turn = 0x1.921fb54442d18p2;
  switch (function) {
  case LIBM_EXP: return __builtin_exp(x);
  case LIBM_EXP2: return __builtin_exp2(x);
  case LIBM_EXP10: return __builtin_pow(10, x);
  case LIBM_LOG: return __builtin_log(x);
  case LIBM_LOG2: return __builtin_log2(x);
  case LIBM_LOG10: return __builtin_log10(x);
  case LIBM_SIN: return __builtin_sin(x);
  case LIBM_COS: return __builtin_cos(x);
  case LIBM_SIN_TURNS: return __builtin_sin(turn * (x - __builtin_rint(x)));
  case LIBM_COS_TURNS: return __builtin_cos(turn * (x - __builtin_rint(x)));
  case LIBM_POW: return __builtin_pow(x, y);
  default: return x / y;
  }
}

// Rounds a number of any C type to a float's bits. An integer may pass through a single on its way
// to a half, since one that a single cannot hold overflows a half.
#define HALF_FROM(x)                                                                               \
  _Generic((x), double : half_from_double, Quad : half_from_quad, default : half_from_single)(x)
#define FLOAT_BITS(Word, width, x)                                                                 \
  ((width) == 16   ? (Word)HALF_FROM(x)                                                            \
   : (width) == 32 ? (Word)single_bits((float)(x))                                                 \
   : (width) == 64 ? (Word)double_bits((double)(x))                                                \
                   : (Word)quad_bits((Quad)(x)))
