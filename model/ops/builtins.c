// What calls to the C library become where a back end may expand them; see model/exec/builtins.h.
#include "model/ops/routines.h"
#include "model/state/events.h"

// A store to errno, which no operand names.
void domain_error(Machine *m, Term x) {
  Graph *g = m->g;
  Term path = m->path;
  m->path = t_and(g, path, t_binary(g, T_FLT, x, t_zero(g, term_width(g, x))));
  if (!term_is_zero(g, m->path))
    event_effect(m, "a domain error", 0, (Value){.count = 0}, false);
  m->path = path;
}

static void raise_domain_error(Step *s) {
  machine_require(s->m, s->in[0].at[0].poison, "a square root of poison that may set errno");
  domain_error(s->m, s->in[0].at[0].bits);
}

// The first byte is the highest if `ordered`.
static Element compared_bytes(Step *s, uint32_t operand, uint32_t length, bool ordered) {
  MemoryOperand access = {.load = true, .type = {.bits = 8, .lanes = length}, .align = 1};
  Value bytes = same_bytes(s->m, load_value(s->m, s->in[operand], &access));
  Element all = value_whole(s->g, bytes);
  Term reversed = 0;
  for (uint32_t i = 0; ordered && i < bytes.count; i++)
    reversed = t_concat(s->g, reversed, bytes.at[i].bits);
  return (Element){.bits = ordered ? reversed : all.bits, .poison = all.poison};
}

// Any number of the right sign will do for memcmp, and any but zero for bcmp.
static void compare_memory(Step *s) {
  Graph *g = s->g;
  uint32_t length = (uint32_t)immediate(s, 2), width = s->out[0].type.bits;
  uint64_t manner = immediate(s, 3);
  bool ordered = parameter(s);
  s->out[0].at[0] = element_of(g, t_zero(g, width));
  machine_doubt(s->m, t_bool(g, manner & COMPARE_GUESSED),
                "calls to memcmp or bcmp of which the back end expands only some");
  if (!length || s->m->failure)
    return;
  Element x = compared_bytes(s, 0, length, ordered), y = compared_bytes(s, 1, length, ordered);
  Term less = ordered ? t_ult(g, x.bits, y.bits) : t_bool(g, false);
  Term unequal = t_ite(g, less, t_ones(g, width), t_const(g, width, 1));
  if (!(manner & COMPARE_SIGN_ONLY)) {
    Term any = machine_choice(s->m, width), fits = t_not(g, t_is_zero(g, any));
    fits = ordered ? t_and(g, fits, t_eq(g, t_sign(g, any), less)) : fits;
    // Left whole, so that the choice can be guessed to be what the code gives.
    unequal = term_intern(g, T_ITE, width, 0, fits, any, unequal);
  }
  s->out[0].at[0] = (Element){.bits = t_ite(g, t_eq(g, x.bits, y.bits), t_zero(g, width), unequal),
                              .poison = t_or(g, x.poison, y.poison)};
}

static const char as_named[] = "library routines do what their names say";

static const Operation operations[] = {
    {WHOLE("DOMAIN_ERROR", "=z", raise_domain_error, 0), .assumes = as_named},
    {WHOLE("memcmp", "x=*", compare_memory, true), .assumes = as_named},
    {WHOLE("bcmp", "x=*", compare_memory, false), .assumes = as_named},
};

const Family builtins_family = {"library", NULL, operations, COUNT_OF(operations)};
