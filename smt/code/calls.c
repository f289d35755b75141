// Answers the calls and traps of the machine code as the world answers those of the IR.
#include "model/isa/symbols.h"
#include "model/memory/memory.h"
#include "model/ops/routines.h"
#include "model/state/events.h"
#include "smt/code/pairing.h"

typedef LIST(Site *) Candidates;

static bool could_be(const Pairing *pairing, const Site *site, const char *callee, Term address) {
  if (site->callee)
    return callee && !strcmp(site->callee, callee);
  return !callee || value_whole(pairing->g, site->pointer).bits == address;
}

// Those that come from this very position go alone, if there are any. Where a call through a
// pointer stands for several direct ones, each of them is a candidate.
static Candidates candidates_for(Pairing *pairing, const char *callee, Term address) {
  Graph *g = pairing->g;
  Term position = pairing->after->positions[STREAM_EFFECTS];
  Candidates possible = {0}, named = {0}, others = {0};
  EACH (site, pairing->sites) {
    bool in_order = !term_is_zero(g, t_eq(g, site->from, position));
    if (!could_be(pairing, site, callee, address)) {
      if (in_order && (!callee || !site->callee))
        PUSH(g->arena, others, site);
    } else if (in_order && site->from == position && site->guard == pairing->after->path) {
      return (Candidates){arena_copy(g->arena, &site, sizeof(Site *)), 1, 1};
    } else if (in_order) {
      PUSH(g->arena, possible, site);
    } else if (!named.count) {
      PUSH(g->arena, named, site);
    }
  }
  Routine routine;
  if (possible.count || (callee && routine_find(pairing->after, callee, &routine)))
    return possible;
  return named.count ? named : others;
}

// What the code does must not rest on a choice that the IR makes later, in answer to it.
static Term without_choices(Graph *g, Term t) {
  Terms from = {0}, to = {0}, cone = term_cone(g, g->arena, &t, 1);
  EACH (below, cone)
    if (term_op(g, *below) == T_LEAF &&
        g->leaves.items[term_node(g, *below).aux].role == ROLE_BEFORE) {
      PUSH(g->arena, from, *below);
      PUSH(g->arena, to, t_zero(g, term_width(g, *below)));
    }
  if (from.count)
    term_substitute(g, &t, 1, from.items, to.items, from.count);
  return t;
}

static void expect_callee(Pairing *pairing, const Site *site, Term address) {
  Run *run = &pairing->run;
  const char *called = symbol_at(run->p, address);
  if (site->callee && called && !strcmp(called, site->callee))
    return;
  Value expected =
      site->callee ? value_of(pairing->g, ir_symbol(run->p, site->callee)) : site->pointer;
  PUSH(pairing->g->arena, run->outputs,
       {"the callee", pairing->after->path, expected,
        t_zext(pairing->g, address, value_width(pairing->g, expected)), NO_REGISTER});
}

static Value *results_of(Pairing *pairing, const Site *site) {
  Graph *g = pairing->g;
  Value *results = NEW(g->arena, Value, site->instruction->defs.count);
  for (uint32_t i = 0; i < site->instruction->defs.count; i++)
    results[i] = value_of(g, without_choices(g, value_whole(g, site->results[i]).bits));
  return results;
}

static void call_as(Pairing *pairing, Site *site, Term address, bool is_tail) {
  Graph *g = pairing->g;
  Machine *m = pairing->after;
  Run *run = &pairing->run;
  const Signature *signature = site->instruction->signature;
  const char *name = site->callee ? site->callee : "a pointer";
  site->is_matched = true;
  processor_demand(run->p, t_and(g, site->guard, t_eq(g, site->from, m->positions[STREAM_EFFECTS])),
                   arena_printf(g->arena, "a call to %s that before does not make there", name));
  processor_demand(run->p, t_bool(g, is_tail || !signature->must_tail),
                   "a musttail call that keeps the caller's frame");
  expect_callee(pairing, site, address);
  Passage passage = passage_call(run, signature, is_tail);
  if (m->failure)
    return;
  passage_expect(run, &passage, passage.placement->arguments, site->arguments, site->registers,
                 arena_printf(g->arena, " at the call to %s", name));
  const Event *event = &pairing->before->events.items[site->event];
  m->positions[STREAM_EFFECTS] = site->number;
  event_effect(m, event->tag, 0, event->data, event->sees_memory);
  m->positions[STREAM_EFFECTS] = t_add_const(g, site->number, 1);
  if (site->changes_memory)
    memory_forget(m, site->number);
  m->calls++;
  m->path = t_and(g, m->path, site->returns);
  passage_return(run, &passage, results_of(pairing, site));
}

void answer_call(Run *run, Term address, bool is_tail) {
  Pairing *pairing = run->context;
  Graph *g = pairing->g;
  Machine *m = pairing->after;
  const char *callee = symbol_at(run->p, address);
  Candidates candidates = candidates_for(pairing, callee, address);
  if (!candidates.count) {
    if (!callee || !answer_routine(run, callee, is_tail))
      machine_fail(m, "call to %s", callee ? callee : "a pointer");
    return;
  }
  Arrival rest = run_here(run);
  Arrivals onward = {0};
  for (uint32_t i = 0; i < candidates.count && !m->failure; i++) {
    Site *site = candidates.items[i];
    Term chosen =
        i + 1 == candidates.count
            ? t_bool(g, true)
            : without_choices(g, t_and(g, site->guard, t_eq(g, site->from, rest.position)));
    m->path = t_and(g, rest.condition, chosen);
    rest.condition = t_and(g, rest.condition, t_not(g, chosen));
    if (term_is_zero(g, m->path))
      continue;
    run->p->state = state_copy(run->p, &rest.state);
    m->positions[STREAM_EFFECTS] = rest.position;
    call_as(pairing, site, address, is_tail);
    PUSH(g->arena, onward, run_here(run));
  }
  run_resume(run, &onward);
  EACH (name, run->endless)
    if (callee && !strcmp(*name, callee)) {
      processor_demand(run->p, t_bool(g, false),
                       "a call that returns, where the code does not go on");
      m->path = t_bool(g, false);
    }
}

static bool lists(const char *words, const char *word) {
  size_t length = strlen(word);
  for (const char *at = strstr(words, word); at; at = strstr(at + 1, word))
    if ((at == words || at[-1] == ' ') && (!at[length] || at[length] == ' '))
      return true;
  return false;
}

void answer_trap(Run *run, Departure trap) {
  Pairing *pairing = run->context;
  Graph *g = pairing->g;
  Machine *m = pairing->after;
  Term path = m->path, position = m->positions[STREAM_EFFECTS], found = t_bool(g, false);
  Term goes_on = found;
  Strings tags = {0};
  EACH (event, pairing->before->events)
    if (lists(trap.trap, event->tag)) {
      Term same = t_and(g, event->guard, t_eq(g, event->position, position));
      found = t_or(g, found, same);
      if (!strcmp(event->tag, "G_DEBUGTRAP"))
        goes_on = t_or(g, goes_on, same);
      strings_add(g->arena, &tags, event->tag);
    }
  processor_demand(run->p, found, "a trap that before does not have there");
  EACH (tag, tags) {
    bool has_code = trap.address && !strcmp(*tag, "G_UBSANTRAP");
    m->positions[STREAM_EFFECTS] = position;
    event_effect(m, *tag, 0,
                 has_code ? value_of(g, t_zext(g, trap.address, 64)) : (Value){.count = 0}, true);
  }
  m->positions[STREAM_EFFECTS] = t_add_const(g, position, 1);
  m->path = t_and(g, path, without_choices(g, goes_on));
}

// A back end knows what the functions of the C library do, and may do it in their place.
static bool is_builtin(Machine *m, const char *callee) {
  static const char names[] =
      "memcmp bcmp mempcpy memchr strcpy stpcpy strcmp strlen strnlen strstr "
      "memccpy fabs fabsf fabsl copysign copysignf copysignl";
  Routine routine;
  return lists(names, callee) || routine_find(m, callee, &routine);
}

void doubt_dropped_calls(Pairing *pairing) {
  EACH (site, pairing->sites)
    if (site->callee && is_builtin(pairing->before, site->callee) && !site->is_matched)
      machine_fail(pairing->after, "a call to %s that the back end expands", site->callee);
}
