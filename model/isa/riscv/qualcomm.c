// Qualcomm's Xqci extensions for RV32.
#include "model/isa/riscv/riscv.h"

// rd, rd, x, y, value
static void move_if(Act *a) {
  Term x = get(a, 2), holds = rv_relation(a->g, chosen(a, 1), x, rv_source(a, 3));
  Term value = rv_source(a, 4);
  put(a, 0, t_ite(a->g, holds, value, get(a, 1)));
}

static void move_if_zero(Act *a) {
  Term old = get(a, 1);
  put(a, 0, t_ite(a->g, t_is_zero(a->g, old), get(a, 2), old));
}

// rd, rd, what rd is compared with, and the two choices
static void select_value(Act *a) {
  Term x = get(a, 1), holds = rv_relation(a->g, chosen(a, 1), x, rv_source(a, 2));
  Term first = rv_source(a, 3);
  put(a, 0, t_ite(a->g, holds, first, rv_source(a, 4)));
}

static Term indexed(Act *a) {
  Term base = get(a, 1);
  return rv_scaled(a, base, get(a, 2), rv_small(a, 3, 7));
}

static void load_indexed(Act *a) { rv_load(a, 0, indexed(a), chosen(a, 0)); }
static void store_indexed(Act *a) { rv_store(a, 0, indexed(a), chosen(a, 0)); }

// The register, the base, a count of words and an offset.
static void several_words(Act *a) {
  Term first = t_add_const(a->g, get(a, 1), number_at(a, 3));
  uint32_t unit = field_at(a, 0).unit, count = rv_small(a, 2, 31);
  uint32_t step = !matched(a, 0, "SET");
  if (step && (!unit || unit + count > 32)) {
    act_refuse(a, "registers outside x1 to x31");
    return;
  }
  for (uint32_t i = 0; i < count; i++) {
    Term address = t_add_const(a->g, first, INT64_C(4) * i);
    if (matched(a, 0, "L"))
      put_unit(a, unit + i, load(a, address, 4));
    else
      store(a, address, step ? get_unit(a, unit + i) : get(a, 0));
  }
}

static void shift_saturating(Act *a) {
  Term x = get(a, 1), amount = t_zext(a->g, t_zext(a->g, get(a, 2), 5), 32);
  put(a, 0, generic_result(a, matched(a, 0, "U") ? "G_USHLSAT" : "G_SSHLSAT", 32, x, amount, 0));
}

static void multiply_and_add(Act *a) {
  Term sum = get(a, 1), x = get(a, 2);
  put(a, 0, t_add(a->g, sum, t_mul(a->g, x, rv_source(a, 3))));
}

static void shift_and_add(Act *a) {
  Term x = get(a, 1);
  put(a, 0, rv_scaled(a, get(a, 2), x, rv_small(a, 3, 31)));
}

// Operand `index` is a width and the next the lowest bit. The field must lie within `limit` bits.
static Bitfield field_from(Act *a, uint32_t index, uint32_t limit) {
  Bitfield field = {.width = rv_small(a, index, 32), .low = rv_small(a, index + 1, 31)};
  if (field.width && field.low + field.width <= limit)
    return field;
  act_refuse(a, "a field that runs past its register");
  return (Bitfield){.width = 1};
}

static void insert_bits(Act *a) {
  Bitfield field = field_from(a, 3, 32);
  Term old = get(a, 1);
  put(a, 0, with_bits(a->g, old, field.low, t_zext(a->g, rv_source(a, 2), field.width)));
}

static void extract_bits(Act *a) {
  Bitfield source = field_at(a, 1);
  if (matched(a, 0, "D") && (source.is_zero || source.unit == 31))
    act_refuse(a, "a pair that starts at x0 or x31");
  source.width *= 1 + chosen(a, 0);
  Bitfield field = field_from(a, 2, source.width);
  Term bits = t_extract(a->g, get_field(a, source), field.low, field.width);
  put(a, 0, extend(a->g, !matched(a, 1, "U"), bits, 32));
}

static void keep_low_bits(Act *a) {
  put(a, 0, t_and(a->g, get(a, 1), t_mask(a->g, 32, 0, rv_small(a, 2, 32))));
}

static void count_ones(Act *a) {
  put(a, 0, t_unary(a->g, matched(a, 0, "L") ? T_CTLZ : T_CTTZ, t_not(a->g, get(a, 1))));
}

static const Row rows[] = {
    {ROW("QC_{MV,LI}{EQ,NE,LT,GE,LTU,GEU}{,I}", move_if, 0)},
    {ROW("QC_C_MVEQZ", move_if_zero, 0)},
    {ROW("QC_SELECT{,I,II}{EQ,NE}{,I}", select_value, 0)},
    {ROW("QC_{B,E_B}{EQ,NE,LT,GE,LTU,GEU}I", rv_branch, 0), .transfer = JUMPS},
    {ROW("QC_E_J", rv_jump, 0), .transfer = JUMPS | LEAVES},
    {ROW("QC_E_JAL", rv_call, 0), .transfer = CALLS},
    {ROW("QC_{,E_}LI", rv_move, 0)},
    {ROW("QC_E_ADD{,A}I", rv_arithmetic, T_ADD)},
    {ROW("QC_E_AND{,A}I", rv_arithmetic, T_AND)},
    {ROW("QC_E_OR{,A}I", rv_arithmetic, T_OR)},
    {ROW("QC_E_XOR{,A}I", rv_arithmetic, T_XOR)},
    {ROW("QC_{E_}L{B,H,W,D,BU,HU}", rv_load_offset, 0)},
    {ROW("QC_{E_}S{B,H,W}", rv_store_offset, 0)},
    {ROW("QC_LR{B,H,W,D,BU,HU}", load_indexed, 0)},
    {ROW("QC_SR{B,H,W}", store_indexed, 0)},
    {ROW("QC_{L,S,SET}WMI", several_words, 0)},
    {ROW("QC_ADDSAT", rv_generic, 0), .generic = "G_SADDSAT"},
    {ROW("QC_ADDUSAT", rv_generic, 0), .generic = "G_UADDSAT"},
    {ROW("QC_SUBSAT", rv_generic, 0), .generic = "G_SSUBSAT"},
    {ROW("QC_SUBUSAT", rv_generic, 0), .generic = "G_USUBSAT"},
    {ROW("QC_SHL{,U}SAT", shift_saturating, 0)},
    {ROW("QC_{,C_}MULIADD", multiply_and_add, 0)},
    {ROW("QC_SHLADD", shift_and_add, 0)},
    {ROW("QC_INSB{,I}", insert_bits, 0)},
    {ROW("QC_EXT{,D}{,U}", extract_bits, 0)},
    {ROW("QC_C_EXTU", keep_low_bits, 0)},
    {ROW("QC_C_B{SET,EXT}I", rv_single_bit, 0)},
    {ROW("QC_C{L,T}O", count_ones, 0)},
    {ROW("QC_BREV32", rv_generic, 0), .generic = "G_BITREVERSE"},
};

const RowFamily riscv_qualcomm = {"Qualcomm's Xqci specification", rows, COUNT_OF(rows)};
