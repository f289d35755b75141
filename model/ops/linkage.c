#include "model/ops/linkage.h"

#include "model/memory/memory.h"
#include "model/ops/control.h"
#include "model/state/events.h"
#include "model/state/registers.h"

#include <inttypes.h>
#include <stdlib.h>

const char *call_mask(const Instruction *instruction) {
  EACH (used, instruction->uses)
    if (used->kind == OPERAND_OTHER && used->text[0] != '!')
      return used->text;
  return NULL;
}

typedef struct {
  const char *name;
  Value value;
} Passed;

static int compare_passed(const void *a, const void *b) {
  return strcmp(((const Passed *)a)->name, ((const Passed *)b)->name);
}

// The callee sees its operands, the mode and memory. The order of implicit operands means nothing.
static Term observe_call(Step *s, const char *callee) {
  Machine *m = s->m;
  Graph *g = s->g;
  Operands uses = s->instruction->uses, implicit = s->instruction->implicit_uses;
  const char *tag = arena_printf(m->arena, "call %s", callee ? callee : "through a pointer");
  LIST(Value) data = {0};
  for (uint32_t i = 0; i < uses.count; i++) {
    const Operand *used = &uses.items[i];
    if (used->kind == OPERAND_IMMEDIATE)
      PUSH(m->arena, data, value_of(g, t_signed(g, 64, used->immediate)));
    else if (used->kind == OPERAND_CONSTANT)
      PUSH(m->arena, data, value_of(g, term_constant(g, used->bits)));
    else if (used->immediate)
      tag = arena_printf(m->arena, "%s%+" PRId64, tag, used->immediate);
    else if (used->kind == OPERAND_OTHER)
      tag = arena_printf(m->arena, "%s %s", tag, used->text);
    else
      PUSH(m->arena, data, s->in[i]);
  }
  Passed *passed = NEW(m->arena, Passed, implicit.count + 1);
  for (uint32_t i = 0; i < implicit.count; i++)
    passed[i] =
        (Passed){implicit.items[i].text ? implicit.items[i].text : "", s->in[uses.count + i]};
  qsort(passed, implicit.count, sizeof *passed, compare_passed);
  for (uint32_t i = 0; i < implicit.count; i++) {
    tag = arena_printf(m->arena, "%s %s", tag, passed[i].name);
    PUSH(m->arena, data, passed[i].value);
  }
  for (int bit = 0; bit < MODE_COUNT; bit++)
    PUSH(m->arena, data, value_of(g, m->mode[bit]));
  return event_effect(m, tag, 0, value_join(g, data.items, data.count), true);
}

// What the callee leaves in a register depends on the register, and any byte of it may be poison.
static Value answer_in(Machine *m, const char *name, Term position) {
  Graph *g = m->g;
  Value answer = {.at = NEW(m->arena, Element, register_width(m, name) / 8)};
  RegisterParts parts = register_parts(m, name);
  EACH (part, parts) {
    const char *unit = part->unit ? part->unit : name;
    Term bits = term_apply(g, arena_printf(m->arena, "call.result.%s", unit), false,
                           part->unit_width, position);
    Term poison = term_apply(g, arena_printf(m->arena, "call.poison.%s", unit), false,
                             part->unit_width / 8, position);
    for (uint32_t low = part->low; low < part->low + part->width; low += 8)
      answer.at[answer.count++] =
          (Element){t_extract(g, bits, low, 8), t_extract(g, poison, low / 8, 1)};
  }
  return answer;
}

static void unknown_call(Step *s, const char *callee) {
  Machine *m = s->m;
  Term position = observe_call(s, callee);
  memory_forget(m, position);
  m->calls++;
  allow_no_return(m, position);
  registers_call(m, call_mask(s->instruction), position);
  // An explicit definition is the return address.
  for (uint32_t i = 0; i < s->instruction->defs.count; i++) {
    uint32_t width = s->out[i].type.bits ? s->out[i].type.bits : 64;
    const char *name = arena_printf(m->arena, "call.link%u.s%u", i, width);
    for (uint32_t lane = 0; lane < s->out[i].count; lane++)
      s->out[i].at[lane] = element_of(s->g, term_apply(s->g, name, false, width, position));
  }
  EACH (defined, s->instruction->implicit_defs) {
    Value answer =
        defined->kind == OPERAND_PHYSICAL ? answer_in(m, defined->text, position) : (Value){0};
    if (answer.count)
      register_receive(m, defined->text, answer);
  }
}

void mir_call(Step *s, const char *callee) {
  Machine *m = s->m;
  bool is_tail = parameter(s) == TAIL_CALL;
  if (!callee || is_callee_of_before(m, callee))
    unknown_call(s, callee);
  else if (!library_call(s, callee))
    machine_fail(m, "call to %s", callee);
  else if (is_tail)
    machine_leave(m, EXIT_BY_ROUTINE);
  if (is_tail)
    machine_leave(m, EXIT_RETURN);
}
