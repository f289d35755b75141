// Arithmetic, logic, shifts and bit fields on general registers.
#include "model/isa/aarch64/aarch64.h"

// The operand after the register has the kind of shift above six bits of amount.
static Term shifted_register(Act *a, uint32_t index) {
  static const CoreOp shifts[] = {T_SHL, T_LSHR, T_ASHR};
  Graph *g = a->g;
  Term x = get(a, index);
  if (operand_total(a) <= index + 1)
    return x;
  uint32_t code = (uint32_t)number_at(a, index + 1), kind = code >> 6, amount = code & 63;
  uint32_t width = term_width(g, x);
  if (kind > COUNT_OF(shifts) || amount >= width) {
    act_refuse(a, "this shift");
    return x;
  }
  if (kind == COUNT_OF(shifts))
    return t_extract(g, t_concat(g, x, x), amount, width);
  return t_binary(g, shifts[kind], x, t_const(g, width, amount));
}

// Here it has a bit for the sign, two for the size and three for a left shift.
static Term extended_register(Act *a, uint32_t index, uint32_t width) {
  Graph *g = a->g;
  uint32_t code = (uint32_t)number_at(a, index + 1);
  Term x = t_zext(g, get(a, index), 8U << (code >> 3 & 3));
  return t_binary(g, T_SHL, extend(g, code & 32, x, width), t_const(g, width, code & 7));
}

static void add_or_subtract(Act *a) {
  Graph *g = a->g;
  CoreOp op = (CoreOp)a->row->parameter;
  uint32_t width = width_at(a, 0);
  Term x = get(a, 1), y;
  if (is_symbolic(a, 2)) {
    if (op != T_ADD || matched(a, 0, "S") || width != 64)
      act_refuse(a, "a symbol");
    else
      put(a, 0, a64_add_relocated(a, x, 2, 0));
    return;
  }
  if (matched(a, 2, "i"))
    y = t_const(g, width, (uint64_t)number_at(a, 2) << (number_at(a, 3) & 63));
  else if (matched(a, 2, "x") || matched(a, 2, "x64"))
    y = extended_register(a, 2, width);
  else
    y = shifted_register(a, 2);
  put(a, 0, t_binary(g, op, x, y));
  if (matched(a, 0, "S"))
    arm_set_flags(a, arm_flags_of_sum(g, op, x, y));
}

// A run of ones, rotated within an element, which is repeated. The code is N:immr:imms.
static Term bit_mask(Act *a, uint32_t index, uint32_t width) {
  uint32_t code = (uint32_t)number_at(a, index), sizes = (code >> 6 & 64) | (~code & 63);
  uint32_t size = 1U << (31 - __builtin_clz(sizes | 1));
  uint32_t ones = (code & (size - 1)) + 1, rotation = code >> 6 & (size - 1);
  if (size > width || ones == size)
    act_refuse(a, "a reserved immediate");
  uint64_t mask = 0;
  for (uint32_t bit = 0; bit < width; bit++)
    mask |= (uint64_t)((bit + rotation) % size < ones) << bit;
  return t_const(a->g, width, mask);
}

static void logic(Act *a) {
  Graph *g = a->g;
  Term y = is_register(a, 2) ? shifted_register(a, 2) : bit_mask(a, 2, width_at(a, 0));
  bool inverts = chosen(a, 0) == 1;
  Term result = t_binary(g, (CoreOp)a->row->parameter, get(a, 1), inverts ? t_not(g, y) : y);
  put(a, 0, result);
  if (matched(a, 1, "S"))
    arm_set_flags(a, a64_flags_of_logic(g, result));
}

static void shift_by_register(Act *a) {
  uint32_t width = width_at(a, 0);
  Term amount = t_zext(a->g, t_zext(a->g, get(a, 2), width == 64 ? 6 : 5), width);
  put(a, 0, t_binary(a->g, (CoreOp)a->row->parameter, get(a, 1), amount));
}

static void move_field(Act *a) {
  Graph *g = a->g;
  bool inserts = a->instruction->opcode[0] == 'B';
  uint32_t width = width_at(a, 0), source = inserts ? 2 : 1;
  uint32_t rotation = (uint32_t)number_at(a, source + 1), top = (uint32_t)number_at(a, source + 2);
  if (rotation >= width || top >= width) {
    act_refuse(a, "a field outside the register");
    return;
  }
  uint32_t from = top >= rotation ? rotation : 0, to = top >= rotation ? 0 : width - rotation;
  Term field = t_extract(g, get(a, source), from, top + 1 - from);
  if (inserts)
    put(a, 0, with_bits(g, get(a, 1), to, field));
  else
    put(a, 0, extend(g, a64_is_signed(a), t_concat(g, field, to ? t_zero(g, to) : 0), width));
}

static void extract_from_pair(Act *a) {
  Term pair = t_concat(a->g, get(a, 1), get(a, 2));
  put(a, 0, t_extract(a->g, pair, (uint32_t)number_at(a, 3), width_at(a, 0)));
}

static void divide(Act *a) {
  put(a, 0, arm_quotient(a->g, a64_is_signed(a), get(a, 1), get(a, 2)));
}

static void multiply_add(Act *a) {
  Graph *g = a->g;
  uint32_t width = width_at(a, 0);
  Term x = extend(g, a64_is_signed(a), get(a, 1), width);
  Term y = extend(g, a64_is_signed(a), get(a, 2), width);
  put(a, 0, t_binary(g, chosen(a, 1) ? T_SUB : T_ADD, get(a, 3), arm_product(g, x, y)));
}

// Where a system turns the check on, a carry into the top byte spoils the pointer.
static void move_pointer(Act *a) {
  Graph *g = a->g;
  bool multiplies = matched(a, 0, "M");
  Term offset = multiplies ? t_mul(g, get(a, 1), get(a, 2))
                           : t_binary(g, T_SHL, get(a, 2), t_signed(g, 64, number_at(a, 3)));
  machine_assume(a->m, "checked pointer arithmetic is turned off");
  put(a, 0, t_binary(g, chosen(a, 1) ? T_SUB : T_ADD, get(a, multiplies ? 3 : 1), offset));
}

static void apply_generic(Act *a) {
  uint32_t width = width_at(a, 0);
  Term y = 0;
  if (operand_total(a) > 2)
    y = is_register(a, 2) ? get(a, 2) : t_signed(a->g, width, number_at(a, 2));
  put(a, 0, generic_result(a, a64_generic(a), width, get(a, 1), y, 0));
}

// The parameter is the width within which bytes are reversed.
static void reverse_bytes(Act *a) {
  Term x = get(a, 1), result = 0;
  for (uint32_t i = 0; i < width_at(a, 0) / 8; i++)
    result = t_concat(a->g, lane_of(a->g, x, i ^ (uint32_t)(a->row->parameter / 8 - 1), 8), result);
  put(a, 0, result);
}

static const Row rows[] = {
    {ROW("ADD{S,}{W,X}r{i,r,s,x,x64}", add_or_subtract, T_ADD)},
    {ROW("SUB{S,}{W,X}r{i,r,s,x,x64}", add_or_subtract, T_SUB)},
    {ROW("{AND,BIC}{S,}{W,X}r{i,r,s}", logic, T_AND)},
    {ROW("{ORR,ORN}{W,X}r{i,r,s}", logic, T_OR)},
    {ROW("{EOR,EON}{W,X}r{i,r,s}", logic, T_XOR)},
    {ROW("LSLV{W,X}r", shift_by_register, T_SHL)},
    {ROW("LSRV{W,X}r", shift_by_register, T_LSHR)},
    {ROW("ASRV{W,X}r", shift_by_register, T_ASHR)},
    {ROW("RORV{W,X}r", apply_generic, 0), .generic = "G_ROTR"},
    {ROW("{S,U,}BFM{W,X}ri", move_field, 0)},
    {ROW("EXTR{W,X}rri", extract_from_pair, 0)},
    {ROW("{S,U}DIV{W,X}r", divide, 0)},
    {ROW("{S,U,}M{ADD,SUB}{W,X,L}rrr", multiply_add, 0)},
    {ROW("{M,}{ADD,SUB}PT{_shift,}", move_pointer, 0)},
    {ROW("{S,U}MULHrr", apply_generic, 0), .generic = "G_?MULH"},
    {ROW("{S,U}MAX{W,X}r{r,i}", apply_generic, 0), .generic = "G_?MAX"},
    {ROW("{S,U}MIN{W,X}r{r,i}", apply_generic, 0), .generic = "G_?MIN"},
    {ROW("ABS{W,X}r", apply_generic, 0), .generic = "G_ABS"},
    {ROW("CLZ{W,X}r", apply_generic, 0), .generic = "G_CTLZ"},
    {ROW("CLS{W,X}r", apply_generic, 0), .generic = "G_CTLS"},
    {ROW("CTZ{W,X}r", apply_generic, 0), .generic = "G_CTTZ"},
    {ROW("CNT{W,X}r", apply_generic, 0), .generic = "G_CTPOP"},
    {ROW("RBIT{W,X}r", apply_generic, 0), .generic = "G_BITREVERSE"},
    {ROW("REV16{W,X}r", reverse_bytes, 16)},
    {ROW("REV{W,32X}r", reverse_bytes, 32)},
    {ROW("REVXr", reverse_bytes, 64)},
    {ROW("CRC32Brr", apply_generic, 0), .generic = "llvm.aarch64.crc32b"},
    {ROW("CRC32Hrr", apply_generic, 0), .generic = "llvm.aarch64.crc32h"},
    {ROW("CRC32Wrr", apply_generic, 0), .generic = "llvm.aarch64.crc32w"},
    {ROW("CRC32Xrr", apply_generic, 0), .generic = "llvm.aarch64.crc32x"},
    {ROW("CRC32CBrr", apply_generic, 0), .generic = "llvm.aarch64.crc32cb"},
    {ROW("CRC32CHrr", apply_generic, 0), .generic = "llvm.aarch64.crc32ch"},
    {ROW("CRC32CWrr", apply_generic, 0), .generic = "llvm.aarch64.crc32cw"},
    {ROW("CRC32CXrr", apply_generic, 0), .generic = "llvm.aarch64.crc32cx"},
};

const RowFamily a64_integer_rows = {"Arm Architecture Reference Manual, C6.2", rows,
                                    COUNT_OF(rows)};
