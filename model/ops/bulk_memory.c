// memcpy, memmove, memset and bzero.
#include "model/memory/memory.h"
#include "model/ops/load_store.h"
#include "model/state/events.h"

// Up to this length the bytes are written one by one, as an inline expansion writes them.
enum { MAX_UNROLLED_BYTES = 1024 };

static void write_each_byte(Machine *m, Memory range, uint32_t length) {
  Graph *g = m->g;
  const Memory *old = m->memory;
  for (uint32_t i = 0; i < length; i++) {
    Element byte = range.kind == WRITE_FILL
                       ? range.byte
                       : memory_read(m, old, address_add(g, range.source, i), m->path);
    memory_write(m, (Memory){.address = address_add(g, range.address, i), .byte = byte});
  }
}

// The two ranges of a memcpy are the same or apart.
static void forbid_overlap(Machine *m, Memory range) {
  Graph *g = m->g;
  if (range.address.space != range.source.space)
    return;
  Term ahead = t_sub(g, range.address.term, range.source.term);
  Term close = t_or(g, t_ult(g, ahead, range.length), t_ult(g, t_neg(g, ahead), range.length));
  machine_undefined(m, t_and(g, close, t_not(g, t_is_zero(g, ahead))), "memcpy that overlaps");
  uint64_t length;
  if (term_as_u64(g, range.length, &length) && length <= MAX_UNROLLED_BYTES)
    PUSH(m->arena, m->copies, {m->path, range.address, range.source, length});
}

void bulk_write(Machine *m, Bulk kind, Value target, Value source, Element length,
                const MemoryOperand *store, const MemoryOperand *load) {
  Graph *g = m->g;
  if (store->is_volatile || (load && load->is_volatile))
    machine_fail(m, "a volatile memory intrinsic");
  machine_require(m, length.poison, "a length that is poison");
  Memory range = {.kind = kind == BULK_FILL ? WRITE_FILL : WRITE_COPY};
  range.address = memory_access(m, target.type, target.at[0], length.bits, store->align, true);
  range.length = t_zext(g, length.bits, term_width(g, range.address.term));
  if (kind == BULK_FILL)
    range.byte = value_slice(g, source, 0, 8);
  else
    range.source = memory_access(m, source.type, source.at[0], length.bits, load->align, false);
  if (kind == BULK_COPY)
    forbid_overlap(m, range);
  uint64_t size;
  if (term_as_u64(g, length.bits, &size) && size <= MAX_UNROLLED_BYTES)
    write_each_byte(m, range, (uint32_t)size);
  else
    memory_write(m, range);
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
