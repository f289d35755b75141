// Floats of 16, 32 and 64 bits, in registers of their own or in the integer ones. Every NaN that an
// operation makes is the canonical one, as in the core. The dynamic rounding mode is to nearest, as
// IR takes it to be, and the exception flags are arbitrary.
#include "model/isa/riscv/riscv.h"
#include "model/ops/floats.h"
#include "model/ops/integer.h"

static Term canonical_nan(Graph *g, uint32_t width) { return f_quiet(g, t_zero(g, width)); }

static Term unboxed(Act *a, uint32_t index, Term otherwise) {
  Bitfield field = field_at(a, index);
  uint32_t above = riscv(a->p)->flen - field.width;
  if (field.unit < F0 || field.unit >= a->p->first_virtual || !above)
    return get_field(a, field);
  Term box = get_field(a, (Bitfield){.unit = field.unit, .low = field.width, .width = above});
  return t_ite(a->g, t_eq(a->g, box, t_ones(a->g, above)), get_field(a, field), otherwise);
}

static uint32_t width_at(Act *a, uint32_t index) {
  uint32_t width = field_at(a, index).width;
  if (float_width_is_known(width))
    return width;
  act_refuse(a, "a register that holds no float");
  return 32;
}

// A narrow float that is not boxed is read as a NaN.
static Term get_float(Act *a, uint32_t index) {
  Term nan = canonical_nan(a->g, width_at(a, index));
  return a->m->failure ? nan : unboxed(a, index, nan);
}

// In an integer register, a narrow float has its sign extended.
static void put_float(Act *a, Term value) {
  Bitfield field = field_at(a, 0);
  if (field.unit < F0 && field.width < xlen(a))
    field.width = xlen(a);
  put_field(a, field, t_sext(a->g, value, field.width));
}

static Rounding rounding(Act *a) {
  static const Rounding modes[] = {ROUND_EVEN, ROUND_ZERO, ROUND_DOWN, ROUND_UP, ROUND_AWAY};
  enum { DYNAMIC = 7 };
  uint32_t last = operand_total(a) - 1;
  return number_at(a, last) == DYNAMIC ? ROUND_EVEN : modes[rv_small(a, last, COUNT_OF(modes) - 1)];
}

static void put_nearest(Act *a, Term value) {
  if (rounding(a) != ROUND_EVEN)
    act_refuse(a, "another rounding mode than to nearest");
  put_float(a, value);
}

static Term negated_if(Act *a, bool negate, Term x) {
  return negate ? t_unary(a->g, T_FNEG, x) : x;
}

static void arithmetic(Act *a) {
  static const CoreOp operations[] = {T_FADD, T_FADD, T_FMUL, T_FDIV};
  Term x = get_float(a, 1), y = negated_if(a, matched(a, 0, "SUB"), get_float(a, 2));
  put_nearest(a, t_binary(a->g, operations[chosen(a, 0)], x, y));
}

static void square_root(Act *a) { put_nearest(a, t_unary(a->g, T_FSQRT, get_float(a, 1))); }

static void fused(Act *a) {
  bool negates = matched(a, 0, "N");
  Term x = negated_if(a, negates, get_float(a, 1)), y = get_float(a, 2);
  Term z = negated_if(a, negates != matched(a, 1, "SUB"), get_float(a, 3));
  put_nearest(a, term_make(a->g, T_FMA, term_width(a->g, x), 0, x, y, z));
}

static void inject_sign(Act *a) {
  Graph *g = a->g;
  Term x = get_float(a, 1), sign = t_sign(g, get_float(a, 2));
  if (chosen(a, 0))
    sign = matched(a, 0, "N") ? t_not(g, sign) : t_xor(g, t_sign(g, x), sign);
  put_float(a, f_with_sign(g, x, sign));
}

static void extreme(Act *a) {
  uint32_t width = width_at(a, 0);
  Term x = get_float(a, 1);
  Term result = generic_result(a, a->row->generic, width, x, get_float(a, 2), 0);
  put_float(a, with_nan(a->g, result, canonical_nan(a->g, width)));
}

static void compare(Act *a) {
  Term x = get_float(a, 1), y = get_float(a, 2);
  Term equal = t_binary(a->g, T_FEQ, x, y), below = t_binary(a->g, T_FLT, x, y);
  put(a, 0, matched(a, 0, "EQ") ? equal : matched(a, 0, "LT") ? below : t_or(a->g, equal, below));
}

// The classes of llvm.is.fpclass, with the NaNs last.
static void classify(Act *a) {
  Term classes = f_classes(a->g, get_float(a, 1));
  put(a, 0, t_concat(a->g, t_extract(a->g, classes, 0, 2), t_extract(a->g, classes, 2, 8)));
}

static Term integral(Act *a, Term x) {
  return term_make(a->g, T_FROUND, term_width(a->g, x), rounding(a), x, 0, 0);
}

static void round_float(Act *a) { put_float(a, integral(a, get_float(a, 1))); }

// Saturates, and takes a NaN as the greatest value.
static void to_integer(Act *a) {
  Graph *g = a->g;
  uint32_t width = matched(a, 0, "W") ? 32 : 64;
  bool is_signed = !matched(a, 1, "U");
  Term x = get_float(a, 1), whole = rounding(a) == ROUND_ZERO ? x : integral(a, x);
  Term result = t_convert(g, is_signed ? T_TO_SINT : T_TO_UINT, whole, width);
  rv_put(a, 0, t_ite(g, f_is_nan(g, x), integer_limit(g, width, is_signed, true), result));
}

// The nearest float is the answer, or its neighbour on the side where the integer lies.
static Term directed(Graph *g, Term nearest, Term integer, bool is_signed, Rounding mode) {
  uint32_t wide = term_width(g, integer) + 3;
  Term negative = t_sign(g, nearest), exact = extend(g, is_signed, integer, wide);
  Term size = t_ite(g, negative, t_neg(g, exact), exact), magnitude = t_unary(g, T_FABS, nearest);
  Term got = t_convert(g, T_TO_UINT, magnitude, wide), outer = t_add_const(g, nearest, 1);
  if (mode == ROUND_AWAY) {
    Term next = t_convert(g, T_TO_UINT, t_add_const(g, magnitude, 1), wide);
    Term tie = t_eq(g, t_sub(g, size, got), t_sub(g, next, size));
    return t_ite(g, t_and(g, t_ult(g, got, size), tie), outer, nearest);
  }
  Term outward = mode == ROUND_ZERO ? t_bool(g, false)
                 : mode == ROUND_UP ? t_not(g, negative)
                                    : negative;
  return t_ite(g, outward, t_ite(g, t_ult(g, got, size), outer, nearest),
               t_ite(g, t_ult(g, size, got), t_add_const(g, nearest, -1), nearest));
}

static void from_integer(Act *a) {
  Graph *g = a->g;
  bool is_signed = !matched(a, 2, "U");
  uint32_t width = width_at(a, 0), from = matched(a, 1, "W") ? 32 : 64;
  Term x = t_zext(g, get(a, 1), from);
  Term nearest = t_convert(g, is_signed ? T_FROM_SINT : T_FROM_UINT, x, width);
  bool as_nearest = rounding(a) == ROUND_EVEN || from < float_fraction_bits(width);
  put_float(a, as_nearest ? nearest : directed(g, nearest, x, is_signed, rounding(a)));
}

static void change_format(Act *a) {
  Term result = t_convert(a->g, T_FCONVERT, get_float(a, 1), width_at(a, 0));
  (width_at(a, 0) > width_at(a, 1) ? put_float : put_nearest)(a, result);
}

enum { BFLOAT_NAN = 0x7fc0 };

static void from_bfloat(Act *a) {
  Term wide = t_concat(a->g, unboxed(a, 1, t_const(a->g, 16, BFLOAT_NAN)), t_zero(a->g, 16));
  put_float(a, with_nan(a->g, wide, canonical_nan(a->g, 32)));
}

static void to_bfloat(Act *a) {
  Graph *g = a->g;
  Term x = f_number(g, get_float(a, 1));
  Term bias = t_add_const(g, t_zext(g, t_extract(g, x, 16, 1), 32), 0x7fff);
  Term rounded = t_extract(g, t_add(g, x, bias), 16, 16);
  put_nearest(a, t_ite(g, f_is_nan(g, x), t_const(g, 16, BFLOAT_NAN), rounded));
}

// These move bits, and look at no box.
static void move_out(Act *a) { rv_put(a, 0, get(a, 1)); }
static void move_in(Act *a) { put(a, 0, get(a, 1)); }
static void move_high_half(Act *a) { put(a, 0, t_extract(a->g, get(a, 1), 32, 32)); }

static void move_halves(Act *a) {
  Term low = get(a, 1);
  put(a, 0, t_concat(a->g, get(a, 2), low));
}

static void load_constant(Act *a) {
  static const double values[] = {
      -1,     0,   0x1p-16, 0x1p-15, 0x1p-8, 0x1p-7, 0.0625, 0.125, 0.25,           0.3125, 0.375,
      0.4375, 0.5, 0.625,   0.75,    0.875,  1,      1.25,   1.5,   1.75,           2,      2.5,
      3,      4,   8,       16,      128,    256,    32768,  65536, __builtin_inf()};
  enum { LEAST_NORMAL = 1, NOT_A_NUMBER = 31 };
  uint32_t width = width_at(a, 0), index = rv_small(a, 1, NOT_A_NUMBER);
  put_float(a, index == NOT_A_NUMBER   ? canonical_nan(a->g, width)
               : index == LEAST_NORMAL ? t_mask(a->g, width, float_fraction_bits(width), 1)
                                       : f_const(a->g, width, values[index]));
}

// rd, the register's number, and what changes it
static void status_register(Act *a) {
  enum { FFLAGS = 1, FRM = 2 };
  int64_t number = number_at(a, 1);
  bool only_reads = !matched(a, 0, "W") && term_is_zero(a->g, rv_source(a, 2));
  if (number == FFLAGS)
    put(a, 0, machine_choice(a->m, 5));
  else if (number == FRM && only_reads)
    put(a, 0, t_zero(a->g, 3));
  else
    act_refuse(a, arena_printf(a->g->arena, "the control register %#x", (unsigned)number));
}

#define FORMAT "{H,S,D}{,_INX,_IN32X}"

static const Row rows[] = {
    {ROW("F{ADD,SUB,MUL,DIV}_" FORMAT, arithmetic, 0)},
    {ROW("FSQRT_" FORMAT, square_root, 0)},
    {ROW("F{,N}M{ADD,SUB}_" FORMAT, fused, 0)},
    {ROW("FSGNJ{,N,X}_" FORMAT, inject_sign, 0)},
    {ROW("FMIN_" FORMAT, extreme, 0), .generic = "G_FMINIMUMNUM"},
    {ROW("FMAX_" FORMAT, extreme, 0), .generic = "G_FMAXIMUMNUM"},
    {ROW("FMINM_{H,S,D}", extreme, 0), .generic = "G_FMINIMUM"},
    {ROW("FMAXM_{H,S,D}", extreme, 0), .generic = "G_FMAXIMUM"},
    {ROW("F{EQ,LT,LE}{,Q}_" FORMAT, compare, 0)},
    {ROW("FCLASS_" FORMAT, classify, 0)},
    {ROW("FROUND{,NX}_{H,S,D}", round_float, 0)},
    {ROW("FCVT_{W,L}{,U}_" FORMAT, to_integer, 0)},
    {ROW("FCVT_{H,S,D}_{W,L}{,U}{,_INX,_IN32X}", from_integer, 0)},
    {ROW("FCVT_{H,S,D}_" FORMAT, change_format, 0)},
    {ROW("FCVT_S_BF16", from_bfloat, 0)},
    {ROW("FCVT_BF16_S", to_bfloat, 0)},
    {ROW("FMV_X_{H,W,D}", move_out, 0)},
    {ROW("FMV_{H,W,D}_X", move_in, 0)},
    {ROW("FMVH_X_D", move_high_half, 0)},
    {ROW("FMVP_D_X", move_halves, 0)},
    {ROW("FLI_{H,S,D}", load_constant, 0)},
    {ROW("CSRR{W,S,C}{,I}", status_register, 0)},
};

const RowFamily riscv_float = {"RISC-V unprivileged ISA: F, D, Zfh, Zfa, Zfinx, Zfbfmin", rows,
                               COUNT_OF(rows)};
