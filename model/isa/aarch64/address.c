// Wide moves, addresses and the relocations that they carry, from "ELF for the Arm 64-bit
// Architecture", section 5.7, and their twins in Mach-O. A relocation that the linker checks for
// overflow is taken to hold all the high bits of its value.
#include "model/isa/aarch64/aarch64.h"

enum { PAGE_BITS = 12 };

typedef enum { SYMBOL, TABLE_ENTRY, THREAD_OFFSET, THREAD_OFFSET_ENTRY } Referent;
// The part of it. A group is 16 bits, of which group 0 is lowest.
typedef enum { RELATIVE, LOW, WHOLE_OFFSET, HIGH, GROUP, LAST_GROUP } Portion;

typedef struct {
  const char *name;
  Referent referent;
  Portion portion;
  uint32_t group;
} Relocation;

static const Relocation relocations[] = {
    {"", SYMBOL, RELATIVE, 0},
    {"page", SYMBOL, RELATIVE, 0},
    {"pg_hi21_nc", SYMBOL, RELATIVE, 0},
    {"lo12", SYMBOL, LOW, 0},
    {"pageoff", SYMBOL, LOW, 0},
    {"got", TABLE_ENTRY, RELATIVE, 0},
    {"gotpage", TABLE_ENTRY, RELATIVE, 0},
    {"got_lo12", TABLE_ENTRY, LOW, 0},
    {"gotpageoff", TABLE_ENTRY, LOW, 0},
    {"abs_g0_nc", SYMBOL, GROUP, 0},
    {"abs_g1_nc", SYMBOL, GROUP, 1},
    {"abs_g2_nc", SYMBOL, GROUP, 2},
    {"abs_g3", SYMBOL, GROUP, 3},
    {"gottprel", THREAD_OFFSET_ENTRY, RELATIVE, 0},
    {"gottprel_lo12", THREAD_OFFSET_ENTRY, LOW, 0},
    {"gottprel_lo12_nc", THREAD_OFFSET_ENTRY, LOW, 0},
    {"tprel_hi12", THREAD_OFFSET, HIGH, 0},
    {"tprel_lo12_nc", THREAD_OFFSET, LOW, 0},
    {"tprel_lo12", THREAD_OFFSET, WHOLE_OFFSET, 0},
    {"tprel_g0_nc", THREAD_OFFSET, GROUP, 0},
    {"tprel_g1_nc", THREAD_OFFSET, GROUP, 1},
    {"tprel_g1", THREAD_OFFSET, LAST_GROUP, 1},
    {"tprel_g2", THREAD_OFFSET, LAST_GROUP, 2},
};

// `portions` has a bit for each that the instruction can hold.
static const Relocation *relocation_of(Act *a, uint32_t index, uint32_t portions) {
  const char *name = relocation_at(a, index);
  for (size_t i = 0; i < COUNT_OF(relocations); i++)
    if (portions >> relocations[i].portion & 1 && !strcmp(name, relocations[i].name))
      return &relocations[i];
  act_refuse(a, arena_printf(a->m->arena, "the relocation `%s`", name));
  return relocations;
}

static Term referent_at(Act *a, uint32_t index, Referent referent) {
  if (referent == SYMBOL)
    return address_at(a, index);
  if (referent != THREAD_OFFSET && operand_at(a, index)->immediate)
    act_refuse(a, "an addend to an entry of the global offset table");
  if (referent == TABLE_ENTRY)
    return table_entry_at(a, index);
  Term offset = t_sub(a->g, address_at(a, index), get_unit(a, A64_THREAD_POINTER));
  if (referent == THREAD_OFFSET || a->m->failure)
    return offset;
  return linker_word(a, arena_printf(a->m->arena, "%s@gottprel", operand_at(a, index)->text),
                     offset);
}

static Term page_of(Graph *g, Term address) {
  return t_and(g, address, t_mask(g, 64, PAGE_BITS, 64));
}

Term a64_add_relocated(Act *a, Term base, uint32_t index, uint32_t size) {
  Graph *g = a->g;
  const Relocation *r = relocation_of(a, index, 1 << LOW | 1 << WHOLE_OFFSET | !size << HIGH);
  Term value = referent_at(a, index, r->referent);
  if (r->portion == HIGH)
    return t_add(g, base, page_of(g, value));
  if (!size && number_at(a, index + 1))
    act_refuse(a, "a shifted symbol");
  // The instruction has no room for the bits below its size. A thread's block is aligned for all.
  if (size > 1 && r->referent == SYMBOL)
    processor_demand(a->p, t_is_zero(g, t_zext(g, value, (uint32_t)__builtin_ctz(size))),
                     "the symbol is not aligned for this access");
  if (r->portion == WHOLE_OFFSET)
    return t_add(g, base, value);
  Term origin = r->referent == THREAD_OFFSET ? get_unit(a, A64_THREAD_POINTER) : t_zero(g, 64);
  if (base == t_add(g, origin, page_of(g, value)))
    return t_add(g, origin, value);
  return t_add(g, base, t_zext(g, t_zext(g, value, PAGE_BITS), 64));
}

Term a64_relative_target(Act *a, uint32_t index) {
  return referent_at(a, index, relocation_of(a, index, 1 << RELATIVE)->referent);
}

static void address_of_page(Act *a) { put(a, 0, page_of(a->g, a64_relative_target(a, 1))); }
static void address_of_label(Act *a) { put(a, 0, a64_relative_target(a, 1)); }

// The 16 bits, or for the last group all that are left, which go at `shift`.
static Term wide_immediate(Act *a, uint32_t index, uint32_t shift) {
  if (!is_symbolic(a, index))
    return t_const(a->g, 16, (uint64_t)number_at(a, index));
  const Relocation *r = relocation_of(a, index, 1 << GROUP | matched(a, 0, "Z") << LAST_GROUP);
  if (shift != 16 * r->group || width_at(a, 0) != 64 || matched(a, 0, "N"))
    act_refuse(a, "this use of a symbol");
  return t_extract(a->g, referent_at(a, index, r->referent), 16 * r->group,
                   r->portion == GROUP ? 16 : 64 - 16 * r->group);
}

static void move_wide(Act *a) {
  bool keeps = matched(a, 0, "K");
  uint32_t shift = (uint32_t)number_at(a, 2 + keeps);
  Term rest = keeps ? get(a, 1) : t_zero(a->g, width_at(a, 0));
  Term result = with_bits(a->g, rest, shift, wide_immediate(a, 1 + keeps, shift));
  put(a, 0, matched(a, 0, "N") ? t_not(a->g, result) : result);
}

static const Row rows[] = {
    {ROW("MOV{Z,N,K}{W,X}i", move_wide, 0)},
    {ROW("ADRP", address_of_page, 0)},
    {ROW("ADR", address_of_label, 0)},
};

const RowFamily a64_address_rows = {"Arm Architecture Reference Manual, C6.2", rows,
                                    COUNT_OF(rows)};
