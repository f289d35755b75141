// A term is encoded in the sort that suits its operation: formula, bit-vector or float. The other
// sorts are derived when a user asks for them.
#include "smt/z3/encode.h"

#include "smt/base/float_format.h"

typedef struct {
  Z3_ast bits, truth, real;
} Forms;

struct Encoding {
  Arena *arena;
  Z3_context z;
  const Graph *g;
  Terms cone;
  Forms *forms; // by term
};

static Z3_ast number(const Encoding *e, uint32_t width, int64_t value) {
  return Z3_mk_int64(e->z, value, Z3_mk_bv_sort(e->z, width));
}

static Z3_ast encode_constant(Z3_context context, Arena *arena, Bits bits) {
  Z3_sort sort = Z3_mk_bv_sort(context, bits.width);
  if (bits.width <= 64)
    return Z3_mk_unsigned_int64(context, bits.limbs[0], sort);
  mpz_t value;
  mpz_init(value);
  bits_to_mpz(value, bits);
  char *digits = mpz_get_str(NEW(arena, char, mpz_sizeinbase(value, 10) + 2), 10, value);
  mpz_clear(value);
  return Z3_mk_numeral(context, digits, sort);
}

static Z3_sort float_sort(const Encoding *e, uint32_t width) {
  FloatLayout layout = float_layout(width);
  return Z3_mk_fpa_sort(e->z, layout.exponent_bits, layout.precision);
}

static Z3_ast quiet_nan(const Encoding *e, uint32_t width) {
  FloatLayout layout = float_layout(width);
  uint32_t ones = layout.exponent_bits + 1;
  return Z3_mk_concat(e->z, number(e, ones + 1, (1 << ones) - 1),
                      number(e, layout.precision - 2, 0));
}

Z3_ast encoded_bits(Encoding *e, Term t) {
  Forms *forms = &e->forms[t];
  if (!forms->bits && forms->truth)
    forms->bits = Z3_mk_ite(e->z, forms->truth, number(e, 1, 1), number(e, 1, 0));
  else if (!forms->bits)
    forms->bits =
        Z3_mk_ite(e->z, Z3_mk_fpa_is_nan(e->z, forms->real), quiet_nan(e, term_width(e->g, t)),
                  Z3_mk_fpa_to_ieee_bv(e->z, forms->real));
  return forms->bits;
}

Z3_ast encoded_truth(Encoding *e, Term t) {
  Forms *forms = &e->forms[t];
  if (!forms->truth)
    forms->truth = Z3_mk_eq(e->z, forms->bits, number(e, 1, 1));
  return forms->truth;
}

static Z3_ast encoded_float(Encoding *e, Term t) {
  Forms *forms = &e->forms[t];
  if (!forms->real)
    forms->real = Z3_mk_fpa_to_fp_bv(e->z, forms->bits, float_sort(e, term_width(e->g, t)));
  return forms->real;
}

Terms encoding_cone(const Encoding *e) { return e->cone; }

// Leaves may share a name, so a symbol also carries an index.
static Z3_symbol symbol(const Encoding *e, const char *name, char kind, uint32_t index) {
  char *text = arena_printf(e->arena, "%s!%c%u", name, kind, index);
  for (char *c = text; *c; c++)
    if (*c == '|' || *c == '\\' || *c < ' ' || *c > '~')
      *c = '_';
  return Z3_mk_string_symbol(e->z, text);
}

static Z3_ast apply(Encoding *e, Node node) {
  const FreeFunction *function = &e->g->functions.items[node.aux];
  Z3_sort domain = Z3_mk_bv_sort(e->z, function->argument_width);
  Z3_func_decl declaration = Z3_mk_func_decl(e->z, symbol(e, function->name, 'f', node.aux), 1,
                                             &domain, Z3_mk_bv_sort(e->z, node.width));
  Z3_ast argument = encoded_bits(e, node.arg[0]);
  return Z3_mk_app(e->z, declaration, 1, &argument);
}

static Z3_ast count_bits(const Encoding *e, CoreOp op, Z3_ast x, uint32_t width) {
  uint32_t narrow = 32 - (uint32_t)__builtin_clz(width);
  Z3_ast count = number(e, narrow, op == T_CTPOP ? 0 : width);
  for (uint32_t i = 0; i < width; i++) {
    uint32_t at = op == T_CTTZ ? width - 1 - i : i;
    Z3_ast bit = Z3_mk_extract(e->z, at, at, x);
    count = op == T_CTPOP ? Z3_mk_bvadd(e->z, count, Z3_mk_zero_ext(e->z, narrow - 1, bit))
                          : Z3_mk_ite(e->z, Z3_mk_eq(e->z, bit, number(e, 1, 1)),
                                      number(e, narrow, width - 1 - i), count);
  }
  return Z3_mk_zero_ext(e->z, width - narrow, count);
}

// Infinity, if the format has no such number.
static Z3_ast power_of_two(const Encoding *e, uint32_t width, uint32_t power) {
  FloatLayout layout = float_layout(width);
  int64_t exponent = layout.bias + (power > (uint32_t)layout.bias ? layout.bias + 1 : (int)power);
  return Z3_mk_fpa_fp(e->z, number(e, 1, 0), number(e, layout.exponent_bits, exponent),
                      number(e, layout.precision - 1, 0));
}

static Z3_ast to_integer(Encoding *e, Node node) {
  Z3_context z = e->z;
  bool is_signed = node.op == T_TO_SINT;
  uint32_t width = node.width;
  Z3_ast x = encoded_float(e, node.arg[0]), zero = number(e, width, 0);
  Z3_ast limit = power_of_two(e, term_width(e->g, node.arg[0]), width - is_signed);
  Z3_ast highest = Z3_mk_bvlshr(z, Z3_mk_bvnot(z, zero), number(e, width, is_signed));
  Z3_ast too_low =
      is_signed ? Z3_mk_fpa_leq(z, x, Z3_mk_fpa_neg(z, limit)) : Z3_mk_fpa_is_negative(z, x);
  Z3_ast value = (is_signed ? Z3_mk_fpa_to_sbv : Z3_mk_fpa_to_ubv)(z, Z3_mk_fpa_rtz(z), x, width);
  value = Z3_mk_ite(z, Z3_mk_fpa_geq(z, x, limit), highest, value);
  value = Z3_mk_ite(z, too_low, Z3_mk_bvnot(z, highest), value);
  return Z3_mk_ite(z, Z3_mk_fpa_is_nan(z, x), zero, value);
}

// The product is exact in a format with three more exponent bits, so it is rounded only once.
static Z3_ast scale(Encoding *e, Node node) {
  Z3_context z = e->z;
  FloatLayout layout = float_layout(node.width);
  uint32_t wide_bits = layout.exponent_bits + 3;
  int64_t reach = INT64_C(2) << layout.exponent_bits;
  Z3_ast power = encoded_bits(e, node.arg[1]), even = Z3_mk_fpa_rne(z);
  Z3_ast low = number(e, 32, -reach), high = number(e, 32, reach);
  power = Z3_mk_ite(z, Z3_mk_bvslt(z, power, low), low,
                    Z3_mk_ite(z, Z3_mk_bvslt(z, high, power), high, power));
  Z3_ast biased =
      Z3_mk_extract(z, wide_bits - 1, 0, Z3_mk_bvadd(z, power, number(e, 32, 2 * reach - 1)));
  Z3_ast factor = Z3_mk_fpa_fp(z, number(e, 1, 0), biased, number(e, layout.precision - 1, 0));
  Z3_ast wide = Z3_mk_fpa_to_fp_float(z, even, encoded_float(e, node.arg[0]),
                                      Z3_mk_fpa_sort(z, wide_bits, layout.precision));
  return Z3_mk_fpa_to_fp_float(z, even, Z3_mk_fpa_mul(z, even, wide, factor),
                               float_sort(e, node.width));
}

static Z3_ast rounded_float(Encoding *e, Node node) {
  static Z3_ast (*const modes[])(Z3_context) = {[ROUND_EVEN] = Z3_mk_fpa_rne,
                                                [ROUND_AWAY] = Z3_mk_fpa_rna,
                                                [ROUND_UP] = Z3_mk_fpa_rtp,
                                                [ROUND_DOWN] = Z3_mk_fpa_rtn,
                                                [ROUND_ZERO] = Z3_mk_fpa_rtz};
  Z3_context z = e->z;
  Z3_ast even = Z3_mk_fpa_rne(z);
  Z3_sort sort = float_sort(e, node.width);
  if (node.op == T_FROM_UINT)
    return Z3_mk_fpa_to_fp_unsigned(z, even, encoded_bits(e, node.arg[0]), sort);
  if (node.op == T_FROM_SINT)
    return Z3_mk_fpa_to_fp_signed(z, even, Z3_mk_sign_ext(z, 1, encoded_bits(e, node.arg[0])),
                                  sort);
  if (node.op == T_FLDEXP)
    return scale(e, node);
  Z3_ast a = encoded_float(e, node.arg[0]), b = node.arg[1] ? encoded_float(e, node.arg[1]) : NULL;
  switch (node.op) {
  case T_FADD: return Z3_mk_fpa_add(z, even, a, b);
  case T_FMUL: return Z3_mk_fpa_mul(z, even, a, b);
  case T_FDIV: return Z3_mk_fpa_div(z, even, a, b);
  case T_FMA: return Z3_mk_fpa_fma(z, even, a, b, encoded_float(e, node.arg[2]));
  case T_FSQRT: return Z3_mk_fpa_sqrt(z, even, a);
  case T_FROUND: return Z3_mk_fpa_round_to_integral(z, modes[node.aux](z), a);
  default: return Z3_mk_fpa_to_fp_float(z, even, a, sort);
  }
}

static Z3_ast nudge(Encoding *e, Node node) {
  Z3_context z = e->z;
  uint32_t top = node.width - 1;
  Z3_ast x = encoded_float(e, node.arg[0]), bits = encoded_bits(e, node.arg[0]);
  Z3_sort sort = float_sort(e, node.width);
  Z3_ast limit = Z3_mk_zero_ext(z, 2, Z3_mk_fpa_to_ieee_bv(z, Z3_mk_fpa_inf(z, sort, false)));
  Z3_ast zero = number(e, node.width + 2, 0);
  Z3_ast size = Z3_mk_bvadd(z, Z3_mk_zero_ext(z, 3, Z3_mk_extract(z, top - 1, 0, bits)),
                            Z3_mk_sign_ext(z, 2, encoded_bits(e, node.arg[1])));
  size = Z3_mk_ite(z, Z3_mk_bvslt(z, size, zero), zero,
                   Z3_mk_ite(z, Z3_mk_bvslt(z, limit, size), limit, size));
  Z3_ast moved =
      Z3_mk_concat(z, Z3_mk_extract(z, top, top, bits), Z3_mk_extract(z, top - 1, 0, size));
  Z3_ast moves[] = {Z3_mk_fpa_is_normal(z, x), Z3_mk_fpa_is_subnormal(z, x)};
  return Z3_mk_ite(z, Z3_mk_or(z, 2, moves), Z3_mk_fpa_to_fp_bv(z, moved, sort), x);
}

// These keep a NaN's payload, which Z3's floats lack, so they have both forms.
static Forms payload_operation(Encoding *e, Node node) {
  Z3_context z = e->z;
  Z3_ast bits = encoded_bits(e, node.arg[0]), real = encoded_float(e, node.arg[0]);
  Z3_ast sign = Z3_mk_concat(z, number(e, 1, 1), number(e, node.width - 1, 0));
  if (node.op == T_FNEG)
    return (Forms){.bits = Z3_mk_bvxor(z, bits, sign), .real = Z3_mk_fpa_neg(z, real)};
  if (node.op == T_FABS)
    return (Forms){.bits = Z3_mk_bvand(z, bits, Z3_mk_bvnot(z, sign)),
                   .real = Z3_mk_fpa_abs(z, real)};
  Z3_ast nans[] = {Z3_mk_fpa_is_nan(z, real), Z3_mk_fpa_is_nan(z, encoded_float(e, node.arg[1]))};
  return (Forms){.bits = Z3_mk_ite(z, Z3_mk_and(z, 2, nans), encoded_bits(e, node.arg[1]), bits),
                 .real = real};
}

static Forms choose(Encoding *e, Node node) {
  Z3_ast condition = encoded_truth(e, node.arg[0]);
  Term a = node.arg[1], b = node.arg[2];
  if (node.width == 1)
    return (Forms){.truth = Z3_mk_ite(e->z, condition, encoded_truth(e, a), encoded_truth(e, b))};
  Forms forms = {.bits = Z3_mk_ite(e->z, condition, encoded_bits(e, a), encoded_bits(e, b))};
  if (e->forms[a].real || e->forms[b].real)
    forms.real = Z3_mk_ite(e->z, condition, encoded_float(e, a), encoded_float(e, b));
  return forms;
}

// NULL if the operation is not one on formulas.
static Z3_ast formula(Encoding *e, Node node) {
  Z3_context z = e->z;
  Term a = node.arg[0], b = node.arg[1];
  switch (node.op) {
  case T_NOT: return Z3_mk_not(z, encoded_truth(e, a));
  case T_AND: return Z3_mk_and(z, 2, (Z3_ast[]){encoded_truth(e, a), encoded_truth(e, b)});
  case T_OR: return Z3_mk_or(z, 2, (Z3_ast[]){encoded_truth(e, a), encoded_truth(e, b)});
  case T_XOR: return Z3_mk_xor(z, encoded_truth(e, a), encoded_truth(e, b));
  case T_EQ: return Z3_mk_eq(z, encoded_bits(e, a), encoded_bits(e, b));
  case T_ULT: return Z3_mk_bvult(z, encoded_bits(e, a), encoded_bits(e, b));
  case T_SLT: return Z3_mk_bvslt(z, encoded_bits(e, a), encoded_bits(e, b));
  case T_FISNAN: return Z3_mk_fpa_is_nan(z, encoded_float(e, a));
  case T_FEQ: return Z3_mk_fpa_eq(z, encoded_float(e, a), encoded_float(e, b));
  case T_FLT: return Z3_mk_fpa_lt(z, encoded_float(e, a), encoded_float(e, b));
  default: return NULL;
  }
}

static Z3_ast vector(Encoding *e, Term t) {
  static Z3_ast (*const binary[T_COUNT])(Z3_context, Z3_ast, Z3_ast) = {
      [T_AND] = Z3_mk_bvand,   [T_OR] = Z3_mk_bvor,      [T_XOR] = Z3_mk_bvxor,
      [T_ADD] = Z3_mk_bvadd,   [T_SUB] = Z3_mk_bvsub,    [T_MUL] = Z3_mk_bvmul,
      [T_UDIV] = Z3_mk_bvudiv, [T_UREM] = Z3_mk_bvurem,  [T_SDIV] = Z3_mk_bvsdiv,
      [T_SREM] = Z3_mk_bvsrem, [T_SHL] = Z3_mk_bvshl,    [T_LSHR] = Z3_mk_bvlshr,
      [T_ASHR] = Z3_mk_bvashr, [T_CONCAT] = Z3_mk_concat};
  Z3_context z = e->z;
  Node node = term_node(e->g, t);
  Term a = node.arg[0];
  switch (node.op) {
  case T_CONST: return encode_constant(z, e->arena, term_bits(e->g, t));
  case T_LEAF:
    return Z3_mk_const(z, symbol(e, e->g->leaves.items[node.aux].name, 'v', node.aux),
                       Z3_mk_bv_sort(z, node.width));
  case T_APPLY: return apply(e, node);
  case T_NOT: return Z3_mk_bvnot(z, encoded_bits(e, a));
  case T_EXTRACT: return Z3_mk_extract(z, node.aux + node.width - 1, node.aux, encoded_bits(e, a));
  case T_SEXT: return Z3_mk_sign_ext(z, node.width - term_width(e->g, a), encoded_bits(e, a));
  case T_CTPOP:
  case T_CTLZ:
  case T_CTTZ: return count_bits(e, node.op, encoded_bits(e, a), node.width);
  case T_TO_UINT:
  case T_TO_SINT: return to_integer(e, node);
  default: return binary[node.op](z, encoded_bits(e, a), encoded_bits(e, node.arg[1]));
  }
}

static Forms encode(Encoding *e, Term t) {
  Node node = term_node(e->g, t);
  if (node.op == T_ITE)
    return choose(e, node);
  if (node.op == T_FNEG || node.op == T_FABS || node.op == T_FNAN)
    return payload_operation(e, node);
  if (node.op >= T_FADD && node.op <= T_FROM_SINT)
    return (Forms){.real = (node.op == T_FNUDGE ? nudge : rounded_float)(e, node)};
  Z3_ast truth = node.width == 1 ? formula(e, node) : NULL;
  return truth ? (Forms){.truth = truth} : (Forms){.bits = vector(e, t)};
}

Encoding *encoding_new(Arena *arena, Z3_context context, const Graph *g, Term root) {
  Encoding *e = NEW(arena, Encoding, 1);
  *e = (Encoding){arena, context, g, term_cone(g, arena, &root, 1), NEW(arena, Forms, root + 1)};
  EACH (t, e->cone)
    e->forms[*t] = encode(e, *t);
  return e;
}
