// Part of primitives.h: the operations whose operands and result all fit one word. It is included
// once for each size of word, with WORD, SIGNED_WORD and NAMED defined.

#define WORD_WIDTH ((uint32_t)sizeof(WORD) * 8)

// How many bits of a word lie above a value.
PRIMITIVE uint32_t NAMED(spare)(uint32_t width) { return -width % WORD_WIDTH; }

PRIMITIVE WORD NAMED(ones)(uint32_t width) { return ~(WORD)0 >> NAMED(spare)(width); }

PRIMITIVE WORD NAMED(top)(uint32_t width) { return NAMED(ones)(width) / 2 + 1; }

PRIMITIVE SIGNED_WORD NAMED(signed)(WORD a, uint32_t width) {
  return (SIGNED_WORD)(a << NAMED(spare)(width)) >> NAMED(spare)(width);
}

PRIMITIVE uint32_t NAMED(population)(WORD a) {
  if (WORD_WIDTH == 32)
    return __builtin_popcount((uint32_t)a);
  return __builtin_popcountll((uint64_t)a) + __builtin_popcountll((uint64_t)((Uint128)a >> 64));
}

// The number of bits up to the highest one that is set.
PRIMITIVE uint32_t NAMED(length)(WORD a) {
  if (WORD_WIDTH == 32)
    return a ? 32 - __builtin_clz((uint32_t)a) : 0;
  uint64_t high = (uint64_t)((Uint128)a >> 64);
  return high ? 128 - __builtin_clzll(high) : a ? 64 - __builtin_clzll((uint64_t)a) : 0;
}

// Vector units divide doubles but not integers. A 32-bit quotient that is not whole is too far from
// the next integer for a double to round up to it.
PRIMITIVE WORD NAMED(quotient)(WORD a, WORD nonzero) {
  return WORD_WIDTH == 32 ? (WORD)((double)a / (double)nonzero) : a / nonzero;
}

// The bits above the width are not cleared.
PRIMITIVE WORD NAMED(division)(Shape shape, WORD a, WORD b) {
  bool is_signed = shape.op == T_SDIV || shape.op == T_SREM;
  bool negative_a = is_signed && a >> (shape.width - 1),
       negative_b = is_signed && b >> (shape.width - 1);
  WORD ones = NAMED(ones)(shape.width), x = negative_a ? -a & ones : a,
       y = negative_b ? -b & ones : b;
  WORD quotient = NAMED(quotient)(x, y | !y) | (y ? 0 : ones), remainder = x - quotient * y;
  if (shape.op == T_UDIV || shape.op == T_SDIV)
    return negative_a != negative_b ? -quotient : quotient;
  return negative_a ? -remainder : remainder;
}

PRIMITIVE bool NAMED(is_nan)(WORD a, uint32_t width) {
  WORD magnitude = NAMED(ones)(width - 1);
  return (a & magnitude) > (magnitude & ~NAMED(ones)(float_fraction_width(width)));
}

// The operations that take floats, held exactly in the C type Real, to something else.
#define FLOAT_CONSUMER(name, Real)                                                                 \
  PRIMITIVE WORD NAMED(name)(Shape shape, Real x, Real y) {                                        \
    if (shape.op == T_FEQ || shape.op == T_FLT)                                                    \
      return shape.op == T_FEQ ? x == y : x < y;                                                   \
    if (shape.op == T_FCONVERT)                                                                    \
      return FLOAT_BITS(WORD, shape.width, x);                                                     \
    WORD top = NAMED(top)(shape.width), ones = NAMED(ones)(shape.width);                           \
    if (shape.op == T_TO_UINT)                                                                     \
      return x >= (Real)top * 2 ? ones : x > 0 ? (WORD)x : 0;                                      \
    if (__builtin_isnan(x))                                                                        \
      return 0;                                                                                    \
    return x >= (Real)top ? top - 1 : x <= -(Real)top ? top : ones & (WORD)(SIGNED_WORD)x;         \
  }
FLOAT_CONSUMER(consume_singles, float)
FLOAT_CONSUMER(consume_doubles, double)
FLOAT_CONSUMER(consume_quads, Quad)

PRIMITIVE WORD NAMED(consume_floats)(Shape shape, WORD a, WORD b) {
  switch (shape.operand_width) {
  case 16: return NAMED(consume_singles)(shape, half_value(a), half_value(b));
  case 32: return NAMED(consume_singles)(shape, single_value(a), single_value(b));
  case 64: return NAMED(consume_doubles)(shape, double_value(a), double_value(b));
  default: return NAMED(consume_quads)(shape, quad_value(a), quad_value(b));
  }
}

PRIMITIVE WORD NAMED(scale_float)(uint32_t width, WORD a, int32_t exponent) {
  switch (width) {
  case 16: return half_from_double(single_scaled(half_value(a), exponent));
  case 32: return single_bits((float)single_scaled(single_value(a), exponent));
  case 64: return double_bits(double_scaled(double_value(a), exponent));
  default: return quad_bits(quad_ldexp(quad_value(a), exponent));
  }
}

PRIMITIVE WORD NAMED(float_arithmetic)(Shape shape, WORD a, WORD b, WORD c) {
  switch (shape.width) {
  case 16: return half_arithmetic(shape, half_value(a), half_value(b), half_value(c));
  case 32: return single_operation(shape, a, b, c);
  case 64: return double_operation(shape, a, b, c);
  default: return quad_operation(shape, a, b, c);
  }
}

PRIMITIVE WORD NAMED(nudge)(uint32_t width, WORD a, WORD steps) {
  WORD sign = NAMED(top)(width),
       quiet = (WORD)1 << (float_fraction_width(width) - 1) % (8 * sizeof(WORD));
  WORD size = a & (sign - 1), infinity = sign - 2 * quiet;
  WORD moved = (size + steps) & NAMED(ones)(width);
  if (moved > infinity)
    moved = steps & sign ? 0 : infinity;
  if (size > infinity)
    return infinity | quiet;
  return size && size != infinity ? (a & sign) | moved : a;
}

// Any operation but a constant, leaf or application. Unused operands are ignored.
PRIMITIVE WORD NAMED(operation)(Shape shape, WORD a, WORD b, WORD c) {
  uint32_t width = shape.width, from = shape.operand_width;
  WORD ones = NAMED(ones)(width);
  switch (shape.op) {
  case T_NOT: return a ^ ones;
  case T_AND: return a & b;
  case T_OR: return a | b;
  case T_XOR: return a ^ b;
  case T_ADD: return (a + b) & ones;
  case T_SUB: return (a - b) & ones;
  case T_MUL: return (a * b) & ones;
  case T_UDIV:
  case T_UREM:
  case T_SDIV:
  case T_SREM: return NAMED(division)(shape, a, b) & ones;
  case T_SHL: return b < width ? (a << b) & ones : 0;
  case T_LSHR: return b < width ? a >> b : 0;
  case T_ASHR: return (WORD)(NAMED(signed)(a, width) >> (b < width ? b : width - 1)) & ones;
  case T_CONCAT: return a << (width - from) | b;
  case T_EXTRACT: return (a >> shape.aux) & ones;
  case T_SEXT: return (WORD)NAMED(signed)(a, from) & ones;
  case T_EQ: return a == b;
  case T_ULT: return a < b;
  case T_SLT: return NAMED(signed)(a, from) < NAMED(signed)(b, from);
  case T_ITE: return a ? b : c;
  case T_CTPOP: return NAMED(population)(a);
  case T_CTLZ: return width - NAMED(length)(a);
  case T_CTTZ: return NAMED(length)(~a & (a - 1) & ones);
  case T_FNEG: return a ^ NAMED(top)(width);
  case T_FABS: return a & ones >> 1;
  case T_FNAN: return NAMED(is_nan)(a, width) && NAMED(is_nan)(b, width) ? b : a;
  case T_FISNAN: return NAMED(is_nan)(a, from);
  case T_FEQ:
  case T_FLT:
  case T_FCONVERT:
  case T_TO_UINT:
  case T_TO_SINT: return NAMED(consume_floats)(shape, a, b);
  case T_FLDEXP: return NAMED(scale_float)(width, a, (int32_t)b);
  case T_FLIBM: return double_bits(elementary(shape.aux, double_value(a), double_value(b)));
  case T_FNUDGE: return NAMED(nudge)(width, a, b);
  case T_FROM_UINT: return FLOAT_BITS(WORD, width, a);
  case T_FROM_SINT: return FLOAT_BITS(WORD, width, NAMED(signed)(a, from));
  case T_FADD:
  case T_FMUL:
  case T_FDIV:
  case T_FMA:
  case T_FSQRT:
  case T_FROUND: return NAMED(float_arithmetic)(shape, a, b, c);
  default: __builtin_trap();
  }
}

#undef FLOAT_CONSUMER
#undef WORD_WIDTH
#undef WORD
#undef SIGNED_WORD
#undef NAMED
