// The few instructions that llc selects from the extensions of Ventana, MIPS, Andes and CORE-V.
#include "model/isa/riscv/riscv.h"

// rd, then the value if the condition is not zero, the condition, and the value otherwise
static void select_value(Act *a) {
  Term first = get(a, 1), is_zero = t_is_zero(a->g, get(a, 2));
  put(a, 0, t_ite(a->g, is_zero, get(a, 3), first));
}

static void pair(Act *a) {
  uint32_t size = SIZE_W + chosen(a, 1);
  Term first = t_add_const(a->g, get(a, 2), number_at(a, 3));
  for (uint32_t i = 0; i < 2; i++)
    (matched(a, 0, "L") ? rv_load : rv_store)(a, i, t_add_const(a->g, first, i << size), size);
}

static void branch_on_bit(Act *a) {
  Term bit = t_extract(a->g, get(a, 0), rv_small(a, 1, xlen(a) - 1), 1);
  jump_if(a, matched(a, 0, "S") ? bit : t_not(a->g, bit), rv_destination(a, 2));
}

static void effective_address(Act *a) {
  Term index = matched(a, 1, "_ZE") ? t_zext(a->g, get(a, 1), 32) : get(a, 1);
  put(a, 0, rv_scaled(a, get(a, 2), index, chosen(a, 0)));
}

// Extracts bits `first` down to `second`. With `first` 0 or below `second`, it puts the lowest bits
// of the source at `second` down to `first`.
static void bit_field(Act *a) {
  Graph *g = a->g;
  uint32_t first = rv_small(a, 2, xlen(a) - 1), second = rv_small(a, 3, xlen(a) - 1);
  uint32_t low = first ? first : second;
  Term bits = first && first >= second
                  ? t_extract(g, get(a, 1), second, first - second + 1)
                  : t_concat(g, t_zext(g, get(a, 1), second - low + 1), low ? t_zero(g, low) : 0);
  put(a, 0, extend(g, matched(a, 0, "S"), bits, xlen(a)));
}

static void at_most(Act *a) {
  Term x = get(a, 1);
  put(a, 0, rv_relation(a->g, matched(a, 0, "U") ? NOT_BELOW : NOT_LESS, get(a, 2), x));
}

static void accumulate(Act *a) {
  Term sum = get(a, 1), x = get(a, 2);
  put(a, 0, t_binary(a->g, matched(a, 0, "AC") ? T_ADD : T_SUB, sum, t_mul(a->g, x, get(a, 3))));
}

static void access_then_step(Act *a) {
  bool loads = matched(a, 0, "L");
  Term base = get(a, 2), moved = t_add(a->g, base, rv_source(a, 3));
  if (loads && field_at(a, 0).unit == field_at(a, 1).unit)
    act_refuse(a, "one register for the base and the result");
  (loads ? rv_load : rv_store)(a, !loads, base, chosen(a, 1));
  put(a, loads, moved);
}

static const Row rows[] = {
    {ROW("VT_MASKC{,N}", rv_zero_if, 0)},
    {ROW("MIPS_CCMOV", select_value, 0)},
    {ROW("MIPS_{L,S}{W,D}P", pair, 0)},
    {ROW("MIPS_PREF", rv_nothing, 0)},
    {ROW("NDS_BB{C,S}", branch_on_bit, 0), .transfer = JUMPS},
    {ROW("NDS_{B}{EQ,NE}C", rv_branch, 0), .transfer = JUMPS},
    {ROW("NDS_LEA_{B,H,W,D}{,_ZE}", effective_address, 0)},
    {ROW("NDS_BFO{S,Z}", bit_field, 0)},
    {ROW("CV_{B}{EQ,NE}IMM", rv_branch, 0), .transfer = JUMPS},
    {ROW("CV_ABS", rv_generic, 0), .generic = "G_ABS"},
    {ROW("CV_MIN", rv_generic, 0), .generic = "G_SMIN"},
    {ROW("CV_MAX", rv_generic, 0), .generic = "G_SMAX"},
    {ROW("CV_MINU", rv_generic, 0), .generic = "G_UMIN"},
    {ROW("CV_MAXU", rv_generic, 0), .generic = "G_UMAX"},
    {ROW("CV_FF1", rv_generic, 0), .generic = "G_CTTZ"},
    {ROW("CV_CNT", rv_generic, 0), .generic = "G_CTPOP"},
    {ROW("CV_ROR", rv_generic, 0), .generic = "G_ROTR"},
    {ROW("CV_EXTBS", rv_extend, -8)},
    {ROW("CV_EXTHS", rv_extend, -16)},
    {ROW("CV_EXTBZ", rv_extend, 8)},
    {ROW("CV_EXTHZ", rv_extend, 16)},
    {ROW("CV_SLE{,U}", at_most, 0)},
    {ROW("CV_M{AC,SU}", accumulate, 0)},
    {ROW("CV_{L}{B,H,W,D,BU,HU}_rr", rv_load_offset, 0)},
    {ROW("CV_{S}{B,H,W}_rr", rv_store_offset, 0)},
    {ROW("CV_{L,S}{B,H,W,D,BU,HU}_r{i,r}_inc", access_then_step, 0)},
};

const RowFamily riscv_vendors = {"the manuals of Ventana, MIPS, Andes and CORE-V", rows,
                                 COUNT_OF(rows)};
