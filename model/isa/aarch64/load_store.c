// Loads and stores of one register or a pair, in each addressing mode.
#include "model/isa/aarch64/aarch64.h"

// The sizes in bytes follow the order of the alternatives. Those from SBW on extend the sign.
#define SIZES "{BB,HH,W,X,B,H,S,D,Q,SBW,SBX,SHW,SHX,SW}"
static const uint32_t sizes[] = {1, 2, 4, 8, 1, 2, 4, 8, 16, 1, 1, 2, 2, 4};
enum { FIRST_SIGNED = 9 };

enum { PAIR = 1, UNSCALED = 2 };

static Term register_offset(Act *a, uint32_t size) {
  Term index = extend(a->g, number_at(a, 3), get(a, 2), 64);
  return t_mul(a->g, index, t_const(a->g, 64, number_at(a, 4) ? size : 1));
}

static Term offset_address(Act *a, uint32_t base, uint32_t size, uint32_t scale) {
  if (matched(a, 2, "l"))
    return a64_relative_target(a, base);
  if (matched(a, 2, "roW") || matched(a, 2, "roX"))
    return t_add(a->g, a64_base(a, base), register_offset(a, size));
  if (matched(a, 2, "ui") && is_symbolic(a, base + 1))
    return a64_add_relocated(a, a64_base(a, base), base + 1, size);
  return t_add_const(a->g, a64_base(a, base), number_at(a, base + 1) * scale);
}

// Linux, Windows and Apple's systems all have the processor check the stack pointer as a base.
Term a64_base(Act *a, uint32_t index) {
  Bitfield field = field_at(a, index);
  Term base = get_field(a, field);
  if (field.unit == A64_SP && !a->p->bus && !a->p->function->is_mir)
    area_expect_aligned(a->p, base, 16, "an access through a misaligned stack pointer");
  return base;
}

Manner a64_manner(const Act *a, uint32_t size) {
  return (Manner){.align = a64_facts(a->p)->needs_alignment ? size : 0};
}

static void store_registers(Act *a, Term address, uint32_t first, uint32_t count, uint32_t size) {
  Term value = 0;
  for (uint32_t i = 0; i < count; i++)
    value = bytes_joined(a->g, a->p->big_endian, value, t_zext(a->g, get(a, first + i), 8 * size));
  store_as(a, address, value, a64_manner(a, size));
}

static void load_registers(Act *a, Term address, uint32_t first, uint32_t count, uint32_t size) {
  Term value = load_as(a, address, count * size, a64_manner(a, size));
  for (uint32_t i = 0; i < count; i++)
    put(a, first + i,
        extend(a->g, chosen(a, 1) >= FIRST_SIGNED,
               bytes_within(a->g, a->p->big_endian, value, i * size, size),
               width_at(a, first + i)));
}

// The base is written on the side of the access that keeps it within the stack.
static void transfer(Act *a) {
  bool pre = matched(a, 2, "pre"), post = matched(a, 2, "post"), pair = a->row->parameter & PAIR;
  uint32_t size = sizes[chosen(a, 1)], first = pre || post, count = 1 + pair;
  bool scaled = pair || !(first || a->row->parameter & UNSCALED);
  Term moved = offset_address(a, first + count, size, scaled ? size : 1);
  Term address = post ? get(a, first + count) : moved;
  if (pre)
    put(a, 0, moved);
  // A pair of general registers may be one atomic access.
  uint32_t together = matched(a, 1, "X") && a->p->atomics.sites.count ? count : 1;
  for (uint32_t i = 0; i < count; i += together)
    (a->instruction->opcode[0] == 'S' ? store_registers : load_registers)(
        a, t_add_const(a->g, address, i * size), first + i, together, size);
  if (post)
    put(a, 0, moved);
}

static const Row rows[] = {
    {ROW("{LDR,STR}" SIZES "{ui,pre,post,roW,roX,l}", transfer, 0)},
    {ROW("{LDUR,STUR}" SIZES "{i}", transfer, UNSCALED)},
    {ROW("{LDP,STP,LDNP,STNP}" SIZES "{i,pre,post}", transfer, PAIR)},
};

const RowFamily a64_load_store_rows = {"Arm Architecture Reference Manual, C6.2 and C7.2", rows,
                                       COUNT_OF(rows)};
