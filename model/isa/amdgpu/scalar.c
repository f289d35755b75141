// The scalar ALU. Its float instructions share the rows of the vector ones.
#include "model/isa/amdgpu/amdgpu.h"
#include "model/ops/integer.h"

static Term in(Act *a, uint32_t index) { return integer_in(a, index, type_width(a)); }

static Term is_nonzero(Act *a, Term x) {
  if (term_width(a->g, x) == chip(a)->wave && lanes_is_mask(a->m, x))
    return lanes_any(a->m, x);
  return t_not(a->g, t_is_zero(a->g, x));
}

static void result_and_test(Act *a, Term value) {
  result(a, value);
  set_scc(a, is_nonzero(a, value));
}

// The 16-bit constant of the forms with a k.
static Term short_constant(Act *a, bool is_signed) {
  return extend(a->g, is_signed, integer_in(a, 1, 16), 32);
}

static void move(Act *a) {
  Term value = is_named(a, "k_") ? short_constant(a, true) : bits_in(a, 1, type_width(a));
  if (a->row->parameter)
    value = t_ite(a->g, get_unit(a, SCC), value, bits_in(a, 0, type_width(a)));
  result(a, value);
}

static void choose(Act *a) {
  uint32_t width = type_width(a);
  result(a, t_ite(a->g, get_unit(a, SCC), bits_in(a, 1, width), bits_in(a, 2, width)));
}

static void add(Act *a) {
  CoreOp op = chosen(a, 0) ? T_SUB : T_ADD;
  bool is_short = is_named(a, "k_");
  Term x = in(a, !is_short), y = is_short ? short_constant(a, true) : in(a, 2);
  Term carry = a->row->parameter ? get_unit(a, SCC) : 0;
  result(a, with_carry(a, op, x, y, &carry));
  set_scc(a, type_is_signed(a) ? overflows(a->g, op, true, x, y, 0) : carry);
}

static void arithmetic(Act *a) {
  bool is_short = is_named(a, "k_");
  Term x = in(a, !is_short), y = is_short ? short_constant(a, true) : in(a, 2);
  result(a, computed(a, a->row->generic, type_width(a), x, y, 0));
}

static void extreme(Act *a) {
  static const char *const opcodes[] = {"G_SMIN", "G_UMIN", "G_SMAX", "G_UMAX"};
  Term x = in(a, 1), y = in(a, 2), below = less(a->g, type_is_signed(a), x, y);
  result(a, computed(a, opcodes[2 * chosen(a, 0) + chosen(a, 1)], 32, x, y, 0));
  // The manuals differ on equal operands of the maximum.
  set_scc(a, chosen(a, 0)
                 ? t_ite(a->g, t_eq(a->g, x, y), machine_choice(a->m, 1), t_not(a->g, below))
                 : below);
}

#define LOGIC "{and,or,xor,nand,nor,xnor,andn2,orn2,and_not1,or_not1,andn1,orn1,and_not0,or_not0}"

static Term combined(Act *a, Term x, Term y) {
  static const CoreOp basic[] = {T_AND, T_OR, T_XOR};
  Graph *g = a->g;
  uint32_t kind = chosen(a, 0);
  if (kind < 6) {
    Term value = t_binary(g, basic[kind % 3], x, y);
    return kind < 3 ? value : t_not(g, value);
  }
  return t_binary(g, basic[kind % 2], kind < 10 ? x : t_not(g, x), kind < 10 ? t_not(g, y) : y);
}

static void logic(Act *a) {
  uint32_t width = type_width(a);
  result_and_test(a, combined(a, bits_in(a, 1, width), bits_in(a, 2, width)));
}

static void change_exec(Act *a) {
  Bitfield exec = registers_at(EXEC, type_width(a) / 32);
  Term old = get_field(a, exec), next = combined(a, bits_in(a, 1, exec.width), old);
  result(a, matched(a, 1, "save") ? old : next);
  write_register(a, exec, next);
  set_scc(a, is_nonzero(a, next));
}

static void invert(Act *a) { result_and_test(a, t_not(a->g, bits_in(a, 1, type_width(a)))); }

static Term bit_number(Act *a, uint32_t index, uint32_t width) {
  return t_zext(a->g, t_zext(a->g, integer_in(a, index, 32), width == 64 ? 6 : 5), width);
}

static void shift(Act *a) {
  static const CoreOp shifts[] = {T_SHL, T_LSHR, T_ASHR};
  Term x = in(a, 1), amount = bit_number(a, 2, type_width(a));
  result_and_test(a, shifted(a, shifts[chosen(a, 0)], x, amount));
}

static void shift_and_add(Act *a) {
  Graph *g = a->g;
  Term high = t_concat(g, in(a, 1), t_zero(g, chosen(a, 0) + 1));
  Term sum = t_add(g, t_zext(g, high, 40), t_zext(g, in(a, 2), 40));
  result(a, t_zext(g, sum, 32));
  set_scc(a, t_not(g, t_is_zero(g, t_extract(g, sum, 32, 8))));
}

static Term low_ones(Graph *g, Term count) {
  return t_not(g, t_binary(g, T_SHL, t_ones(g, term_width(g, count)), count));
}

static void field_mask(Act *a) {
  uint32_t width = type_width(a);
  result(a,
         t_binary(a->g, T_SHL, low_ones(a->g, bit_number(a, 1, width)), bit_number(a, 2, width)));
}

static void extract_field(Act *a) {
  Graph *g = a->g;
  uint32_t width = type_width(a);
  CoreOp right = type_is_signed(a) ? T_ASHR : T_LSHR;
  Term count = t_zext(g, t_extract(g, integer_in(a, 2, 32), 16, 7), width);
  Term gap = t_ite(g, t_below(g, count, width), t_sub(g, t_const(g, width, width), count),
                   t_zero(g, width));
  Term low = t_binary(g, right, in(a, 1), bit_number(a, 2, width));
  result_and_test(a, t_binary(g, right, t_binary(g, T_SHL, low, gap), gap));
}

static void magnitude(Act *a) {
  Term x = word_count(a) > 2 ? t_sub(a->g, in(a, 1), in(a, 2)) : in(a, 1);
  result_and_test(a, t_ite(a->g, t_sign(a->g, x), t_neg(a->g, x), x));
}

static void count_bits(Act *a) {
  Term x = in(a, 1);
  result_and_test(a, t_zext(a->g, t_unary(a->g, T_CTPOP, chosen(a, 0) ? x : t_not(a->g, x)), 32));
}

static void find_bit(Act *a) {
  Term x = in(a, 1);
  result(a, computed(a, a->row->generic, 32, a->row->parameter ? t_not(a->g, x) : x, 0, 0));
}

// GFX12 gives 48 bits of the program counter, which the code then extends.
static void sign_extend(Act *a) {
  Graph *g = a->g;
  Term x = t_zext(g, integer_in(a, 1, 32), type_width(a)), pc = chip(a)->last_pc;
  bool is_pc = pc && !term_is_const(g, x) && x == t_extract(g, pc, 32, 16);
  result(a, is_pc ? t_extract(g, pc, 32, 32) : t_sext(g, x, 32));
}

static void set_bit(Act *a) {
  Graph *g = a->g;
  uint32_t width = type_width(a);
  Term bit = t_binary(g, T_SHL, t_const(g, width, 1), bit_number(a, 1, width));
  result(a, chosen(a, 0) ? t_or(g, in(a, 0), bit) : t_and(g, in(a, 0), t_not(g, bit)));
}

static void test_bit(Act *a) {
  Graph *g = a->g;
  Term bit = t_zext(g, t_binary(g, T_LSHR, in(a, 0), bit_number(a, 1, type_width(a))), 1);
  set_scc(a, chosen(a, 0) ? bit : t_not(g, bit));
}

static void pack(Act *a) {
  Term low = t_extract(a->g, integer_in(a, 1, 32), 16 * chosen(a, 0), 16);
  result(a, t_concat(a->g, t_extract(a->g, integer_in(a, 2, 32), 16 * chosen(a, 1), 16), low));
}

static void compare(Act *a) {
  Graph *g = a->g;
  uint32_t width = type_width(a), relation = chosen(a, 1);
  Term x = bits_in(a, 0, width);
  Term y = chosen(a, 0) ? short_constant(a, type_is_signed(a)) : bits_in(a, 1, width);
  Term holds = relation < 2   ? term_is_zero(g, y) ? t_not(g, is_nonzero(a, x)) : t_eq(g, x, y)
                 : relation < 4 ? less(g, type_is_signed(a), x, y)
                              : less(g, type_is_signed(a), y, x);
  if (relation >= 2 || !term_is_zero(g, y))
    lanes_count_on(a->m, holds);
  set_scc(a, relation % 2 ? t_not(g, holds) : holds);
}

static void unary(Act *a) {
  result(a, computed(a, a->row->generic, register_at(a, 0).width, in(a, 1), 0, 0));
}

// Which other lanes of a mask's quads there are is left open.
static void whole_quads(Act *a) {
  Term x = bits_in(a, 1, type_width(a));
  result_and_test(a, lanes_is_mask(a->m, x)
                         ? with_helpers(a, x)
                         : computed(a, "llvm.amdgcn.s.wqm", type_width(a), x, 0, 0));
}

static void quad_mask(Act *a) {
  result_and_test(a, computed(a, "llvm.amdgcn.s.quadmask", type_width(a), in(a, 1), 0, 0));
}

static const Row rows[] = {
    {ROW("s_mov{_b32,_b64,k_i32}", move, false)},
    {ROW("s_cmov{_b32,_b64,k_i32}", move, true)},
    {ROW("s_cselect_b{32,64}", choose, 0)},
    {ROW("s_{add,sub}{,k}{,_co}_{u,i}32", add, false)},
    {ROW("s_{addc,subb}_u32", add, true)},
    {ROW("s_{add,sub}_co_ci_u32", add, true)},
    {ROW("s_add_nc_u64", arithmetic, 0), .generic = "G_ADD"},
    {ROW("s_sub_nc_u64", arithmetic, 0), .generic = "G_SUB"},
    {ROW("s_mul{_i32,k_i32,_u64}", arithmetic, 0), .generic = "G_MUL"},
    {ROW("s_mul_hi_u32", arithmetic, 0), .generic = "G_UMULH"},
    {ROW("s_mul_hi_i32", arithmetic, 0), .generic = "G_SMULH"},
    {ROW("s_{min,max}_{i,u}32", extreme, 0)},
    {ROW("s_" LOGIC "_b{32,64}", logic, 0)},
    {ROW("s_" LOGIC "_{save,wr}exec_b{32,64}", change_exec, 0)},
    {ROW("s_not_b{32,64}", invert, 0)},
    {ROW("s_{lshl_b,lshr_b,ashr_i}{32,64}", shift, 0)},
    {ROW("s_lshl{1,2,3,4}_add_u32", shift_and_add, 0)},
    {ROW("s_bfm_b{32,64}", field_mask, 0)},
    {ROW("s_bfe_{u,i}{32,64}", extract_field, 0)},
    {ROW("s_abs{,diff}_i32", magnitude, 0)},
    {ROW("s_bcnt{0,1}_i32_b{32,64}", count_bits, 0)},
    {ROW("s_{ff1,ctz}_i32_b{32,64}", find_bit, false), .generic = "G_AMDGPU_FFBL_B32"},
    {ROW("s_ff0_i32_b{32,64}", find_bit, true), .generic = "G_AMDGPU_FFBL_B32"},
    {ROW("s_{flbit_i32_b,clz_i32_u}{32,64}", find_bit, false), .generic = "G_AMDGPU_FFBH_U32"},
    {ROW("s_{flbit,cls}_i32{,_i64}", find_bit, false), .generic = "llvm.amdgcn.sffbh"},
    {ROW("s_sext_i32_i{8,16}", sign_extend, 0)},
    {ROW("s_bitset{0,1}_b{32,64}", set_bit, 0)},
    {ROW("s_bitcmp{0,1}_b{32,64}", test_bit, 0)},
    {ROW("s_pack_{l,h}{l,h}_b32_b16", pack, 0)},
    {ROW("s_cmp{,k}_{eq,lg,lt,ge,gt,le}_{i32,u32,u64}", compare, 0)},
    {ROW("s_brev_b{32,64}", unary, 0), .generic = "G_BITREVERSE"},
    {ROW("s_bitreplicate_b64_b32", unary, 0), .generic = "llvm.amdgcn.s.bitreplicate"},
    {ROW("s_wqm_b{32,64}", whole_quads, 0)},
    {ROW("s_quadmask_b{32,64}", quad_mask, 0)},
};

const RowFamily amdgpu_scalar = {
    "AMD's RDNA3 and Vega instruction sets: SOP2, SOPK, SOP1 and SOPC instructions", rows,
    COUNT_OF(rows)};
