// Arithmetic, logic, shifts and bit fields on the core registers.
#include "model/ops/integer.h"
#include "model/isa/thumb/thumb.h"

// As LLVM numbers them.
typedef enum { ASR = 1, LSL, LSR, ROR, RRX } ShiftKind;

// An operand, with the carry that shifting it gives.
typedef struct {
  Term value, carry;
} Shifted;

static Shifted unshifted(Act *a, Term x) { return (Shifted){x, arm_flags(a).c}; }

static Shifted shifted(Act *a, Term x, ShiftKind kind, Term amount) {
  Graph *g = a->g;
  Term carry = arm_flags(a).c, last = t_add_const(g, amount, -1), value, out;
  if (kind == RRX)
    return (Shifted){t_extract(g, t_concat(g, carry, x), 1, 32), t_zext(g, x, 1)};
  if (kind == ROR) {
    value = operation_on_terms(a->m, "G_ROTR", x, amount);
    out = t_sign(g, value);
  } else {
    CoreOp op = kind == ASR ? T_ASHR : kind == LSR ? T_LSHR : T_SHL;
    value = t_binary(g, op, x, amount);
    out = t_extract(g, t_binary(g, op, x, last), kind == LSL ? 31 : 0, 1);
  }
  return (Shifted){value, t_ite(g, t_is_zero(g, amount), carry, out)};
}

static Shifted shifted_by_number(Act *a, Term x, ShiftKind kind, int64_t amount) {
  return shifted(
      a, x, kind,
      t_const(a->g, 32, !amount && (kind == ASR || kind == LSR) ? 32 : (uint64_t)amount));
}

// A constant that is not one byte, repeated, is a rotated one.
static bool is_rotated(uint32_t n) {
  return n > 0xff && n != (n & 0xff) * 0x10001 && n != (n & 0xff00) * 0x10001 &&
         n != (n & 0xff) * 0x1010101;
}

// The opcode ends in `s` if a shift follows the register.
static Shifted flexible(Act *a, uint32_t index) {
  const char *opcode = a->instruction->opcode;
  Term x = thumb_value(a, index);
  if (!is_register(a, index) && is_rotated((uint32_t)number_at(a, index)))
    return (Shifted){x, t_sign(a->g, x)};
  if (opcode[strlen(opcode) - 1] != 's')
    return unshifted(a, x);
  int64_t code = number_at(a, index + 1);
  return shifted_by_number(a, x, (ShiftKind)(code & 7), code >> 3);
}

static void set_logic_flags(Act *a, Term result, Term carry) {
  Graph *g = a->g;
  Term sign_and_zero = t_concat(g, t_sign(g, result), t_is_zero(g, result));
  arm_set_flags(
      a, arm_flags_of_bits(g, t_concat(g, sign_and_zero, t_concat(g, carry, arm_flags(a).v))));
}

static void put_logic(Act *a, Term result, Term carry) {
  if (thumb_sets_flags(a))
    set_logic_flags(a, result, carry);
  put(a, 0, result);
}

static void logic(Act *a) {
  uint32_t first = thumb_first_source(a);
  Shifted y = flexible(a, first + 1);
  put_logic(a,
            t_binary(a->g, (CoreOp)a->row->parameter, get(a, first),
                     chosen(a, 1) ? t_not(a->g, y.value) : y.value),
            y.carry);
}

static void test_bits(Act *a) {
  Shifted y = flexible(a, 1);
  set_logic_flags(a, t_binary(a->g, (CoreOp)a->row->parameter, get(a, 0), y.value), y.carry);
}

static void move(Act *a) {
  Shifted x = flexible(a, thumb_first_source(a));
  put_logic(a, a->row->parameter ? t_not(a->g, x.value) : x.value, x.carry);
}

static void move_and_test(Act *a) {
  set_logic_flags(a, get(a, 1), arm_flags(a).c);
  put(a, 0, get(a, 1));
}

static Term half_at(Act *a, uint32_t index) {
  if (is_symbolic(a, index) && !*relocation_at(a, index))
    act_refuse(a, "a whole symbol");
  return t_zext(a->g, (is_symbolic(a, index) ? thumb_symbol : thumb_value)(a, index), 16);
}

static void move_low_half(Act *a) { put(a, 0, half_at(a, 1)); }
static void move_high_half(Act *a) { put(a, 0, with_bits(a->g, get(a, 1), 16, half_at(a, 2))); }
static void address_of_label(Act *a) { put(a, 0, thumb_symbol(a, 1)); }

static void shift(Act *a) {
  static const ShiftKind kinds[] = {ASR, LSL, LSR, ROR};
  uint32_t first = thumb_first_source(a);
  ShiftKind kind = kinds[chosen(a, 1)];
  Shifted x =
      is_register(a, first + 1)
          ? shifted(a, get(a, first), kind, t_zext(a->g, t_zext(a->g, get(a, first + 1), 8), 32))
          : shifted_by_number(a, get(a, first), kind, number_at(a, first + 1));
  put_logic(a, x.value, x.carry);
}

static void rotate_through_carry(Act *a) {
  Shifted x = shifted_by_number(a, get(a, 1), RRX, 1);
  put_logic(a, x.value, x.carry);
}

static void put_sum(Act *a, CoreOp op, Term x, Term y) {
  if (thumb_sets_flags(a))
    arm_set_flags(a, arm_flags_of_sum(a->g, op, x, y));
  put(a, 0, t_binary(a->g, op, x, y));
}

static void add_or_subtract(Act *a) {
  uint32_t first = thumb_first_source(a);
  put_sum(a, matched(a, 1, "ADD") ? T_ADD : T_SUB, thumb_value(a, first),
          flexible(a, first + 1).value);
}

static void move_stack_words(Act *a) {
  put_sum(a, (CoreOp)a->row->parameter, get(a, 1), t_signed(a->g, 32, 4 * number_at(a, 2)));
}

static void subtract_from(Act *a) { put_sum(a, T_SUB, flexible(a, 2).value, get(a, 1)); }
static void negate(Act *a) { put_sum(a, T_SUB, t_zero(a->g, 32), get(a, 2)); }

static void with_carry(Act *a) {
  uint32_t first = thumb_first_source(a);
  put(a, 0,
      arm_with_carry(a, chosen(a, 1) ? T_SUB : T_ADD, get(a, first), flexible(a, first + 1).value,
                     thumb_sets_flags(a)));
}

static void compare(Act *a) {
  arm_set_flags(a,
                arm_flags_of_sum(a->g, (CoreOp)a->row->parameter, get(a, 0), flexible(a, 1).value));
}

static void multiply_and_test(Act *a) {
  put_logic(a, arm_product(a->g, get(a, 2), get(a, 3)), arm_flags(a).c);
}

// The operand after the register is a rotation in bytes. Each half is extended alone if the opcode
// ends in 16.
static void extend_and_add(Act *a) {
  Graph *g = a->g;
  bool adds = matched(a, 2, "A");
  uint32_t width = matched(a, 3, "B16") ? 16 : 32, bits = matched(a, 3, "H") ? 16 : 8;
  uint32_t rotation = matched(a, 0, "2") ? 8 * (uint32_t)number_at(a, 2 + adds) : 0;
  Term x = get(a, 1 + adds), result = 0;
  for (uint32_t low = 0; low < 32; low += width) {
    Term part =
        extend(g, matched(a, 1, "S"), t_extract(g, t_concat(g, x, x), rotation + low, bits), width);
    result = t_concat(g, adds ? t_add(g, t_extract(g, get(a, 1), low, width), part) : part, result);
  }
  put(a, 0, result);
}

static void extract_field(Act *a) {
  uint32_t low = (uint32_t)number_at(a, 2), width = (uint32_t)number_at(a, 3) + 1;
  if (low + width > 32)
    act_refuse(a, "a field outside the register");
  else
    put(a, 0, extend(a->g, matched(a, 0, "S"), t_extract(a->g, get(a, 1), low, width), 32));
}

// The last operand has the bits that are kept.
static void insert_field(Act *a) {
  bool clears = matched(a, 0, "C");
  uint32_t mask = ~(uint32_t)number_at(a, 3 - clears), width = (uint32_t)__builtin_popcount(mask);
  put(a, 0,
      with_bits(a->g, get(a, 1), (uint32_t)__builtin_ctz(mask),
                clears ? t_zero(a->g, width) : t_zext(a->g, get(a, 2), width)));
}

static void pack_halves(Act *a) {
  Graph *g = a->g;
  bool top = matched(a, 0, "TB");
  Term x = get(a, 1), y = shifted_by_number(a, get(a, 2), top ? ASR : LSL, number_at(a, 3)).value;
  put(a, 0, t_concat(g, lane_of(g, top ? x : y, 1, 16), lane_of(g, top ? y : x, 0, 16)));
}

// The last operand has a bit for a shift to the right, above the amount.
static void saturate_to(Act *a) {
  bool is_signed = matched(a, 0, "S");
  uint32_t width = (uint32_t)number_at(a, 1) + is_signed;
  Term x =
      shifted_by_number(a, get(a, 2), number_at(a, 3) & 32 ? ASR : LSL, number_at(a, 3) & 31).value;
  put(a, 0,
      width ? extend(a->g, is_signed, saturate(a->g, t_sext(a->g, x, 33), width, is_signed), 32)
            : t_zero(a->g, 32));
}

static void apply_generic(Act *a) {
  put(a, 0, generic_result(a, a->row->generic, 32, get(a, 1), 0, 0));
}

static void reverse_halves(Act *a) {
  Term x = get(a, 1), result = 0;
  for (uint32_t i = 0; i < (matched(a, 1, "SH") ? 2 : 4); i++)
    result = t_concat(a->g, lane_of(a->g, x, i ^ 1, 8), result);
  put(a, 0, t_sext(a->g, result, 32));
}

static const Row rows[] = {
    {ROW("t{2,}{AND,BIC}{ri,rr,rs,}", logic, T_AND)},
    {ROW("t{2,}{ORR,ORN}{ri,rr,rs,}", logic, T_OR)},
    {ROW("t{2,}{EOR}{ri,rr,rs,}", logic, T_XOR)},
    {ROW("t{2,}TST{ri,rr,rs,}", test_bits, T_AND)},
    {ROW("t2TEQ{ri,rr,rs}", test_bits, T_XOR)},
    {ROW("t{2,}MOV{i,i8,r}", move, false)},
    {ROW("t{2,}MVN{i,r,s,}", move, true)},
    {ROW("tMOVSr", move_and_test, 0)},
    {ROW("t2MOVi16", move_low_half, 0)},
    {ROW("t2MOVTi16", move_high_half, 0)},
    {ROW("t{2,}ADR", address_of_label, 0)},
    {ROW("t{2,}{ASR,LSL,LSR,ROR}{ri,rr,}", shift, 0)},
    {ROW("t2RRX", rotate_through_carry, 0)},
    {ROW("t{2,}{ADD,SUB}{ri,rr,rs,ri12,spImm,spImm12,i3,i8,hirr,rSP,spr}", add_or_subtract, 0)},
    {ROW("tADD{rSPi,spi}", move_stack_words, T_ADD)},
    {ROW("tSUBspi", move_stack_words, T_SUB)},
    {ROW("t2RSB{ri,rr,rs}", subtract_from, 0)},
    {ROW("tRSB", negate, 0)},
    {ROW("t{2,}{ADC,SBC}{ri,rr,rs,}", with_carry, 0)},
    {ROW("t{2,}CMP{ri,rr,rs,r,i8,hir}", compare, T_SUB)},
    {ROW("t{2,}CMN{ri,zrr,zrs,z}", compare, T_ADD)},
    {ROW("t2CS{EL,INC,INV,NEG}", arm_select, 0)},
    {ROW("tMUL", multiply_and_test, 0)},
    {ROW("t{2,}{S,U}XT{A,}{B,H,B16}", extend_and_add, 0)},
    {ROW("t2{S,U}BFX", extract_field, 0)},
    {ROW("t2BF{I,C}", insert_field, 0)},
    {ROW("t2PKH{BT,TB}", pack_halves, 0)},
    {ROW("t2{S,U}SAT", saturate_to, 0)},
    {ROW("t2CLZ", apply_generic, 0), .generic = "G_CTLZ"},
    {ROW("t2RBIT", apply_generic, 0), .generic = "G_BITREVERSE"},
    {ROW("t{2,}REV", apply_generic, 0), .generic = "G_BSWAP"},
    {ROW("t{2,}REV{16,SH}", reverse_halves, 0)},
};

const RowFamily thumb_integer_rows = {"Armv8-M Architecture Reference Manual, C2.4: integers", rows,
                                      COUNT_OF(rows)};
