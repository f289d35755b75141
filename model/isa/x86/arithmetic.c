// Addition, logic, multiplication and division.
#include "model/isa/x86/x86.h"
#include "model/ops/integer.h"

static CoreOp operation(const Act *a) { return (CoreOp)(a->row->parameter & 0xff); }
static bool is_signed_row(const Act *a) { return a->row->parameter & X86_SIGNED; }

// A form with an immediate alone works on the accumulator.
static Term first_source(Act *a) {
  return x86_argument_count(a) == 1 ? get_field(a, x86_integer(RAX, x86_width(a)))
                                    : x86_read(a, -2, x86_width(a));
}

static void put_result(Act *a, Term result) {
  if (a->row->parameter & X86_DISCARDS)
    return;
  if (x86_argument_count(a) == 1)
    put_field(a, x86_integer(RAX, x86_width(a)), result);
  else
    x86_write(a, 0, result);
}

static void binary(Act *a) {
  Graph *g = a->g;
  CoreOp op = operation(a);
  Term x = first_source(a), y = x86_read(a, -1, x86_width(a)), result = t_binary(g, op, x, y);
  put_result(a, result);
  if (x86_wants_flags(a))
    x86_set_flags(a,
                  op == T_ADD || op == T_SUB ? x86_flags_of_sum(g, op, x, y)
                                             : x86_flags_of_logic(g, result),
                  ALL_FLAGS);
}

// A chain of carries is one wide operation, as in IR.
static X86Flags chained(Graph *g, const X86Flags *low, Term x, Term y, Term *result) {
  Term wide_x = t_concat(g, x, low->x), wide_y = t_concat(g, y, low->y);
  *result =
      t_extract(g, t_binary(g, low->op, wide_x, wide_y), term_width(g, low->x), term_width(g, x));
  return x86_flags_of_sum(g, low->op, wide_x, wide_y);
}

static void with_carry(Act *a) {
  enum { LONGEST_CHAIN = 1024 };
  Graph *g = a->g;
  CoreOp op = operation(a);
  Term x = first_source(a), y = x86_read(a, -1, x86_width(a)), carry = get_unit(a, CF), result;
  const X86Flags *low = x86_carry_source(a);
  X86Flags f = {0};
  if (low && low->x && low->op == op && x != y && term_width(g, low->x) <= LONGEST_CHAIN) {
    f = chained(g, low, x, y, &result);
  } else {
    result = t_binary(g, op, t_binary(g, op, x, y), t_zext(g, carry, x86_width(a)));
    f.c = overflows(g, op, false, x, y, carry);
    f.o = overflows(g, op, true, x, y, carry);
  }
  put_result(a, result);
  X86Flags own = x86_flags_of_result(g, result);
  f.p = own.p;
  f.z = own.z;
  f.s = f.x ? f.s : own.s;
  f.below_or_equal = t_or(g, f.c, f.z);
  f.less_or_equal = 0;
  x86_set_flags(a, f, ALL_FLAGS);
}

static void by_one(Act *a) {
  Term x = x86_read(a, -1, x86_width(a)), one = t_const(a->g, x86_width(a), 1);
  x86_write(a, 0, t_binary(a->g, operation(a), x, one));
  if (x86_wants_flags(a))
    x86_set_flags(a, x86_flags_of_sum(a->g, operation(a), x, one), ALL_FLAGS & ~flag_bit(CF));
}

static void negate(Act *a) {
  Term x = x86_read(a, -1, x86_width(a));
  x86_write(a, 0, t_neg(a->g, x));
  if (x86_wants_flags(a))
    x86_set_flags(a, x86_flags_of_sum(a->g, T_SUB, t_zero(a->g, x86_width(a)), x), ALL_FLAGS);
}

static void invert(Act *a) { x86_write(a, 0, t_not(a->g, x86_read(a, -1, x86_width(a)))); }

static void set_product_flags(Act *a, Term x, Term y) {
  if (!x86_wants_flags(a))
    return;
  Term overflow = overflows(a->g, T_MUL, is_signed_row(a), x, y, 0);
  x86_set_flags(a, (X86Flags){.c = overflow, .o = overflow}, ALL_FLAGS);
}

static void multiply(Act *a) {
  Term x = x86_read(a, -2, x86_width(a)), y = x86_read(a, -1, x86_width(a));
  x86_write(a, 0, t_mul(a->g, x, y));
  set_product_flags(a, x, y);
}

static Term high_product(Act *a, Term x, Term y) {
  Graph *g = a->g;
  uint32_t width = x86_width(a);
  Term whole = t_mul(g, extend(g, is_signed_row(a), x, 2 * width),
                     extend(g, is_signed_row(a), y, 2 * width));
  return t_extract(g, whole, width, width);
}

// The other half of a product or a dividend, beside the accumulator.
static Bitfield high_half(uint32_t width) {
  return width == 8 ? (Bitfield){.unit = RAX, .low = 8, .width = 8} : x86_integer(RDX, width);
}

static void multiply_wide(Act *a) {
  Bitfield low = x86_integer(RAX, x86_width(a));
  Term x = get_field(a, low), y = x86_read(a, 0, low.width);
  put_field(a, low, t_mul(a->g, x, y));
  put_field(a, high_half(low.width), high_product(a, x, y));
  set_product_flags(a, x, y);
}

static void multiply_without_flags(Act *a) {
  Term x = get_field(a, x86_integer(RDX, x86_width(a))), y = x86_read(a, -1, x86_width(a));
  x86_write(a, 1, t_mul(a->g, x, y));
  x86_write(a, 0, high_product(a, x, y));
}

static Term extension_of(Graph *g, bool is_signed, Term x) {
  uint32_t width = term_width(g, x);
  return t_extract(g, extend(g, is_signed, x, 2 * width), width, width);
}

// A dividend that is only extended is divided at its own width, as in IR.
static void divide(Act *a) {
  Graph *g = a->g;
  uint32_t width = x86_width(a);
  bool is_signed = is_signed_row(a);
  Term low = get_field(a, x86_integer(RAX, width)), high = get_field(a, high_half(width));
  Term x = high == extension_of(g, is_signed, low) ? low : t_concat(g, high, low);
  uint32_t size = term_width(g, x);
  Term y = extend(g, is_signed, x86_read(a, 0, width), size);
  Term quotient = t_binary(g, is_signed ? T_SDIV : T_UDIV, x, y);
  Term fits = t_eq(g, quotient, extend(g, is_signed, t_zext(g, quotient, width), size));
  if (is_signed)
    fits = t_and(
        g, fits,
        t_or(g, t_ne(g, x, integer_limit(g, size, true, false)), t_ne(g, y, t_ones(g, size))));
  processor_demand(a->p, t_and(g, t_not(g, t_is_zero(g, y)), fits), "a division that faults");
  put_field(a, x86_integer(RAX, width), quotient);
  put_field(a, high_half(width), t_binary(g, is_signed ? T_SREM : T_UREM, x, y));
  if (x86_wants_flags(a))
    x86_set_flags(a, (X86Flags){0}, ALL_FLAGS);
}

static void widen_accumulator(Act *a) {
  uint32_t width = 16U << chosen(a, 0);
  put_field(a, x86_integer(RAX, width),
            t_sext(a->g, get_field(a, x86_integer(RAX, width / 2)), width));
}

static void spread_sign(Act *a) {
  uint32_t width = 16U << chosen(a, 0);
  put_field(a, high_half(width), extension_of(a->g, true, get_field(a, x86_integer(RAX, width))));
}

#define BINARY WIDTHS "{rr,rm,mr,ri,mi,i}{,8,16,32}" ENCODINGS
#define UNARY WIDTHS "{r,m}" ENCODINGS

static const Row rows[] = {
    {ROW("{ADD}" BINARY, binary, T_ADD)},
    {ROW("{SUB}" BINARY, binary, T_SUB)},
    {ROW("{CMP}" BINARY, binary, T_SUB | X86_DISCARDS)},
    {ROW("{AND}" BINARY, binary, T_AND)},
    {ROW("{TEST}" BINARY, binary, T_AND | X86_DISCARDS)},
    {ROW("{OR}" BINARY, binary, T_OR)},
    {ROW("{XOR}" BINARY, binary, T_XOR)},
    {ROW("{ADC}" BINARY, with_carry, T_ADD)},
    {ROW("{SBB}" BINARY, with_carry, T_SUB)},
    {ROW("{INC}" UNARY, by_one, T_ADD)},
    {ROW("{DEC}" UNARY, by_one, T_SUB)},
    {ROW("{NEG}" UNARY, negate, 0)},
    {ROW("{NOT}" UNARY, invert, 0)},
    {ROW("{IMUL,IMULZU}{16,32,64}r{r,m}{,i,i8,i32}" ENCODINGS, multiply, X86_SIGNED)},
    {ROW("{MUL}" UNARY, multiply_wide, 0)},
    {ROW("{IMUL}" UNARY, multiply_wide, X86_SIGNED)},
    {ROW("{MULX}{32,64}r{r,m}{,_EVEX}", multiply_without_flags, 0)},
    {ROW("{DIV}" UNARY, divide, 0)},
    {ROW("{IDIV}" UNARY, divide, X86_SIGNED)},
    {ROW("{CBW,CWDE,CDQE}", widen_accumulator, 0)},
    {ROW("{CWD,CDQ,CQO}", spread_sign, 0)},
};

const RowFamily x86_arithmetic = {"Intel's manual, volume 2: arithmetic", rows, COUNT_OF(rows)};
