// Atomic updates and fences, as ordered events.
#include "model/memory/memory.h"
#include "model/ops/load_store.h"
#include "model/state/events.h"

#include <inttypes.h>
#include <string.h>

// The memory operand, typed as the register cut to its size. A wider register is one that the
// legalizer widened, and its high bits do not count.
static MemoryOperand access_for(Step *s) {
  MemoryOperand access = s->instruction->memory.items[0];
  Type reg = s->out[0].type;
  if (type_size(access.type) == type_size(reg))
    access.type = reg;
  else if (reg.lanes || access.type.lanes || access.type.bits > reg.bits)
    machine_fail(s->m, "%s whose register and memory types do not match", s->instruction->opcode);
  if (!access.type.bits || type_size(access.type) % 8)
    machine_fail(s->m, "an atomic that is not whole bytes");
  return access;
}

static void give_old_value(Step *s, Value old) {
  for (uint32_t i = 0; i < old.count; i++)
    s->out[0].at[i] =
        (Element){extend_arbitrarily(s->m, old.at[i].bits, s->out[0].type.bits), old.at[i].poison};
}

static Term irregular_update(Graph *g, const char *name, Term old, Term x) {
  if (!strcmp(name, "NAND"))
    return t_not(g, t_and(g, old, x));
  if (!strcmp(name, "UINC_WRAP"))
    return t_ite(g, t_ult(g, old, x), t_add_const(g, old, 1), t_zero(g, term_width(g, x)));
  if (!strcmp(name, "UDEC_WRAP"))
    return t_ite(g, t_or(g, t_is_zero(g, old), t_ult(g, x, old)), x, t_add_const(g, old, -1));
  return t_ite(g, t_ult(g, old, x), old, t_sub(g, old, x));
}

// Most updates are the generic opcode of the same name.
static const char *update_opcode(Arena *arena, const char *name) {
  static const char *const renamed[][2] = {
      {"MAX", "G_SMAX"},     {"MIN", "G_SMIN"},         {"FMAX", "G_FMAXNUM"},
      {"FMIN", "G_FMINNUM"}, {"USUB_SAT", "G_USUBSAT"},
  };
  for (size_t i = 0; i < COUNT_OF(renamed); i++)
    if (!strcmp(name, renamed[i][0]))
      return renamed[i][1];
  return arena_printf(arena, "G_%s", name);
}

enum { GENERIC, EXCHANGE, IRREGULAR };

// A back end may do such an update as a fence and a load.
static bool changes_nothing(Step *s, const char *opcode, Value operand) {
  Graph *g = s->g;
  uint32_t width = operand.type.bits;
  if (operand.count != 1 || operand.type.floating || !term_is_const(g, operand.at[0].bits))
    return false;
  Term sign = t_mask(g, width, width - 1, 1);
  const Term samples[] = {t_zero(g, width), t_ones(g, width), sign, t_not(g, sign)};
  for (size_t i = 0; i < COUNT_OF(samples); i++) {
    Value in[] = {value_cast(g, value_of(g, samples[i]), operand.type), operand};
    if (operation_call(s->m, opcode, 0, operand.type, in, 2).at[0].bits != samples[i])
      return false;
  }
  return true;
}

static void update(Step *s) {
  Graph *g = s->g;
  const char *name = s->operation->opcode + strlen("G_ATOMICRMW_");
  MemoryOperand access = access_for(s);
  if (s->m->failure)
    return;
  Address address;
  Value in[] = {atomic_read(s->m, s->in[0], &access, &address),
                value_cast(g, s->in[1], access.type)};
  Value updated = in[1];
  if (parameter(s) == GENERIC) {
    const char *opcode = update_opcode(s->m->arena, name);
    updated = operation_call(s->m, opcode, 0, access.type, in, 2);
    if (s->m->side == ROLE_BEFORE && !s->m->failure && changes_nothing(s, opcode, in[1]))
      machine_doubt(s->m, t_bool(g, true), "an atomic update that changes nothing");
  } else if (parameter(s) == IRREGULAR) {
    updated = value_new(g, access.type);
    for (uint32_t i = 0; i < updated.count; i++)
      updated.at[i] = (Element){irregular_update(g, name, in[0].at[i].bits, in[1].at[i].bits),
                                t_or(g, in[0].at[i].poison, in[1].at[i].poison)};
  }
  atomic_write(s->m, &access, address, updated, t_bool(g, true));
  give_old_value(s, in[0]);
}

void compare_exchange(Step *s, Value expected, Value replacement) {
  Graph *g = s->g;
  MemoryOperand access = access_for(s);
  if (s->m->failure)
    return;
  Address address;
  Value old = atomic_read(s->m, s->in[0], &access, &address);
  Element found = value_whole(g, old), wanted = value_slice(g, expected, 0, type_size(access.type));
  Element success = {t_eq(g, found.bits, wanted.bits), t_or(g, found.poison, wanted.poison)};
  machine_require(s->m, success.poison, "compare-exchange on poison");
  Value updated = value_ite(g, success.bits, value_cast(g, replacement, access.type), old);
  atomic_write(s->m, &access, address, updated, success.bits);
  give_old_value(s, old);
  machine_doubt(s->m,
                t_bool(g, s->instruction->defs.count > 1 && s->out[0].type.bits > access.type.bits),
                "a compare-exchange that is narrower than its registers");
  if (s->instruction->defs.count > 1)
    s->out[1].at[0] = element_of(g, boolean_write(s->m, s->out[1].type, success.bits));
}

static void exchange_if_equal(Step *s) { compare_exchange(s, s->in[1], s->in[2]); }

// The operands are LLVM's numbers for an ordering and a scope.
static void fence(Step *s) {
  enum { ACQUIRE = 4, RELEASE, ACQUIRE_RELEASE, SEQUENTIAL };
  Machine *m = s->m;
  uint64_t ordering = immediate(s, 0), scope = immediate(s, 1);
  uint32_t strength = (ordering != RELEASE ? DOES_ACQUIRE : 0) |
                      (ordering != ACQUIRE ? DOES_RELEASE : 0) |
                      (ordering == SEQUENTIAL ? IS_SEQUENTIAL : 0);
  Event event = {.tag = arena_printf(m->arena, "fence %" PRIu64, scope),
                 .name = arena_printf(m->arena, "fence %" PRIu64 " %" PRIu64, ordering, scope)};
  if (ordering < ACQUIRE || ordering > SEQUENTIAL)
    event.tag = event.name;
  memory_forget(m, event_ordered(m, event, &strength));
}

// These two make up the last trip of a loop; see model/exec/exchange_loop.h. The first trip starts
// from a plain load, which other threads may race with; code generators take that for any value.
static void any_guess(Step *s) {
  for (uint32_t i = 0; i < s->out[0].count; i++)
    s->out[0].at[i] = element_of(s->g, machine_choice(s->m, s->out[0].type.bits));
}

// No such loop could get past poison that an update of `before` finds in memory.
static void succeeds(Step *s) {
  Machine *m = s->m;
  Graph *g = s->g;
  Term ends = s->in[0].at[0].bits;
  if (!m->reference) {
    machine_fail(m, "%s", s->operation->opcode);
    return;
  }
  machine_assume(m, "a loop around a compare-exchange finds no poison, and ends");
  EACH (executed, m->reference->trace)
    if (starts_with(executed->instruction->opcode, "G_ATOMICRMW"))
      ends =
          t_and(g, ends,
                t_not(g, t_and(g, executed->guard, value_whole(g, executed->results[0]).poison)));
  m->possible = t_and(g, m->possible, t_or(g, t_not(g, m->path), ends));
}

static const Operation operations[] = {
    {WHOLE("G_ATOMICRMW_XCHG", "a=@a", update, EXCHANGE)},
    {WHOLE("G_ATOMICRMW_ADD", "i=@i", update, GENERIC)},
    {WHOLE("G_ATOMICRMW_SUB", "i=@i", update, GENERIC)},
    {WHOLE("G_ATOMICRMW_AND", "i=@i", update, GENERIC)},
    {WHOLE("G_ATOMICRMW_NAND", "i=@i", update, IRREGULAR)},
    {WHOLE("G_ATOMICRMW_OR", "i=@i", update, GENERIC)},
    {WHOLE("G_ATOMICRMW_XOR", "i=@i", update, GENERIC)},
    {WHOLE("G_ATOMICRMW_MAX", "i=@i", update, GENERIC)},
    {WHOLE("G_ATOMICRMW_MIN", "i=@i", update, GENERIC)},
    {WHOLE("G_ATOMICRMW_UMAX", "i=@i", update, GENERIC)},
    {WHOLE("G_ATOMICRMW_UMIN", "i=@i", update, GENERIC)},
    {WHOLE("G_ATOMICRMW_FADD", "f=@f", update, GENERIC)},
    {WHOLE("G_ATOMICRMW_FSUB", "f=@f", update, GENERIC)},
    {WHOLE("G_ATOMICRMW_FMAX", "f=@f", update, GENERIC)},
    {WHOLE("G_ATOMICRMW_FMIN", "f=@f", update, GENERIC)},
    {WHOLE("G_ATOMICRMW_FMAXIMUM", "f=@f", update, GENERIC)},
    {WHOLE("G_ATOMICRMW_FMINIMUM", "f=@f", update, GENERIC)},
    {WHOLE("G_ATOMICRMW_UINC_WRAP", "i=@i", update, IRREGULAR)},
    {WHOLE("G_ATOMICRMW_UDEC_WRAP", "i=@i", update, IRREGULAR)},
    {WHOLE("G_ATOMICRMW_USUB_COND", "i=@i", update, IRREGULAR)},
    {WHOLE("G_ATOMICRMW_USUB_SAT", "i=@i", update, GENERIC)},
    {WHOLE("G_ATOMIC_CMPXCHG", "a=@aa", exchange_if_equal, 0)},
    {WHOLE("G_ATOMIC_CMPXCHG_WITH_SUCCESS", "ab=@aa", exchange_if_equal, 0)},
    {WHOLE("ANY_GUESS", "a=a*", any_guess, 0)},
    {WHOLE("SUCCEEDS", "=x*", succeeds, 0)},
    {WHOLE("G_FENCE", "=##", fence, 0)},
};

const Family atomic_family = {"atomic", NULL, operations, COUNT_OF(operations)};
