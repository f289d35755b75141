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

static void add_fault(Pairing *pairing, const char *cause) {
  PUSH(pairing->g->arena, pairing->run.p->faults, {t_bool(pairing->g, true), cause});
}

static bool may_share(const Global *a, const Global *b) {
  return a->constant && b->constant && (a->unnamed_address || b->unnamed_address);
}

static void expect_apart(Pairing *pairing, const Global *global, const Global *whole,
                         int64_t start) {
  EACH (other, pairing->before->function->globals) {
    int64_t next;
    if (other != global && !other->alias && !may_share(global, other) &&
        symbol_definition(pairing->run.p, other->name, &next) == whole &&
        next < start + (int64_t)global->size && start < next + (int64_t)other->size) {
      add_fault(pairing,
                arena_printf(pairing->g->arena, "@%s overlaps @%s", global->name, other->name));
      return;
    }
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
      processor_given_aligned(p, whole, emitted->align);
      place_global(pairing->before, (ObjectPlace){global->name, t_add_const(p->g, whole, start)});
    } else if (global->defined && alignment_of(emitted, start) > global->align) {
      processor_given_aligned(p, ir_symbol(p, global->name), alignment_of(emitted, start));
    }
  }
}

static bool names_section(Pairing *pairing, const Global *global) {
  EACH (fact, pairing->before->function->facts)
    if (fact->owner == OF_GLOBAL && strstr(fact->kind, "section") &&
        !strcmp(fact->symbol, global->name))
      return true;
  return false;
}

static void expect_section(Pairing *pairing, const Global *global, const Global *emitted) {
  const char *wrong = emitted->thread_local != global->thread_local
                          ? (global->thread_local ? "all threads share" : "is thread-local")
                      : emitted->constant && !global->constant               ? "cannot be written"
                      : emitted->unnamed_address && !global->unnamed_address ? "a linker may merge"
                                                                             : NULL;
  if (wrong && !names_section(pairing, global))
    add_fault(pairing,
              arena_printf(pairing->g->arena, "@%s in a section that %s", global->name, wrong));
}

static void expect_same_global(Pairing *pairing, const Global *global) {
  Processor *p = pairing->run.p;
  int64_t start = 0;
  const Global *named = symbol_emitted(p, global->name);
  const Global *emitted =
      named && named->alias ? symbol_definition(p, global->name, &start) : named;
  bool is_data = emitted && !emitted->is_function && !global->is_function;
  if (named && named->alias && !is_data)
    machine_fail(pairing->after, "an alias named %s, which the IR does not have", global->name);
  if (!is_data || !(emitted->defined || emitted->size))
    return;
  // Code that gives a variable in LDS a constant address has no use for its symbol.
  if (!p->function->is_mir && emitted->address_space && !symbol_is_used(p, named->name))
    return;
  if (named->alias)
    expect_apart(pairing, global, emitted, start);
  if (!global->defined && !global->bytes)
    return;
  if (alignment_of(emitted, start) < global->align)
    add_fault(pairing, arena_printf(pairing->g->arena, "less alignment of @%s than the IR gives it",
                                    global->name));
  expect_section(pairing, global, emitted);
  compare(pairing, global, emitted, (uint64_t)start);
}

void expect_same_data(Pairing *pairing) {
  EACH (global, pairing->before->function->globals)
    if (!global->alias)
      expect_same_global(pairing, global);
}
