// Addresses and the chain of writes. The rules for an access are in access.c.
#include "model/memory/memory.h"

#include "model/state/events.h"

#include <stdio.h>

static uint64_t wrap_offset(const Graph *g, Term term, uint64_t offset) {
  uint32_t width = term_width(g, term);
  return width < 64 ? offset & ((UINT64_C(1) << width) - 1) : offset;
}

Address address_of(Graph *g, uint32_t space, Term term) {
  Address address = {space, term, term, 0};
  uint64_t constant;
  while (term_op(g, address.base) == T_ADD &&
         term_as_u64(g, term_node(g, address.base).arg[1], &constant)) {
    address.base = term_node(g, address.base).arg[0];
    address.offset += constant;
  }
  if (term_as_u64(g, address.base, &constant)) {
    address.base = t_zero(g, term_width(g, term));
    address.offset += constant;
  }
  address.offset = wrap_offset(g, term, address.offset);
  return address;
}

Address address_add(Graph *g, Address address, uint64_t offset) {
  address.term = t_add_const(g, address.term, (int64_t)offset);
  address.offset = wrap_offset(g, address.term, address.offset + offset);
  return address;
}

Term address_equal(Graph *g, Address a, Address b) {
  if (a.space != b.space || a.base == b.base)
    return t_bool(g, a.space == b.space && a.offset == b.offset);
  return t_eq(g, a.term, b.term);
}

static Element first_contents(Machine *m, Address address) {
  Graph *g = m->g;
  if (address.space < PRIVATE_SPACE) {
    char name[32];
    (void)snprintf(name, sizeof name, "memory%u", address.space);
    return element_of(g, term_apply(g, name, false, 8, address.term));
  }
  Term contents = m->objects.items[address.space - PRIVATE_SPACE].contents;
  if (!contents)
    return element_of(g, machine_choice(m, 8));
  uint32_t width = term_width(g, contents) + 32;
  Term shift = t_concat(g, t_zext(g, address.term, width - 3), t_zero(g, 3));
  return element_of(g, t_extract(g, t_binary(g, T_LSHR, t_zext(g, contents, width), shift), 0, 8));
}

static Term write_hits(Graph *g, const Memory *write, Address address) {
  if (write->kind == WRITE_UNKNOWN)
    return t_bool(g, address.space < PRIVATE_SPACE);
  if (write->kind == WRITE_BYTE || write->address.space != address.space)
    return address_equal(g, write->address, address);
  return t_ult(g, t_sub(g, address.term, write->address.term), write->length);
}

// How far into the range the address lies, or at least `length` if that is not plain.
static uint64_t place_in(Address address, Address start, uint64_t length) {
  bool comparable = address.space == start.space && address.base == start.base;
  return comparable ? address.offset - start.offset : length;
}

// An expansion of memcpy loads again after it has stored. Where `before` is defined, a store to one
// byte of the target cannot change any other byte of the source.
static bool is_kept_apart(const Machine *m, const Memory *write, Address address) {
  if (!m->reference || write->kind != WRITE_BYTE)
    return false;
  EACH (copy, m->reference->copies) {
    uint64_t stored = place_in(write->address, copy->target, copy->length);
    uint64_t loaded = place_in(address, copy->source, copy->length);
    if (stored < copy->length && loaded < copy->length && stored != loaded &&
        (copy->guard == write->guard || term_is_ones(m->g, copy->guard)))
      return true;
  }
  return false;
}

static Element written_byte(Machine *m, const Memory *write, Address address, Term known) {
  Graph *g = m->g;
  if (write->kind == WRITE_UNKNOWN) {
    const char *name = arena_printf(m->arena, "memory%u.after-effect", address.space);
    Term place = t_concat(g, write->epoch, address.term);
    Element byte = element_of(g, term_apply(g, name, false, 8, place));
    if (write->may_poison)
      byte.poison = term_apply(g, arena_printf(m->arena, "%s.poison", name), false, 1, place);
    return byte;
  }
  if (write->kind != WRITE_COPY)
    return write->byte;
  Term distance = t_sub(g, address.term, write->address.term), source = write->source.term;
  source = t_add(g, source, t_zext(g, distance, term_width(g, source)));
  return memory_read(m, write->older, address_of(g, write->source.space, source), known);
}

static Element read_chain(Machine *m, const Memory *chain, Address address, Term known,
                          uint64_t visit);

static Element read_join(Machine *m, const Memory *join, Address address, Term known,
                         uint64_t visit) {
  if (*join->visit != visit) {
    Element chosen = read_chain(m, join->older, address, known, visit);
    *join->found =
        element_ite(m->g, join->guard, chosen, read_chain(m, join->other, address, known, visit));
    *join->visit = visit;
  }
  return *join->found;
}

static Element read_chain(Machine *m, const Memory *chain, Address address, Term known,
                          uint64_t visit) {
  Graph *g = m->g;
  typedef struct {
    Term hits;
    Element byte;
  } Candidate;
  LIST(Candidate) candidates = {0};
  Element byte = {0};
  for (const Memory *write = chain; write && !byte.bits && !g->fault; write = write->older) {
    if (write->kind == WRITE_JOIN) {
      byte = read_join(m, write, address, known, visit);
      break;
    }
    if (write->kind == WRITE_BYTE && write->address.base == address.base &&
        write->address.offset != address.offset)
      continue;
    if (is_kept_apart(m, write, address))
      continue;
    Term hits = write_hits(g, write, address);
    hits = write->guard == known ? hits : t_and(g, write->guard, hits);
    if (term_is_ones(g, hits))
      byte = written_byte(m, write, address, known);
    else if (!term_is_zero(g, hits))
      PUSH(m->arena, candidates, {hits, written_byte(m, write, address, known)});
  }
  if (!byte.bits)
    byte = first_contents(m, address);
  for (uint32_t i = candidates.count; i--;)
    byte = element_ite(g, candidates.items[i].hits, candidates.items[i].byte, byte);
  return byte;
}

Element memory_read(Machine *m, const Memory *chain, Address address, Term known) {
  return read_chain(m, chain, address, known, ++m->world->reads);
}

// A read through a copy reads all older writes twice.
enum { MAX_COPIES = 10 };

void memory_write(Machine *m, Memory write) {
  write.guard = m->path == m->memory_scope ? t_bool(m->g, true) : m->path;
  write.older = m->memory;
  m->memory = arena_copy(m->arena, &write, sizeof write);
  uint32_t copies = 0;
  for (const Memory *w = m->memory; w && write.kind == WRITE_COPY; w = w->older)
    copies += w->kind == WRITE_COPY;
  if (copies > MAX_COPIES)
    machine_fail(m, "more than %d long memory copies", MAX_COPIES);
}

const Memory *memory_join(Machine *m, Term condition, const Memory *chosen, const Memory *other) {
  if (chosen == other || term_is_const(m->g, condition))
    return term_is_zero(m->g, condition) ? other : chosen;
  Memory join = {WRITE_JOIN,
                 condition,
                 .older = chosen,
                 .other = other,
                 .visit = NEW(m->arena, uint64_t, 1),
                 .found = NEW(m->arena, Element, 1)};
  return arena_copy(m->arena, &join, sizeof join);
}

void memory_forget(Machine *m, Term number) {
  memory_write(m,
               (Memory){.kind = WRITE_UNKNOWN, .epoch = number, .may_poison = m->function->is_ir});
  resources_change(m, t_bool(m->g, true));
}

void memory_forget_all(Machine *m, Term number) { memory_forget(m, number); }

static Term collect_changes(Machine *m, const Memory *memory, Writes *writes, uint64_t visit) {
  Graph *g = m->g;
  for (; memory && memory->kind < WRITE_UNKNOWN; memory = memory->older)
    if (memory->address.space < PRIVATE_SPACE)
      PUSH(m->arena, *writes, memory);
  if (!memory)
    return t_ones(g, POSITION_WIDTH);
  if (memory->kind == WRITE_UNKNOWN)
    return term_is_ones(g, memory->guard) ? memory->epoch
                                          : t_ite(g, memory->guard, memory->epoch,
                                                  collect_changes(m, memory->older, writes, visit));
  if (*memory->visit != visit) {
    Term chosen = collect_changes(m, memory->older, writes, visit);
    memory->found->bits =
        t_ite(g, memory->guard, chosen, collect_changes(m, memory->other, writes, visit));
    *memory->visit = visit;
  }
  return memory->found->bits;
}

Term memory_changes(Machine *m, const Memory *memory, Writes *writes) {
  return collect_changes(m, memory, writes, ++m->world->reads);
}

bool memory_same(Machine *m, const Memory *before, const Memory *after, Sight sight) {
  (void)sight;
  Writes writes = {0};
  Term always = t_bool(m->g, true);
  if (memory_changes(m, before, &writes) != memory_changes(m, after, &writes))
    return false;
  EACH (write, writes)
    if ((*write)->kind != WRITE_BYTE || memory_read(m, before, (*write)->address, always).bits !=
                                            memory_read(m, after, (*write)->address, always).bits)
      return false;
  return true;
}
