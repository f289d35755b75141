// Loads and stores: plain, extending, truncating, volatile, atomic and indexed.
#include "model/ops/load_store.h"

#include "model/memory/access.h"
#include "model/memory/object.h"
#include "model/state/events.h"
#include "model/state/spread.h"
#include "model/term/pieces.h"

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
  if (m->side == ROLE_BEFORE && m->function->is_ir)
    machine_doubt(m, dirty, "a load of padding that no store of its type leaves");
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

Value same_bytes(Machine *m, Value bytes) {
  enum { WORD = 8 };
  const World *world = m->world;
  bool big_endian = m->function->big_endian;
  if (!world->same_bytes || !bytes.count)
    return bytes;
  bytes.at = arena_copy(m->arena, bytes.at, bytes.count * sizeof *bytes.at);
  for (uint32_t at = 0, size; at < bytes.count; at += size) {
    Term word = 0;
    for (size = 0; size < WORD && at + size < bytes.count; size++)
      word = bytes_joined(m->g, big_endian, word, bytes.at[at + size].bits);
    word = world->same_bytes(world->context, word);
    for (uint32_t i = 0; i < size; i++)
      bytes.at[at + i].bits = bytes_within(m->g, big_endian, word, i, 1);
  }
  return bytes;
}

void note_sighting(Machine *m, Term address, Value bytes, Term length, bool store) {
  enum { MAX_BYTES = 64 };
  Term value = 0;
  for (uint32_t i = 0; m->sightings && i < bytes.count && i < MAX_BYTES; i++)
    value = bytes_joined(m->g, m->function->big_endian, value, bytes.at[i].bits);
  if (m->sightings)
    PUSH(m->arena, *m->sightings, {address, value, length, store, memory_era(m->g, m->memory)});
}

// Every target can do that in one instruction. A GPU may split what is wider than 32 bits.
static bool is_indivisible(const Machine *m, Type pointer, const MemoryOperand *access) {
  const Target *target = m->setting->target;
  uint32_t size = byte_size(access->type);
  uint32_t widest = target && target->segment_of ? 4 : pointer.bits / 8;
  return !access->type.lanes && !access->continues && !(size & (size - 1)) &&
         size <= access->align && size <= widest;
}

// `bytes` is empty for a load.
static Term volatile_event(Machine *m, Type pointer, const MemoryOperand *access, Address address,
                           Value bytes) {
  Event event = {.size = byte_size(access->type),
                 .is_whole = is_indivisible(m, pointer, access),
                 .address = address_plain(m->g, address),
                 .data = bytes};
  Term start = access->continues && m->side == ROLE_BEFORE ? event_volatile_goes_on(m, event) : 0;
  start = start ? start : event_volatile(m, event, address.space);
  Access *made = address.space < PRIVATE_SPACE ? &m->accesses.items[m->accesses.count - 1] : NULL;
  if (made)
    made->effect = m->events.count;
  return start;
}

// `position` is that of the effect that the read is part of, or 0.
static Value read_value(Machine *m, Address address, Type type, Term position) {
  Graph *g = m->g;
  Value bytes = value_new(g, (Type){.bits = 8, .lanes = byte_size(type)});
  for (uint32_t i = 0; i < bytes.count; i++) {
    Address at = address_add(g, address, i);
    bytes.at[i] = memory_read(m, m->memory, at, m->path);
    if (position)
      bytes.at[i].bits = t_xor(g, bytes.at[i].bits, interference(g, position, at));
  }
  return from_bytes(m, bytes, type);
}

static uint32_t strength_of(const char *ordering) {
  if (!ordering || !strcmp(ordering, "unordered"))
    return 0;
  if (!strcmp(ordering, "seq_cst"))
    return IS_COHERENT | DOES_ACQUIRE | DOES_RELEASE | IS_SEQUENTIAL;
  return IS_COHERENT | (starts_with(ordering, "acq") ? DOES_ACQUIRE : 0) |
         (strstr(ordering, "rel") ? DOES_RELEASE : 0);
}

static void synchronise(Machine *m, uint32_t strength, Term position) {
  if ((strength | strength >> ON_FAILURE) & DOES_ACQUIRE)
    memory_forget(m, position);
  else if (strength & DOES_RELEASE)
    memory_release(m);
}

// Each thread of a GPU has its own scratch memory.
static bool is_in_own_memory(const Machine *m, const MemoryOperand *access) {
  enum { SCRATCH = 5 };
  const Target *target = m->setting->target;
  return target && target->segment_of && access->address_space == SCRATCH;
}

// `bytes` is what it stores, if anything, and `data` what others can see of it.
static void be_atomic(Machine *m, const char *kind, const MemoryOperand *access, Address address,
                      Value bytes, Value data) {
  const char *tag =
      arena_printf(m->arena, "atomic %s of %u bytes in memory %u%s%s%s", kind,
                   byte_size(access->type), address.space, access->is_volatile ? " volatile" : "",
                   access->scope ? " " : "", access->scope ? access->scope : "");
  const char *name =
      arena_printf(m->arena, "%s%s%s%s%s", tag, access->ordering ? " " : "",
                   access->ordering ? access->ordering : "", access->failure_ordering ? " " : "",
                   access->failure_ordering ? access->failure_ordering : "");
  uint32_t strength = strength_of(access->ordering) | strength_of(access->failure_ordering)
                                                          << ON_FAILURE;
  if (access->ordering && !strength)
    machine_doubt(m, t_bool(m->g, true), "an unordered atomic, which may be merged or dropped");
  if (is_in_own_memory(m, access))
    machine_doubt(m, t_bool(m->g, true), "an atomic in private memory");
  Term position = event_ordered(
      m, (Event){.tag = tag, .name = name, .address = address.term, .data = data}, &strength);
  memory_store(m, address, bytes.at, bytes.count);
  synchronise(m, strength, position);
}

Value load_value(Machine *m, Value pointer, const MemoryOperand *access) {
  const Value none = {.count = 0};
  Address address = begin(m, pointer, access, false);
  Term position = access->ordering      ? m->positions[STREAM_EFFECTS]
                  : access->is_volatile ? volatile_event(m, pointer.type, access, address, none)
                                        : 0;
  Value value = read_value(m, address, access->type, position);
  if (m->sightings)
    note_sighting(m, pointer.at[0].bits, to_bytes(m, value, access->type), 0, false);
  if (access->ordering)
    be_atomic(m, "load", access, address, none, none);
  return value;
}

// In LLVM IR the program may end at a volatile store, so what follows one excuses nothing ahead.
static void allow_no_return(Machine *m, Term position) {
  bool is_whole = false;
  if (m->function->is_ir && m->counterpart && m->counterpart->is_ir)
    EACH (event, footprint_of(m)->events)
      is_whole |= event->is_whole && event->position == position;
  if (!is_whole)
    return;
  Term stops = term_apply(m->g, "volatile.stops", false, 1, position);
  EACH (access, m->accesses)
    if (access->store && !access->effect) {
      machine_doubt(m, stops, "a volatile store that ends the program");
      break;
    }
  m->path = t_and(m->g, m->path, t_not(m->g, stops));
}

// LLVM drops a plain store of what a load has just read there, even if that load was volatile.
static void doubt_write_back(Machine *m, Address address, Term first_byte) {
  enum { RECENT = 8 };
  Node low = term_node(m->g, bottom_piece(m->g, first_byte));
  if (m->side != ROLE_BEFORE || (low.op == T_EXTRACT ? term_op(m->g, low.arg[0]) : low.op) != T_XOR)
    return;
  for (uint32_t i = m->accesses.count; i-- && i + RECENT >= m->accesses.count;) {
    const Access *access = &m->accesses.items[i];
    if (access->effect && !access->store && access->address.term == address.term)
      machine_doubt(m, t_bool(m->g, true), "a store of what a volatile load has read there");
  }
}

void store_value(Machine *m, Value pointer, const MemoryOperand *access, Value value) {
  Address address = begin(m, pointer, access, true);
  Value bytes = to_bytes(m, value, access->type);
  note_sighting(m, pointer.at[0].bits, bytes, 0, true);
  if (type_size(access->type) % 8 && m->side == ROLE_BEFORE)
    machine_doubt(m,
                  t_bool(m->g, depends_on_role(m->g, value.at[value.count - 1].bits, ROLE_BEFORE)),
                  "the padding of an undefined value, whose store may be dropped");
  for (uint32_t i = 0; access->type.lanes && access->type.bits % 8 && m->side == ROLE_BEFORE &&
                       m->function->is_ir && i < value.count;
       i++)
    machine_doubt(m, t_not(m->g, t_is_zero(m->g, value.at[i].poison)),
                  "a stored vector whose poison shares bytes with other elements");
  if (access->ordering) {
    be_atomic(m, "store", access, address, bytes, value);
    return;
  }
  Term position = access->is_volatile ? volatile_event(m, pointer.type, access, address, bytes) : 0;
  if (!position)
    doubt_write_back(m, address, bytes.at[0].bits);
  memory_store(m, address, bytes.at, bytes.count);
  if (position)
    allow_no_return(m, position);
}

Value atomic_read(Machine *m, Value pointer, const MemoryOperand *access, Address *address) {
  *address = begin(m, pointer, access, true);
  note_sighting(m, pointer.at[0].bits, value_of(m->g, t_zero(m->g, 8)), 0, false);
  return read_value(m, *address, access->type, m->positions[STREAM_EFFECTS]);
}

// The old value is arbitrary, so equal new values mean the same operation, however it is spelled.
void atomic_write(Machine *m, const MemoryOperand *access, Address address, Value value,
                  Term stores) {
  Value data[] = {value, value_of(m->g, stores)};
  be_atomic(m, "update", access, address, to_bytes(m, value, access->type),
            value_join(m->g, data, 2));
}

// It may cover the same bytes as a pointer into global memory does.
Term resource_store(Machine *m, const char *tag, Value data) {
  enum { FLAT, GLOBAL };
  bool may_overlap = space_is_accessed(m, FLAT) || space_is_accessed(m, GLOBAL);
  bool has_code = m->function->is_assembly || (m->counterpart && m->counterpart->is_assembly);
  Term position = event_effect(m, tag, 0, data, may_overlap && !has_code);
  if (may_overlap && !has_code && !m->wave) {
    memory_forget(m, position);
    return position;
  }
  if (may_overlap)
    machine_assume(m, "accesses through pointers keep their order around an image or buffer store");
  resources_change(m, t_bool(m->g, true));
  return position;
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
