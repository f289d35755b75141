#include "model/isa/copy.h"

enum { MAX_BYTES = 4096 };

static Term bits_of(Graph *g, Value value) { return value_whole(g, value).bits; }

static void copy_in_frame(Processor *p, const BulkCopy *copy) {
  Graph *g = p->g;
  Term target = bits_of(g, copy->target), source = bits_of(g, copy->source);
  Manner manner = {0};
  uint64_t length;
  if (!term_as_u64(g, copy->length.bits, &length) || length > MAX_BYTES) {
    machine_fail(p->m, "a long copy to or from the frame");
    return;
  }
  if (copy->align > 1)
    machine_fail(p->m, "an aligned copy to or from the frame");
  if (copy->kind == BULK_COPY) {
    uint32_t areas[2];
    Term offsets[] = {area_offset(p, target, &areas[0]), area_offset(p, source, &areas[1])};
    if (offsets[0] && offsets[1] && areas[0] == areas[1]) {
      Term apart = t_sub(g, offsets[0], offsets[1]);
      processor_demand(
          p,
          t_or(g, t_is_zero(g, apart),
               t_not(g, t_or(g, t_below(g, apart, length), t_below(g, t_neg(g, apart), length)))),
          "a memcpy between ranges that overlap");
    }
  }
  Term *bytes = NEW(g->arena, Term, length);
  for (uint32_t i = 0; i < length; i++)
    bytes[i] = copy->kind == BULK_FILL ? t_zext(g, source, 8)
                                       : processor_load(p, t_add_const(g, source, i), 1, manner);
  for (uint32_t i = 0; i < length; i++)
    processor_store(p, t_bool(g, true), t_add_const(g, target, i), bytes[i], manner);
}

void processor_copy(Processor *p, const BulkCopy *copy) {
  Graph *g = p->g;
  MemoryOperand access = {.align = copy->align ? copy->align : 1};
  Term ends[] = {bits_of(g, copy->target), bits_of(g, copy->source)};
  bool is_private = false;
  for (int i = 0; i < (copy->kind == BULK_FILL ? 1 : 2); i++) {
    is_private |= area_is_private(p, ends[i]);
    area_expect_reachable(p, ends[i], 0);
    if (p->sightings)
      PUSH(g->arena, *p->sightings,
           {ends[i], 0, t_zext(g, copy->length.bits, p->address_width), !i});
  }
  // A run that only looks for places need not be right, but it has to go on.
  if (is_private &&
      (!p->sightings || term_is_ones(g, t_below(g, copy->length.bits, MAX_BYTES + 1))))
    copy_in_frame(p, copy);
  else
    bulk_write(p->m, copy->kind, copy->target, copy->source, copy->length, &access, &access);
}
