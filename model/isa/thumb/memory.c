// Loads and stores of core and float registers: one, two or a list, plain or ordered.
#include "model/isa/ordered.h"
#include "model/isa/thumb/thumb.h"

#define SIZES "{,B,H,SB,SH,D}"
enum { PAIR = 5 };

static uint32_t size_in(const Act *a, uint32_t part) {
  static const uint32_t sizes[] = {4, 1, 2, 1, 2, 4};
  return sizes[chosen(a, part)];
}

static bool is_load(const Act *a) {
  return strstr(a->instruction->opcode, "LD") || strstr(a->instruction->opcode, "POP");
}

static Term base_at(Act *a, uint32_t index) {
  return is_symbolic(a, index) ? thumb_symbol(a, index) : get(a, index);
}

// Armv6-M and the baseline of Armv8-M have no misaligned accesses.
static bool needs_alignment(const Processor *p) {
  const char *triple = p->m->setting->triple;
  return strstr(triple, "v6m") || strstr(triple, "v8m.base") ||
         processor_has_feature(p, "strict-align");
}

// The registers start at operand `first`. Part 1 of the pattern is the size.
static void move_registers(Act *a, Term address, uint32_t first) {
  uint32_t size = size_in(a, 1), count = chosen(a, 1) == PAIR ? 2 : 1;
  bool is_signed = matched(a, 1, "SB") || matched(a, 1, "SH");
  Manner manner = aligned_to(count > 1 || needs_alignment(a->p) ? size : 1);
  for (uint32_t i = 0; i < count; i++) {
    Term at = t_add_const(a->g, address, 4 * i);
    if (is_load(a))
      thumb_put(a, first + i, extend(a->g, is_signed, load_as(a, at, size, manner), 32));
    else
      store_as(a, at, t_zext(a->g, get(a, first + i), 8 * size), manner);
  }
}

static void narrow(Act *a) {
  Term offset = is_register(a, 2) ? get(a, 2) : t_signed(a->g, 32, number_at(a, 2) * size_in(a, 1));
  move_registers(a, t_add(a->g, get(a, 1), offset), 0);
}

static void literal(Act *a) { move_registers(a, thumb_symbol(a, 1), 0); }

static void indexed(Act *a) {
  Term offset = t_binary(a->g, T_SHL, get(a, 2), t_signed(a->g, 32, number_at(a, 3)));
  move_registers(a, t_add(a->g, get(a, 1), offset), 0);
}

// The base is written on the side of the access that keeps it within the stack.
static void wide(Act *a) {
  bool pre = matched(a, 2, "_PRE"), post = matched(a, 2, "_POST");
  uint32_t base = 1 + (chosen(a, 1) == PAIR) + (pre || post), first = (pre || post) && !is_load(a);
  Term old = base_at(a, base), moved = t_add_const(a->g, old, thumb_offset(a, base + 1));
  if (pre)
    put(a, base, moved);
  move_registers(a, post ? old : moved, first);
  if (post)
    put(a, base, moved);
}

// The list runs from operand `first` to the end.
static void move_list(Act *a, Bitfield base, uint32_t first, bool downward, bool writes_back) {
  Graph *g = a->g;
  uint32_t size = a->instruction->opcode[0] == 'V' ? field_at(a, first).width / 8 : 4;
  int64_t total = (int64_t)size * (operand_total(a) - first);
  Term address = t_add_const(g, get_field(a, base), downward ? -total : 0);
  Term *values = NEW(g->arena, Term, operand_total(a));
  for (uint32_t i = first; !is_load(a) && i < operand_total(a); i++)
    values[i] = get(a, i);
  if (writes_back && downward)
    put_field(a, base, address);
  for (uint32_t i = first; i < operand_total(a); i++) {
    Term at = t_add_const(g, address, size * (i - first));
    if (is_load(a))
      thumb_put(a, i, load_as(a, at, size, aligned_to(size)));
    else
      store_as(a, at, values[i], aligned_to(size));
  }
  if (writes_back && !downward)
    put_field(a, base, t_add_const(g, address, total));
}

static void push_or_pop(Act *a) { move_list(a, a->p->stack_pointer, 2, !is_load(a), true); }

static void multiple(Act *a) {
  bool updates = matched(a, 2, "_UPD");
  move_list(a, field_at(a, updates), 3 + updates, matched(a, 1, "DB"), updates);
}

// It writes the base back unless it loads it.
static void narrow_load_multiple(Act *a) {
  bool loads_base = false;
  for (uint32_t i = 3; i < operand_total(a); i++)
    loads_base |= field_at(a, i).unit == field_at(a, 0).unit;
  move_list(a, field_at(a, 0), 3, false, !loads_base);
}

// The offset has a sign above eight bits of words, or of halfwords for a half.
static void one_float(Act *a) {
  uint32_t size = 2U << chosen(a, 1);
  int64_t code = number_at(a, 2), offset = (code & 255) * MIN(size, 4);
  Term address = t_add_const(a->g, base_at(a, 1), code & 256 ? -offset : offset);
  if (is_load(a))
    put(a, 0, load_as(a, address, size, aligned_to(size)));
  else
    store_as(a, address, t_zext(a->g, get(a, 0), 8 * size), aligned_to(size));
}

static void system_register(Act *a) {
  Term address = t_add_const(a->g, get(a, 1), thumb_offset(a, 2));
  if (is_load(a))
    thumb_write_system(a, load_as(a, address, 4, aligned_to(4)));
  else
    store_as(a, address, thumb_read_system(a), aligned_to(4));
}

static void ordered(Act *a) {
  if (is_load(a))
    put(a, 0, ordered_load(a, get(a, 1), size_in(a, 1), ACQUIRES | SEQUENTIAL));
  else
    ordered_store(a, get(a, 1), t_zext(a->g, get(a, 0), 8 * size_in(a, 1)), RELEASES | SEQUENTIAL);
}

// Only the plain ones of a word have an offset.
static Term exclusive_address(Act *a, uint32_t base) {
  return t_add_const(a->g, get(a, base),
                     chosen(a, 0) || chosen(a, 1) ? 0 : 4 * number_at(a, base + 1));
}

static void load_exclusive(Act *a) {
  put(a, 0,
      load_reserved(a, exclusive_address(a, 1), size_in(a, 1),
                    chosen(a, 0) ? ACQUIRES | SEQUENTIAL : 0));
}

static void store_exclusive(Act *a) {
  Term value = t_zext(a->g, get(a, 1), 8 * size_in(a, 1));
  if (field_at(a, 0).unit == field_at(a, 1).unit || field_at(a, 0).unit == field_at(a, 2).unit)
    act_refuse(a, "a status register that is also a source");
  put(a, 0,
      t_not(a->g, store_conditional(a, exclusive_address(a, 2), value,
                                    chosen(a, 0) ? RELEASES | SEQUENTIAL : 0)));
}

// The M profile takes every option for the whole system.
static void memory_barrier(Act *a) { barrier(a, FULL_BARRIER); }

static const Row rows[] = {
    {ROW("t{LDR,STR}" SIZES "{i,r,spi,}", narrow, 0)},
    {ROW("t{LDR,2LDR}" SIZES "pci", literal, 0)},
    {ROW("t2{LDR,STR}" SIZES "s", indexed, 0)},
    {ROW("t2{LDR,STR}" SIZES "{i12,i8,_PRE,_POST}", wide, 0)},
    {ROW("t{PUSH,POP}", push_or_pop, 0)},
    {ROW("tLDMIA", narrow_load_multiple, 0)},
    {ROW("{tSTM,t2LDM,t2STM,VLDMS,VLDMD,VSTMS,VSTMD}{IA,DB}{_UPD,}", multiple, 0)},
    {ROW("V{LDR,STR}{H,S,D}", one_float, 0)},
    {ROW("V{LDR,STR}_{P0,FPSCR_NZCVQC}_off", system_register, 0)},
    {ROW("t2{LDA,STL}{,B,H}", ordered, 0)},
    {ROW("t2LD{R,A}EX{,B,H}", load_exclusive, 0)},
    {ROW("t2ST{R,L}EX{,B,H}", store_exclusive, 0), .may_fail = true},
    {ROW("t2CLREX", drop_reservation, 0)},
    {ROW("t2{DMB,DSB}", memory_barrier, 0)},
};

const RowFamily thumb_memory_rows = {"Armv8-M Architecture Reference Manual, C2.4: memory", rows,
                                     COUNT_OF(rows)};
