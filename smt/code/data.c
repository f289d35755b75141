// The first contents of the globals that the function can reach must be those of the IR.
#include "model/isa/symbols.h"
#include "model/memory/object.h"
#include "smt/code/pairing.h"

#include <inttypes.h>

static uint8_t byte_of(const uint8_t *bytes, uint64_t at) { return bytes ? bytes[at] : 0; }

static bool has_fixup_at(const Global *global, uint64_t at) {
  EACH (fixup, global->fixups)
    if (at - fixup->offset < fixup->size)
      return true;
  return false;
}

static void expect_bytes(Pairing *pairing, const Global *global, const Global *emitted,
                         uint64_t start, Extent part) {
  Graph *g = pairing->g;
  uint32_t size = (uint32_t)(part.high - part.low);
  Term expected = data_read(pairing->run.p, global, true, (uint64_t)part.low, size);
  Term actual = data_read(pairing->run.p, emitted, false, start + (uint64_t)part.low, size);
  if (expected != actual)
    PUSH(g->arena, pairing->run.outputs,
         {arena_printf(g->arena, "@%s[%" PRId64 "]", global->name, part.low), t_bool(g, true),
          value_of(g, expected), actual, NO_REGISTER});
}

static void compare(Pairing *pairing, const Global *global, const Global *emitted, uint64_t start) {
  if (start + global->size > emitted->size) {
    machine_fail(pairing->after, "a definition of @%s that is shorter than its type", global->name);
    return;
  }
  EACH (fixup, global->fixups)
    expect_bytes(pairing, global, emitted, start,
                 (Extent){(int64_t)fixup->offset, (int64_t)(fixup->offset + fixup->size)});
  EACH (fixup, emitted->fixups)
    if (fixup->offset - start < global->size && !has_fixup_at(global, fixup->offset - start))
      machine_fail(pairing->after, "an address in @%s where the IR has none", global->name);
  for (uint64_t at = 0; at < global->size && (global->bytes || emitted->bytes); at++) {
    uint8_t differs = byte_of(global->bytes, at) ^ byte_of(emitted->bytes, start + at);
    if (differs & ~byte_of(global->unknown, at) && !has_fixup_at(global, at)) {
      expect_bytes(pairing, global, emitted, start, (Extent){(int64_t)at, (int64_t)at + 1});
      return;
    }
  }
}

static uint64_t alignment_of(const Global *emitted, int64_t start) {
  uint64_t either = (emitted->align ? emitted->align : 1) | (uint64_t)start;
  return either & -either;
}

static void expect_apart(Pairing *pairing, const Global *global, const Global *whole,
                         int64_t start) {
  for (const Global *other = pairing->before->function->globals.items; other < global; other++) {
    int64_t next;
    if (!other->alias && symbol_definition(pairing->run.p, other->name, &next) == whole &&
        next < start + (int64_t)global->size && start < next + (int64_t)other->size)
      processor_demand(
          pairing->run.p, t_bool(pairing->g, false),
          arena_printf(pairing->g->arena, "@%s overlaps @%s", global->name, other->name));
  }
}

void place_globals(Pairing *pairing) {
  Processor *p = pairing->run.p;
  EACH (global, pairing->before->function->globals) {
    int64_t start;
    const Global *emitted = global->alias ? NULL : symbol_definition(p, global->name, &start);
    if (!emitted || emitted->is_function || global->thread_local)
      continue;
    Term whole = merged_globals(p, emitted->name);
    if (whole) {
      expect_apart(pairing, global, emitted, start);
      processor_given_aligned(p, whole, emitted->align);
      place_global(pairing->before, (ObjectPlace){global->name, t_add_const(p->g, whole, start)});
    } else if (global->defined && alignment_of(emitted, start) > global->align) {
      processor_given_aligned(p, ir_symbol(p, global->name), alignment_of(emitted, start));
    }
  }
}

static void expect_alignment(Pairing *pairing, const Global *global, uint64_t align) {
  if (align < global->align)
    PUSH(pairing->g->arena, pairing->run.p->faults,
         {t_bool(pairing->g, true),
          arena_printf(pairing->g->arena, "less alignment of @%s than the IR gives it",
                       global->name)});
}

void expect_same_data(Pairing *pairing) {
  EACH (global, pairing->before->function->globals) {
    int64_t start;
    if (!global->defined || global->is_function || global->alias)
      continue;
    const Global *emitted = symbol_definition(pairing->run.p, global->name, &start);
    if (!emitted || !emitted->defined || emitted->is_function)
      continue;
    expect_alignment(pairing, global, alignment_of(emitted, start));
    compare(pairing, global, emitted, (uint64_t)start);
  }
}
