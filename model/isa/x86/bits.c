// Single bits, counts of bits, and BMI.
#include "model/isa/x86/x86.h"
#include "model/ops/x86.h"

static Term source(Act *a, int argument) { return x86_read(a, argument, x86_width(a)); }

// A register can pick a bit far outside an operand in memory, which no compiler relies on.
static void test_bit(Act *a) {
  Graph *g = a->g;
  uint32_t width = x86_width(a);
  Term x = source(a, -2), number = source(a, -1);
  if (matched(a, 2, "mr"))
    processor_demand(a->p, t_below(g, number, width), "a bit outside its operand");
  number = t_and(g, number, t_const(g, width, width - 1));
  Term mask = t_binary(g, T_SHL, t_const(g, width, 1), number);
  if (!matched(a, 0, "BT"))
    x86_write(a, 0,
              matched(a, 0, "BTS")   ? t_or(g, x, mask)
              : matched(a, 0, "BTC") ? t_xor(g, x, mask)
                                     : t_and(g, x, t_not(g, mask)));
  x86_set_flags(a, (X86Flags){.c = t_zext(g, t_binary(g, T_LSHR, x, number), 1)},
                ALL_FLAGS & ~flag_bit(ZF));
}

static void count_bits(Act *a) {
  Graph *g = a->g;
  Term x = source(a, -1), count = t_unary(g, (CoreOp)a->row->parameter, x), no = t_bool(g, false);
  x86_write(a, 0, count);
  if (x86_wants_flags(a))
    x86_set_flags(a,
                  a->row->parameter == T_CTPOP
                      ? (X86Flags){no, no, t_is_zero(g, x), no, .o = no}
                      : (X86Flags){.c = t_is_zero(g, x), .z = t_is_zero(g, count)},
                  ALL_FLAGS);
}

// Zero leaves the destination as it was, though some processors clear its upper half. After rep, a
// processor that has tzcnt runs that instead.
static void scan(Act *a) {
  Graph *g = a->g;
  uint32_t width = x86_width(a);
  Term x = source(a, -1), zero = t_is_zero(g, x), old = get(a, 0);
  Term found = matched(a, 0, "BSF") ? t_unary(g, T_CTTZ, x)
                                    : t_xor(g, t_unary(g, T_CTLZ, x), t_const(g, width, width - 1));
  Term counts = x86_has_prefix(a, "REP_PREFIX") ? machine_choice(a->m, 1) : t_bool(g, false);
  Term result = t_ite(g, zero, t_ite(g, counts, t_const(g, width, width), old), found);
  Bitfield whole = unit_field(a->p, field_at(a, 0).unit);
  if (width == 32) {
    Term keeps = t_and(g, zero, machine_choice(a->m, 1));
    Term upper = t_ite(g, keeps, t_extract(g, get_field(a, whole), 32, 32), t_zero(g, 32));
    put_field(a, whole, t_concat(g, upper, result));
  } else {
    put(a, 0, result);
  }
  x86_set_flags(a, (X86Flags){.z = t_ite(g, counts, t_is_zero(g, found), zero)}, ALL_FLAGS);
}

static void put_with_flags(Act *a, Term result, Term carry, bool has_sign) {
  x86_write(a, 0, result);
  if (x86_wants_flags(a))
    x86_set_flags(a,
                  (X86Flags){.c = carry,
                             .z = t_is_zero(a->g, result),
                             .s = has_sign ? t_sign(a->g, result) : 0,
                             .o = t_bool(a->g, false)},
                  ALL_FLAGS);
}

static void and_not(Act *a) {
  Term x = source(a, 1);
  put_with_flags(a, t_and(a->g, t_not(a->g, x), source(a, 2)), t_bool(a->g, false), true);
}

static void lowest_bit(Act *a) {
  Graph *g = a->g;
  Term x = source(a, 1), zero = t_is_zero(g, x), less = t_add_const(g, x, -1);
  if (matched(a, 0, "BLSI"))
    put_with_flags(a, t_and(g, x, t_neg(g, x)), t_not(g, zero), true);
  else
    put_with_flags(a, t_binary(g, matched(a, 0, "BLSR") ? T_AND : T_XOR, x, less), zero, true);
}

static void extract_field(Act *a) {
  Term x = source(a, 1);
  put_with_flags(a, x86_bit_field(a->g, x, source(a, 2)), t_bool(a->g, false), false);
}

static void zero_high_bits(Act *a) {
  Term x = source(a, 1), count = x86_read(a, 2, 8);
  put_with_flags(a, x86_low_bits(a->g, x, count), t_not(a->g, t_below(a->g, count, x86_width(a))),
                 true);
}

static void by_mask(Act *a) {
  Term x = source(a, 1);
  x86_write(a, 0, x86_by_mask(a->g, matched(a, 0, "PDEP"), x, source(a, 2)));
}

static void swap_bytes(Act *a) {
  x86_write(a, 0, generic_result(a, "G_BSWAP", x86_width(a), source(a, 1), 0, 0));
}

#define FORMS "{rr,rm}{,_EVEX,_NF}"

static const Row rows[] = {
    {ROW("{BT,BTS,BTR,BTC}{16,32,64}{rr,mr,ri8,mi8}", test_bit, 0)},
    {ROW("{POPCNT}{16,32,64}" FORMS, count_bits, T_CTPOP)},
    {ROW("{LZCNT}{16,32,64}" FORMS, count_bits, T_CTLZ)},
    {ROW("{TZCNT}{16,32,64}" FORMS, count_bits, T_CTTZ)},
    {ROW("{BSF,BSR}{16,32,64}{rr,rm}", scan, 0)},
    {ROW("{ANDN}{32,64}" FORMS, and_not, 0)},
    {ROW("{BLSI,BLSR,BLSMSK}{32,64}" FORMS, lowest_bit, 0)},
    {ROW("{BEXTR}{32,64}" FORMS, extract_field, 0)},
    {ROW("{BZHI}{32,64}" FORMS, zero_high_bits, 0)},
    {ROW("{PDEP,PEXT}{32,64}" FORMS, by_mask, 0)},
    {ROW("{BSWAP}{32,64}r", swap_bytes, 0)},
    {ROW("{MOVBE}{16,32,64}{rm,mr,rr}{,_EVEX}", swap_bytes, 0)},
};

const RowFamily x86_bits = {"Intel's manual, volume 2: bits and bytes", rows, COUNT_OF(rows)};
