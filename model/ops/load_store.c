// Loads and stores: plain, extending, truncating, volatile, atomic and indexed.
#include "model/ops/load_store.h"

#include "model/memory/access.h"
#include "model/state/events.h"
#include "model/state/spread.h"

#include <string.h>

static uint32_t byte_size(Type type) { return (type_size(type) + 7) / 8; }

static Address begin(Machine *m, Value pointer, const MemoryOperand *access, bool store) {
  return memory_access(m, pointer.type, pointer.at[0], t_const(m->g, 64, byte_size(access->type)),
                       access, store);
}

// What others wrote meanwhile is a difference to memory, so that by default there is none.
static Term interference(Graph *g, Term position, Address address) {
  return term_apply(g, "interference", false, 8,
                    t_concat(g, position, t_zext(g, address_plain(g, address), 64)));
}

Value lanes_reversed(Graph *g, Value value) {
  Value reversed = {value.type, value.count, NEW(g->arena, Element, value.count)};
  for (uint32_t i = 0; i < value.count; i++)
    reversed.at[i] = value.at[value.count - 1 - i];
  return reversed;
}

// Big-endian, the first byte is the most significant, and so is the first element of a vector.
static Value in_byte_order(const Machine *m, Value value) {
  return m->function->big_endian ? lanes_reversed(m->g, value) : value;
}

// A value that is not whole bytes was stored with zero padding.
static Value from_bytes(Machine *m, Value bytes, Type type) {
  Graph *g = m->g;
  bytes = in_byte_order(m, bytes);
  Value value = in_byte_order(m, value_cast(g, bytes, type));
  uint32_t padding = 8 * bytes.count - type_size(type);
  if (!padding)
    return value;
  Term dirty = t_not(g, t_is_zero(g, value_slice(g, bytes, type_size(type), padding).bits));
  Value checked = value_new(g, type);
  for (uint32_t i = 0; i < value.count; i++)
    checked.at[i] = machine_violate(m, value.at[i], dirty);
  return checked;
}

static Value to_bytes(Machine *m, Value value, Type type) {
  Graph *g = m->g;
  uint32_t width = value_width(g, value), size = (width + 7) / 8;
  Value padded[2] = {m->function->big_endian ? lanes_reversed(g, value_cast(g, value, type))
                                             : value};
  if (width % 8)
    padded[1] = value_of(g, t_zero(g, 8 * size - width));
  return in_byte_order(m, value_cast(g, width % 8 ? value_join(g, padded, 2) : padded[0],
                                     (Type){.bits = 8, .lanes = size}));
}

static Value read_bytes(Machine *m, Address address, const MemoryOperand *access) {
  Graph *g = m->g;
  Value bytes = value_new(g, (Type){.bits = 8, .lanes = byte_size(access->type)});
  Term *windows = NEW(m->arena, Term, bytes.count);
  if (access->is_volatile && !access->ordering)
    event_volatile(m, address, bytes.count, NULL, windows);
  for (uint32_t i = 0; i < bytes.count; i++) {
    Address at = address_add(g, address, i);
    Term position = access->ordering ? m->positions[STREAM_EFFECTS] : windows[i];
    bytes.at[i] = memory_read(m, m->memory, at, m->path);
    if (position)
      bytes.at[i].bits = t_xor(g, bytes.at[i].bits, interference(g, position, at));
  }
  return bytes;
}

static Term atomic_event(Machine *m, const char *kind, const MemoryOperand *access, Address address,
                         Value data) {
  const char *tag = arena_printf(
      m->arena, "atomic %s of %u bytes in memory %u%s%s%s%s%s%s%s", kind, byte_size(access->type),
      address.space, access->is_volatile ? " volatile" : "", access->scope ? " " : "",
      access->scope ? access->scope : "", access->ordering ? " " : "",
      access->ordering ? access->ordering : "", access->failure_ordering ? " " : "",
      access->failure_ordering ? access->failure_ordering : "");
  if (access->ordering && !strcmp(access->ordering, "unordered"))
    machine_doubt(m, t_bool(m->g, true), "an unordered atomic, which may be merged or dropped");
  Term position = event_effect(m, tag, address.term, data, true);
  if (access->ordering && (strstr(access->ordering, "rel") || !strcmp(access->ordering, "seq_cst")))
    memory_release(m);
  return position;
}

void acquire(Machine *m, const char *ordering, Term position) {
  if (ordering && (!strncmp(ordering, "acq", 3) || !strcmp(ordering, "seq_cst")))
    memory_forget(m, position);
}

Value load_value(Machine *m, Value pointer, const MemoryOperand *access) {
  Address address = begin(m, pointer, access, false);
  Value value = from_bytes(m, read_bytes(m, address, access), access->type);
  if (access->ordering)
    acquire(m, access->ordering, atomic_event(m, "load", access, address, (Value){.count = 0}));
  return value;
}

// Atomic stores that another thread sees are compared at the event.
void store_value(Machine *m, Value pointer, const MemoryOperand *access, Value value) {
  Address address = begin(m, pointer, access, true);
  Value bytes = to_bytes(m, value, access->type);
  if (type_size(access->type) % 8 && m->side == ROLE_BEFORE)
    machine_doubt(m,
                  t_bool(m->g, depends_on_role(m->g, value.at[value.count - 1].bits, ROLE_BEFORE)),
                  "the padding of an undefined value, whose store may be dropped");
  if (access->ordering)
    atomic_event(m, "store", access, address, value);
  else if (access->is_volatile)
    event_volatile(m, address, bytes.count, bytes.at, NULL);
  memory_store(m, address, bytes.at, bytes.count);
}

Value atomic_read(Machine *m, Value pointer, const MemoryOperand *access, Address *address) {
  MemoryOperand ordered = *access;
  ordered.ordering = "monotonic";
  *address = begin(m, pointer, access, true);
  return from_bytes(m, read_bytes(m, *address, &ordered), access->type);
}

// The old value is arbitrary, so equal new values mean the same operation, however it is spelled.
void atomic_write(Machine *m, const MemoryOperand *access, Address address, Value value,
                  Term stores) {
  Value data[] = {value, value_of(m->g, stores)};
  Term position = atomic_event(m, "update", access, address, value_join(m->g, data, 2));
  Value bytes = to_bytes(m, value, access->type);
  memory_store(m, address, bytes.at, bytes.count);
  acquire(m, access->ordering, position);
}

// The memory operand, with a type that has the register's elements or one of the same size.
static MemoryOperand access_for(Step *s, Type reg) {
  MemoryOperand access = s->instruction->memory.items[0];
  if (type_size(access.type) == type_size(reg))
    access.type = reg;
  else if (!access.type.bits || access.type.scalable ||
           type_elements(access.type) != type_elements(reg))
    machine_fail(s->m, "%s whose register and memory types do not match", s->instruction->opcode);
  return access;
}

static Element check_range(Step *s, const MemoryOperand *access, Element x) {
  Graph *g = s->g;
  if (!access->range.count)
    return x;
  Term inside = t_bool(g, false);
  for (uint32_t i = 0; i + 1 < access->range.count; i += 2) {
    Term low = term_constant(g, access->range.items[i]);
    Term high = term_constant(g, access->range.items[i + 1]);
    if (term_width(g, low) != term_width(g, x.bits)) {
      machine_fail(s->m, "a range of another type than its load");
      return x;
    }
    inside = t_or(g, inside, t_ult(g, t_sub(g, x.bits, low), t_sub(g, high, low)));
  }
  return machine_violate(s->m, x, t_not(g, inside));
}

enum { ANY_EXTENSION = 2 };

static void load_through(Step *s, Value pointer) {
  Value out = s->out[0];
  MemoryOperand access = access_for(s, out.type);
  if (s->m->failure)
    return;
  Value loaded = load_value(s->m, pointer, &access);
  for (uint32_t i = 0; i < out.count; i++) {
    Element x = check_range(s, &access, loaded.at[i]);
    Term bits = parameter(s) == ANY_EXTENSION ? extend_arbitrarily(s->m, x.bits, out.type.bits)
                                              : extend(s->g, is_signed(s), x.bits, out.type.bits);
    out.at[i] = element_resized(s->g, x, bits, parameter(s) == SIGNED);
  }
}

static void store_through(Step *s, Value pointer) {
  Value source = s->in[0];
  MemoryOperand access = access_for(s, source.type);
  if (s->m->failure)
    return;
  // A register may fall short of its memory type by less than a byte; the legalizer zeroes the rest
  // only for a boolean.
  Value stored = value_new(s->g, access.type);
  for (uint32_t i = 0; i < stored.count; i++) {
    Term bits = source.at[i].bits;
    bits = source.type.bits == 1 ? t_zext(s->g, bits, access.type.bits)
                                 : extend_arbitrarily(s->m, bits, access.type.bits);
    stored.at[i] = element_resized(s->g, source.at[i], bits, false);
  }
  store_value(s->m, pointer, &access, stored);
}

static void load(Step *s) { load_through(s, s->in[0]); }
static void store(Step *s) { store_through(s, s->in[1]); }

// Gives the advanced pointer, and returns the one that is accessed.
static Value advance(Step *s, uint32_t base, Value *advanced) {
  *advanced = operation_call(s->m, "G_PTR_ADD", 0, advanced->type, &s->in[base], 2);
  return immediate(s, base + 2) ? *advanced : s->in[base];
}

static void indexed_load(Step *s) { load_through(s, advance(s, 0, &s->out[1])); }
static void indexed_store(Step *s) { store_through(s, advance(s, 1, &s->out[0])); }

static const Operation operations[] = {
    {WHOLE("G_LOAD", "a=@", load, ANY_EXTENSION)},
    {WHOLE("G_ZEXTLOAD", "i=@", load, UNSIGNED)},
    {WHOLE("G_SEXTLOAD", "i=@", load, SIGNED)},
    {WHOLE("G_STORE", "=a@", store, 0)},
    {WHOLE("G_INDEXED_LOAD", "a@=@x#", indexed_load, ANY_EXTENSION)},
    {WHOLE("G_INDEXED_ZEXTLOAD", "i@=@x#", indexed_load, UNSIGNED)},
    {WHOLE("G_INDEXED_SEXTLOAD", "i@=@x#", indexed_load, SIGNED)},
    {WHOLE("G_INDEXED_STORE", "@=a@x#", indexed_store, 0)},
};

const Family load_store_family = {"memory", NULL, operations, COUNT_OF(operations)};
