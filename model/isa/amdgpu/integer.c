// The integer instructions of the vector ALU.
#include "model/isa/amdgpu/amdgpu.h"
#include "model/ops/amdgpu_values.h"

static Term in(Act *a, uint32_t index) { return integer_in(a, index, type_width(a)); }

static void move(Act *a) {
  bool writes = chip(a)->index_mode == INDEXES_RESULT;
  if (chip(a)->index_mode && is_vector(word_at(a, !writes)->field))
    move_indexed(a, writes, t_zext(a->g, get_unit(a, M0), 8));
  else
    result(a, bits_in(a, 1, type_width(a)));
}

static void move_pair(Act *a) {
  issue_of(a)->half = 0;
  Term low = bits_in(a, 1, 32), high = bits_in(a, 2, 32);
  issue_of(a)->half = -1;
  modifier(a, "op_sel_hi");
  result(a, t_concat(a->g, high, low));
}

static void swap(Act *a) {
  Bitfield x = register_at(a, 0), y = register_at(a, 1);
  write_register(a, x, read_register(a, y));
  write_register(a, y, read_register(a, x));
}

// A dual instruction does not name its mask.
static void choose(Act *a) {
  Term flag = word_count(a) > 3 ? flag_in(a, 3) : flag_of(a, get_unit(a, VCC));
  result(a, t_ite(a->g, flag, in(a, 2), in(a, 1)));
}

// The same names have a carry on some generations and none on others, which the operands show.
static void add(Act *a) {
  static const char *const saturating[] = {"G_UADDSAT", "G_SADDSAT", "G_USUBSAT", "G_SSUBSAT"};
  bool subtracts = chosen(a, 0), carries = word_count(a) > 3, reversed = is_named(a, "rev");
  uint32_t first = issue_of(a)->first_source = 1 + carries;
  CoreOp op = subtracts ? T_SUB : T_ADD;
  Term x = in(a, first + reversed), y = in(a, first + !reversed);
  Term carry = word_count(a) > 4 ? flag_in(a, 4) : 0;
  Term value = carries ? with_carry(a, op, x, y, &carry) : t_binary(a->g, op, x, y);
  if (word_count(a) <= 4 && chip(a)->generation >= 8 && modifier(a, "clamp"))
    value = computed(a, saturating[2 * subtracts + type_is_signed(a)], type_width(a), x, y, 0);
  result(a, value);
  if (carries && !register_at(a, 1).is_zero)
    write_register(a, register_at(a, 1), ballot(a, carry));
}

// With three sources, the third is combined with the result of the first two.
static void generic(Act *a) {
  Term value =
      computed(a, a->row->generic, type_width(a), in(a, 1), word_count(a) > 2 ? in(a, 2) : 0, 0);
  result(a, word_count(a) > 3 ? computed(a, a->row->generic, type_width(a), value, in(a, 3), 0)
                              : value);
}

static void invert(Act *a) {
  result(a, t_not(a->g, word_count(a) > 2 ? t_xor(a->g, in(a, 1), in(a, 2)) : in(a, 1)));
}

static Term extreme_of(Act *a, bool greatest, Term x, Term y) {
  static const char *const opcodes[] = {"G_UMIN", "G_SMIN", "G_UMAX", "G_SMAX"};
  return computed(a, opcodes[2 * greatest + type_is_signed(a)], type_width(a), x, y, 0);
}

static void extreme(Act *a) {
  Term value = extreme_of(a, chosen(a, 0), in(a, 1), in(a, 2));
  bool second = is_named(a, "3_") ? chosen(a, 0) : is_named(a, "minmax");
  result(a, word_count(a) > 3 ? extreme_of(a, second, value, in(a, 3)) : value);
}

static void middle(Act *a) {
  result(a, computed(a, type_is_signed(a) ? "G_AMDGPU_SMED3" : "G_AMDGPU_UMED3", type_width(a),
                     in(a, 1), in(a, 2), in(a, 3)));
}

Term shifted(Act *a, CoreOp op, Term x, Term amount) {
  bool unscales = op == T_LSHR && is_callable(a->p) && !chip(a)->flat_scratch &&
                  amount == t_const(a->g, 32, (uint32_t)__builtin_ctz(chip(a)->wave));
  return unscales ? stack_unscaled(a->p, x) : t_binary(a->g, op, x, amount);
}

static Term amount_in(Act *a, uint32_t index, uint32_t width) {
  Term amount = integer_in(a, index, width == 16 ? 16 : 32);
  return t_zext(a->g, t_zext(a->g, amount, (uint32_t)__builtin_ctz(width)), width);
}

static void shift(Act *a) {
  static const CoreOp shifts[] = {T_SHL, T_LSHR, T_ASHR};
  uint32_t reversed = chosen(a, 1);
  result(a, shifted(a, shifts[chosen(a, 0)], in(a, 1 + reversed),
                    amount_in(a, 2 - reversed, type_width(a))));
}

static void two_steps(Act *a) {
  static const CoreOp steps[][2] = {
      {T_SHL, T_ADD}, {T_ADD, T_SHL}, {T_SHL, T_OR}, {T_AND, T_OR}, {T_XOR, T_ADD}};
  Term value = in(a, 1);
  for (uint32_t i = 0; i < 2; i++) {
    CoreOp op = steps[chosen(a, 0)][i];
    value = t_binary(a->g, op, value, op == T_SHL ? amount_in(a, 2 + i, 32) : in(a, 2 + i));
  }
  result(a, value);
}

// The hardware shifts by up to 4.
static void shift_and_add_long(Act *a) {
  Graph *g = a->g;
  Term amount = t_zext(g, t_zext(g, integer_in(a, 2, 32), 3), 64);
  Term sum = t_add(g, t_binary(g, T_SHL, in(a, 1), amount), in(a, 3));
  result(a, t_ite(g, t_below(g, amount, 5), sum, machine_choice(a->m, 64)));
}

static Term factor(Act *a, uint32_t index, uint32_t width) {
  uint32_t bits = type_width(a);
  Term x = t_zext(a->g, integer_in(a, index, bits == 24 ? 32 : bits), bits);
  return extend(a->g, type_is_signed(a), x, width);
}

static void multiply_short(Act *a) {
  uint32_t width = chosen(a, 0) ? 64 : 32;
  result(a, t_extract(a->g, t_mul(a->g, factor(a, 1, width), factor(a, 2, width)), width - 32, 32));
}

// The parameter is the width of the addend and the result.
static void multiply_add(Act *a) {
  uint32_t width = (uint32_t)a->row->parameter;
  issue_of(a)->first_source = width == 64 ? 2 : 1;
  if (width < 64) {
    Term product = t_mul(a->g, factor(a, 1, width), factor(a, 2, width));
    result(a, t_add(a->g, product, integer_in(a, 3, width)));
    return;
  }
  Value out[] = {{.type = scalar_type(64)}, {.type = scalar_type(1)}};
  compute_all(a, type_is_signed(a) ? "G_AMDGPU_MAD_I64_I32" : "G_AMDGPU_MAD_U64_U32", out, 2,
              (Term[]){in(a, 2), in(a, 3), integer_in(a, 4, 64)}, 3, 0);
  result(a, out[0].at[0].bits);
  if (!register_at(a, 1).is_zero)
    write_register(a, register_at(a, 1), ballot(a, out[1].at[0].bits));
}

// An instruction that has an intrinsic of the same operands.
static void intrinsic(Act *a) {
  Term x[3] = {0};
  for (uint32_t i = 1; i < word_count(a) && i <= COUNT_OF(x); i++)
    x[i - 1] = integer_in(a, i, 32);
  result(a, computed(a, a->row->generic, 32, x[0], x[1], x[2]));
}

static void add_difference(Act *a) {
  result(a, t_add(a->g, computed(a, "G_ABDU", 32, in(a, 1), in(a, 2), 0), in(a, 3)));
}

static void insert_field(Act *a) {
  Graph *g = a->g;
  result(a, t_or(g, t_and(g, in(a, 1), in(a, 2)), t_and(g, t_not(g, in(a, 1)), in(a, 3))));
}

static void field_mask(Act *a) {
  Graph *g = a->g;
  Term ones = t_add_const(g, t_binary(g, T_SHL, t_const(g, 32, 1), amount_in(a, 1, 32)), -1);
  result(a, t_binary(g, T_SHL, ones, amount_in(a, 2, 32)));
}

static void align_bits(Act *a) {
  Graph *g = a->g;
  Term amount = integer_in(a, 3, word_at(a, 3)->field.width == 16 ? 16 : 32);
  amount = chosen(a, 0) ? t_concat(g, t_zext(g, amount, 2), t_zero(g, 3)) : amount;
  result(a, computed(a, "G_FSHR", 32, in(a, 1), in(a, 2), t_zext(g, amount, 32)));
}

static void count_bits(Act *a) {
  result(a, t_add(a->g, t_unary(a->g, T_CTPOP, in(a, 1)), in(a, 2)));
}

static void truth_table(Act *a) {
  Value out = {.type = scalar_type(type_width(a))};
  Term table = t_const(a->g, 8, (uint8_t)modifier_number(a, "bitop3"));
  compute_all(a, "llvm.amdgcn.bitop3", &out, 1, (Term[]){in(a, 1), in(a, 2), in(a, 3), table}, 4,
              8);
  result(a, out.at[0].bits);
}

// The elements of the sources may be signed each on their own, which `neg_lo` then says.
static void dot_product(Act *a) {
  Graph *g = a->g;
  uint32_t count = matched_number(a, 0);
  bool is_mixed = is_named(a, "_iu"), is_signed = is_named(a, "_i32");
  Term x[2];
  bool signs[2];
  for (uint32_t i = 0; i < 2; i++) {
    signs[i] = is_mixed ? modifier_bit(a, "neg_lo", i, false) : is_signed;
    x[i] = integer_in(a, 1 + i, 32);
    if (count == 2)
      x[i] = t_concat(g, t_extract(g, x[i], modifier_bit(a, "op_sel_hi", i, true) ? 16 : 0, 16),
                      t_extract(g, x[i], modifier_bit(a, "op_sel", i, false) ? 16 : 0, 16));
  }
  result(
      a,
      dot_product_of(
          g,
          (Dot){count, {x[0], x[1]}, {signs[0], signs[1]}, is_signed, modifier(a, "clamp") != NULL},
          integer_in(a, word_count(a) > 3 ? 3 : 0, 32)));
}

#define GENERIC(pattern, opcode)                                                                   \
  { ROW(pattern, generic, 0), .generic = (opcode) }
#define INTRINSIC(pattern, name)                                                                   \
  { ROW(pattern, intrinsic, 0), .generic = "llvm.amdgcn." name }

static const Row rows[] = {
    {ROW("v_mov_b{16,32,64}", move, 0)},
    {ROW("v_accvgpr_{read,write,mov}_b32", move, 0)},
    {ROW("v_pk_mov_b32", move_pair, 0)},
    {ROW("v_swap_b{16,32}", swap, 0)},
    {ROW("v_cndmask_b{16,32}", choose, 0)},
    {ROW("v_{add,sub}{,c,b}{,rev}{,_co,_co_ci,_nc}_{u,i}{16,32}", add, 0)},
    GENERIC("v_add3_u32", "G_ADD"),
    GENERIC("v_and_b{16,32}", "G_AND"),
    GENERIC("v_or{,3}_b{16,32}", "G_OR"),
    GENERIC("v_xor{,3}_b{16,32}", "G_XOR"),
    GENERIC("v_mul_lo_{u16,u32,i32}", "G_MUL"),
    GENERIC("v_mul_hi_u32", "G_UMULH"),
    GENERIC("v_mul_hi_i32", "G_SMULH"),
    GENERIC("v_bfrev_b32", "G_BITREVERSE"),
    GENERIC("v_{ffbh_u32,clz_i32_u32}", "G_AMDGPU_FFBH_U32"),
    GENERIC("v_{ffbl_b32,ctz_i32_b32}", "G_AMDGPU_FFBL_B32"),
    GENERIC("v_{ffbh,cls}_i32", "llvm.amdgcn.sffbh"),
    {ROW("v_{not,xnor}_b{16,32}", invert, 0)},
    {ROW("v_{min,max}{,3,max,min}_{u,i}{16,32}", extreme, 0)},
    {ROW("v_med3_{u,i}{16,32}", middle, 0)},
    {ROW("v_{lshl,lshr,ashr}{,rev}_{b,i}{16,32,64}", shift, 0)},
    {ROW("v_{lshl_add_u,add_lshl_u,lshl_or_b,and_or_b,xad_u}32", two_steps, 0)},
    {ROW("v_lshl_add_u64", shift_and_add_long, 0)},
    {ROW("v_mul{,_hi}_{u32_u,i32_i}24", multiply_short, 0)},
    {ROW("v_mad{,_legacy}_{u,i}16", multiply_add, 16)},
    {ROW("v_mad_{u32_u,i32_i}{16,24}", multiply_add, 32)},
    {ROW("v_mad{,_co}_{u64_u,i64_i}32", multiply_add, 64)},
    INTRINSIC("v_bfe_u32", "ubfe"),
    INTRINSIC("v_bfe_i32", "sbfe"),
    INTRINSIC("v_perm_b32", "perm"),
    INTRINSIC("v_lerp_u8", "lerp"),
    INTRINSIC("v_sad_u8", "sad.u8"),
    INTRINSIC("v_sad_u16", "sad.u16"),
    {ROW("v_sad_u32", add_difference, 0)},
    {ROW("v_bfi_b32", insert_field, 0)},
    {ROW("v_bfm_b32", field_mask, 0)},
    {ROW("v_align{bit,byte}_b32", align_bits, 0)},
    {ROW("v_bcnt_u32_b32", count_bits, 0)},
    {ROW("v_bitop3_b{16,32}", truth_table, 0)},
    {ROW("v_dot{2,4,8}{,c}_{u32_u,i32_i,i32_iu}{16,8,4}", dot_product, 0)},
};

const RowFamily amdgpu_integer = {
    "AMD's RDNA3, CDNA3 and Vega instruction sets: VOP2, VOP1, VOP3 and VOP3P instructions", rows,
    COUNT_OF(rows)};
