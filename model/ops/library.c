// Calls that the legalizer makes to compiler-rt and libm: where their operands travel. Bits of an
// argument that the caller did not set are arbitrary, so a call to the routine for another width is
// refuted.
#include "model/ops/control.h"
#include "model/ops/linkage.h"
#include "model/ops/routines.h"
#include "model/state/registers.h"

#include <string.h>

typedef struct {
  Step *step;
  const Target *target;
  uint32_t word;
  uint32_t used[2]; // integer and float registers so far
} Call;

// The call's own name for a register of the convention, which may be a part of it. NULL if none.
static const char *named_by_call(Machine *m, Operands operands, const char *conventional) {
  RegisterParts wanted = register_parts(m, conventional);
  EACH (candidate, operands) {
    RegisterParts parts = {0};
    if (wanted.count && candidate->kind == OPERAND_PHYSICAL &&
        m->setting->target->locate(m, candidate->text, &parts) && parts.items[0].unit &&
        !strcmp(parts.items[0].unit, wanted.items[0].unit))
      return candidate->text;
  }
  return NULL;
}

// The registers for the next argument or result, low part first, and the bits that each holds.
static uint32_t assign(Call *call, const Parameter *p, const char *registers[2],
                       uint32_t *part_bits) {
  Machine *m = call->step->m;
  uint32_t bits = p->type.bits, word = call->word;
  *part_bits = bits;
  registers[0] = p->type.floating ? call->target->call_register(m, bits, call->used[1]) : NULL;
  if (registers[0]) {
    call->used[1]++;
    return 1;
  }
  if (bits > 2 * word)
    machine_fail(m, "a library call that passes a value in memory");
  uint32_t count = bits > word ? 2 : 1;
  *part_bits = bits > word ? word : bits;
  for (uint32_t i = 0; i < count; i++)
    registers[i] = call->target->call_register(m, 0, call->used[0]++);
  return count;
}

static bool sign_fills_register(const Call *call, const Parameter *p) {
  return call->target->extends_call_arguments && p->passing & PASS_SIGNEXT &&
         p->type.bits < call->word;
}

static Value take_argument(Call *call, const Parameter *p) {
  Machine *m = call->step->m;
  Graph *g = m->g;
  const char *registers[2];
  uint32_t bits, count = assign(call, p, registers, &bits);
  Value parts[2];
  for (uint32_t i = 0; i < count; i++) {
    const char *name = named_by_call(m, call->step->instruction->implicit_uses, registers[i]);
    Value set = name ? register_read(m, name, 0, NO_REGISTER) : (Value){.count = 0};
    if (name) {
      register_retract(m, name);
      register_spoil(m, name, false);
    }
    if (set.count && value_width(g, set) > bits && !sign_fills_register(call, p))
      set = value_cut(g, set, 0, bits);
    Element all = set.count ? value_whole(g, set) : element_of(g, machine_choice(m, bits));
    Element part = {extend_arbitrarily(m, all.bits, bits), all.poison};
    if (sign_fills_register(call, p)) {
      Term word = extend_arbitrarily(m, all.bits, call->word);
      part = machine_violate(m, part, t_ne(g, word, t_sext(g, part.bits, call->word)));
    }
    parts[i] = value_scalar(g, part);
  }
  return value_scalar(g, value_whole(g, value_join(g, parts, count)));
}

static void give_result(Call *call, const Parameter *p, Value value) {
  Machine *m = call->step->m;
  const char *registers[2];
  uint32_t bits, count = assign(call, p, registers, &bits);
  for (uint32_t i = 0; i < count && !m->failure; i++) {
    Element part = value_slice(m->g, value, i * bits, bits);
    if (sign_fills_register(call, p))
      part.bits = t_sext(m->g, part.bits, call->word);
    const char *name = named_by_call(m, call->step->instruction->implicit_defs, registers[i]);
    // Without that definition the register is only clobbered, unless this call is the return.
    if (!name && parameter(call->step) == TAIL_CALL)
      name = registers[i];
    uint32_t room = name ? register_width(m, name) : 0;
    if (room && room < term_width(m->g, part.bits))
      part.bits = t_zext(m->g, part.bits, room);
    if (room) {
      register_receive(m, name, value_scalar(m->g, part));
      register_spoil(m, name, true);
    }
  }
}

static bool is_plain_mask(const Target *target, const char *name) {
  for (const CallMask *mask = target->masks; mask->names; mask++)
    if (has_word(mask->names, name))
      return !mask->is_special;
  return false;
}

static void run_routine(Call *call, const Routine *routine) {
  Machine *m = call->step->m;
  const Signature *signature = &routine->signature;
  Value *in = NEW(m->arena, Value, signature->parameters.count);
  for (uint32_t i = 0; i < signature->parameters.count; i++)
    in[i] = take_argument(call, &signature->parameters.items[i]);
  if (m->failure)
    return;
  RoutineOutcome outcome = routine_run(m, routine, in);
  for (uint32_t i = 0; i < outcome.store_count; i++) {
    Value value = outcome.stores[i].value;
    MemoryOperand access = {.type = value.type, .align = value.type.bits / 8};
    store_value(m, outcome.stores[i].pointer, &access, value);
  }
  const MemoryOperand bytes = {.align = outcome.bulk.align};
  if (outcome.is_bulk)
    bulk_write(m, outcome.bulk.kind, outcome.bulk.target, outcome.bulk.source, outcome.bulk.length,
               &bytes, &bytes);
  // Of the masks that preserve more than the C convention, one says that the first argument
  // returns.
  const char *mask = call_mask(call->step->instruction);
  bool returns_first = outcome.is_bulk && signature->results.count;
  if (mask && !is_plain_mask(call->target, mask) && !(returns_first && strstr(mask, "_thisreturn")))
    machine_fail(m, "a library call with the register mask %s", mask);
  registers_call(m, mask, 0);
  EACH (defined, call->step->instruction->implicit_defs)
    if (defined->kind == OPERAND_PHYSICAL)
      register_clobber(m, defined->text);
  call->used[0] = call->used[1] = 0;
  for (uint32_t i = 0; i < signature->results.count; i++)
    give_result(call, &signature->results.items[i], outcome.results[i]);
}

bool library_call(Step *s, const char *name) {
  Call call = {.step = s, .target = s->m->setting->target};
  Routine routine;
  if (!call.target || !call.target->call_register || !routine_find(s->m, name, &routine))
    return false;
  EACH (used, s->instruction->uses)
    if (used->kind != OPERAND_IMMEDIATE && used->immediate)
      machine_fail(s->m, "a call into the middle of %s", name);
  call.word = register_width(s->m, call.target->call_register(s->m, 0, 0));
  run_routine(&call, &routine);
  return true;
}
