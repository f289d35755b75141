// The calls that the back end makes to compiler-rt and the C library, in place of an operation.
#include "model/isa/copy.h"
#include "model/isa/threads.h"
#include "model/ops/routines.h"
#include "smt/code/pairing.h"

static Term bits_of(Graph *g, Value value) { return value_whole(g, value).bits; }

// The routine may do anything where the operation would give poison.
static Value defined(Machine *m, Value value) {
  Element x = value_whole(m->g, value);
  if (!term_is_zero(m->g, x.poison))
    x.bits = t_ite(m->g, x.poison, machine_choice(m, term_width(m->g, x.bits)), x.bits);
  return value_of(m->g, x.bits);
}

static void set_errno(Machine *m, Value argument) {
  uint32_t first_event = m->events.count;
  Term position = m->positions[STREAM_EFFECTS];
  domain_error(m, bits_of(m->g, argument));
  m->positions[STREAM_EFFECTS] = position_after(m, first_event, position, m->path);
}

static bool answer_thread_address(Run *run, bool is_tail) {
  Processor *p = run->p;
  Parameter *pointer = NEW(p->m->arena, Parameter, 1);
  Signature *signature = NEW(p->m->arena, Signature, 1);
  pointer->type = (Type){.bits = p->address_width, .pointer = true};
  *signature = (Signature){"ccc", {pointer, 1, 1}, .results = {pointer, 1, 1}};
  machine_assume(p->m, "library routines do what their names say");
  Passage passage = passage_call(run, signature, is_tail);
  const Value *arguments = p->m->failure ? NULL : passage_arguments(run, &passage);
  if (p->m->failure)
    return true;
  Value address = value_of(p->g, thread_address(p, bits_of(p->g, arguments[0])));
  passage_return(run, &passage, &address);
  return true;
}

bool answer_routine(Run *run, const char *name, bool is_tail) {
  if (!strcmp(name, "__tls_get_addr"))
    return answer_thread_address(run, is_tail);
  Processor *p = run->p;
  Machine *m = p->m;
  Routine *routine = NEW(m->arena, Routine, 1);
  if (!routine_find(m, name, routine))
    return answer_atomic(run, name, is_tail);
  // The runtimes of older releases may take and give a half as an integer.
  uint32_t release = m->setting->release;
  if (release && release < 17 && strstr(name, "hf"))
    machine_doubt(m, t_bool(m->g, true), "a routine on halves whose convention is the runtime's");
  Passage passage = passage_call(run, &routine->signature, is_tail);
  const Value *arguments = m->failure ? NULL : passage_arguments(run, &passage);
  if (m->failure)
    return true;
  RoutineOutcome outcome = routine_run(m, routine, arguments);
  if (m->failure)
    return true;
  if (function_property(p->source, arena_printf(m->arena, "errno-%s", name)))
    set_errno(m, arguments[0]);
  // The routine's own frame is there while it writes.
  stack_forget_unused(p);
  if (outcome.is_bulk)
    processor_copy(p, &outcome.bulk);
  for (uint32_t i = 0; i < outcome.store_count; i++)
    processor_store(p, t_bool(m->g, true), bits_of(m->g, outcome.stores[i].pointer),
                    bits_of(m->g, defined(m, outcome.stores[i].value)), (Manner){0});
  for (uint32_t i = 0; i < routine->signature.results.count; i++)
    outcome.results[i] = defined(m, outcome.results[i]);
  passage_return(run, &passage, outcome.results);
  return true;
}
