// memcpy, memmove, memset and bzero.
#include "model/memory/access.h"
#include "model/ops/load_store.h"
#include "model/state/events.h"

// Up to this length the bytes are written one by one, as an inline expansion writes them.
enum { MAX_UNROLLED_BYTES = 1024 };

// The two ranges of a memcpy are the same or apart.
static void forbid_overlap(Machine *m, Address target, Address source, Term length) {
  Graph *g = m->g;
  if (target.space != source.space)
    return;
  Term to = address_plain(g, target), from = address_plain(g, source);
  machine_undefined(m, t_and(g, ranges_overlap(g, to, length, from, length), t_ne(g, to, from)),
                    "memcpy that overlaps");
  uint64_t size;
  if (term_as_u64(g, length, &size) && size && size <= MAX_UNROLLED_BYTES)
    PUSH(m->arena, m->copies, {m->path, target, source, size});
}

void bulk_write(Machine *m, Bulk kind, Value target, Value source, Element length,
                const MemoryOperand *store, const MemoryOperand *load) {
  Graph *g = m->g;
  if (store->is_volatile || (load && load->is_volatile))
    machine_fail(m, "a volatile memory intrinsic");
  machine_require(m, length.poison, "a length that is poison");
  Address to = memory_access(m, target.type, target.at[0], length.bits, store, true), from = {0};
  Term count = t_zext(g, length.bits, term_width(g, to.term));
  if (kind != BULK_FILL)
    from = memory_access(m, source.type, source.at[0], length.bits, load, false);
  if (kind == BULK_COPY)
    forbid_overlap(m, to, from, count);
  Element filling = kind == BULK_FILL ? value_slice(g, source, 0, 8) : (Element){0};
  Value bytes = {.count = 0};
  uint64_t size;
  if (term_as_u64(g, length.bits, &size) && size <= MAX_UNROLLED_BYTES) {
    bytes = (Value){.count = (uint32_t)size, .at = NEW(m->arena, Element, size)};
    for (uint64_t i = 0; i < size; i++)
      bytes.at[i] =
          filling.bits ? filling : memory_read(m, m->memory, address_add(g, from, i), m->path);
    bytes = filling.bits ? bytes : same_bytes(m, bytes);
    memory_store(m, to, bytes.at, bytes.count);
  } else if (filling.bits) {
    memory_fill(m, to, count, filling);
  } else {
    memory_copy(m, to, from, count);
  }
  note_sighting(m, target.at[0].bits, bytes, count, true);
  if (!filling.bits)
    note_sighting(m, source.at[0].bits, bytes, count, false);
}

static void transfer(Step *s) {
  const Instruction *instruction = s->instruction;
  bool zeroes = instruction->uses.count == 3 && !s->in[2].count;
  const MemoryOperand unstated = {.align = 1}, *store = &unstated, *load = &unstated;
  EACH (access, instruction->memory)
    *(access->store ? &store : &load) = access;
  bulk_write(s->m, (Bulk)parameter(s), s->in[0],
             zeroes ? value_of(s->g, t_zero(s->g, 8)) : s->in[1], s->in[zeroes ? 1 : 2].at[0],
             store, load);
}

static const Operation operations[] = {
    {WHOLE("G_MEMCPY", "=pqx*", transfer, BULK_COPY)},
    {WHOLE("G_MEMCPY_INLINE", "=pqx*", transfer, BULK_COPY)},
    {WHOLE("G_MEMMOVE", "=pqx*", transfer, BULK_MOVE)},
    {WHOLE("G_MEMSET", "=pxx*", transfer, BULK_FILL)},
    {WHOLE("G_BZERO", "=px#", transfer, BULK_FILL)},
};

const Family bulk_memory_family = {"memory", NULL, operations, COUNT_OF(operations)};
