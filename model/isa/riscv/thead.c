// T-Head's scalar extensions.
#include "model/isa/riscv/riscv.h"

// The index is unsigned and 32 bits wide if part 1 is "U".
static Term indexed(Act *a) {
  Term base = get(a, 1), index = get(a, 2);
  return rv_scaled(a, base, matched(a, 1, "U") ? t_zext(a->g, index, 32) : index,
                   rv_small(a, 3, 3));
}

static void add_shifted(Act *a) { put(a, 0, indexed(a)); }
static void load_indexed(Act *a) { rv_load(a, 0, indexed(a), chosen(a, 2)); }
static void store_indexed(Act *a) { rv_store(a, 0, indexed(a), chosen(a, 2)); }

// The base moves after the access, or before it.
static void stepping(Act *a) {
  bool loads = matched(a, 0, "L");
  Term base = get(a, 2), moved = rv_scaled(a, base, rv_source(a, 3), rv_small(a, 4, 3));
  (loads ? rv_load : rv_store)(a, !loads, matched(a, 2, "B") ? moved : base, chosen(a, 1));
  put(a, loads, moved);
}

static void pair(Act *a) {
  uint32_t size = matched(a, 1, "D") ? SIZE_D : matched(a, 1, "W") ? SIZE_W : SIZE_WU;
  int64_t bytes = size == SIZE_D ? 8 : 4;
  Term first = t_add_const(a->g, get(a, 2), 2 * bytes * rv_small(a, 3, 3));
  for (uint32_t i = 0; i < 2; i++)
    (matched(a, 0, "L") ? rv_load : rv_store)(a, i, t_add_const(a->g, first, bytes * i), size);
}

static void extract_bits(Act *a) {
  uint32_t high = rv_small(a, 2, xlen(a) - 1), low = rv_small(a, 3, high);
  Term bits = t_extract(a->g, get(a, 1), low, high - low + 1);
  put(a, 0, extend(a->g, !matched(a, 0, "U"), bits, xlen(a)));
}

static void first_zero(Act *a) { put(a, 0, t_unary(a->g, T_CTLZ, t_not(a->g, get(a, 1)))); }
static void test_bit(Act *a) {
  put(a, 0, t_extract(a->g, get(a, 1), rv_small(a, 2, xlen(a) - 1), 1));
}

static void zero_bytes(Act *a) {
  put(a, 0, t_not(a->g, generic_result(a, "llvm.riscv.orc.b", xlen(a), get(a, 1), 0, 0)));
}

static void move_if(Act *a) {
  Term holds = rv_relation(a->g, chosen(a, 0), get(a, 3), t_zero(a->g, xlen(a)));
  Term value = get(a, 2);
  put(a, 0, t_ite(a->g, holds, value, get(a, 1)));
}

static void accumulate(Act *a) {
  Graph *g = a->g;
  uint32_t width = chosen(a, 1) ? 32 : xlen(a), factor = matched(a, 1, "H") ? 16 : width;
  Term sum = t_zext(g, get(a, 1), width), x = t_sext(g, t_zext(g, get(a, 2), factor), width);
  Term product = t_mul(g, x, t_sext(g, t_zext(g, get(a, 3), factor), width));
  rv_put(a, 0, t_binary(g, matched(a, 0, "A") ? T_ADD : T_SUB, sum, product));
}

static const Row rows[] = {
    {ROW("TH_ADDSL", add_shifted, 0)},
    {ROW("TH_{,F}L{,U}R{B,H,W,D,BU,HU,WU}", load_indexed, 0)},
    {ROW("TH_{,F}S{,U}R{B,H,W,D}", store_indexed, 0)},
    {ROW("TH_{L,S}{B,H,W,D,BU,HU,WU}I{A,B}", stepping, 0)},
    {ROW("TH_{L,S}{W,WU,D}D", pair, 0)},
    {ROW("TH_EXT{,U}", extract_bits, 0)},
    {ROW("TH_FF0", first_zero, 0)},
    {ROW("TH_FF1", rv_generic, 0), .generic = "G_CTLZ"},
    {ROW("TH_REV", rv_generic, 0), .generic = "G_BSWAP"},
    {ROW("TH_REVW", rv_generic, WORD), .generic = "G_BSWAP"},
    {ROW("TH_SRRI", rv_generic, 0), .generic = "G_ROTR"},
    {ROW("TH_SRRIW", rv_generic, WORD), .generic = "G_ROTR"},
    {ROW("TH_TST", test_bit, 0)},
    {ROW("TH_TSTNBZ", zero_bytes, 0)},
    {ROW("TH_MV{EQ,NE}Z", move_if, 0)},
    {ROW("TH_MUL{A,S}{,W,H}", accumulate, 0)},
};

const RowFamily riscv_thead = {"T-Head's ISA extension specification", rows, COUNT_OF(rows)};
