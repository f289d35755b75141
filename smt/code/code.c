// Sets the two sides up, runs them, and puts the question.
#include "model/facts/settle.h"
#include "smt/code/pairing.h"

enum { MAX_ROUNDS = 24 };

Guide *guide_new(Arena *arena) {
  Guide *guide = NEW(arena, Guide, 1);
  guide->arena = arena;
  return guide;
}

static bool prepare_code(Pairing *pairing) {
  Machine *m = pairing->after;
  const Function *source = pairing->before->function, *code = m->function;
  const Isa *isa = isa_find(m->setting->triple);
  if (code->unsupported)
    machine_fail(m, "%s", code->unsupported);
  if (!isa)
    machine_fail(m, "machine code for %s",
                 m->setting->triple ? m->setting->triple : "an unknown target");
  if (!source->is_ir)
    machine_fail(m, "machine code whose source is not LLVM IR");
  if (!isa || m->failure)
    return false;
  Run *run = &pairing->run;
  *run = (Run){.p = processor_new(m, isa, source),
               .shortcuts = pairing->guide->shortcuts,
               .endless = endless_callees(m->arena, source),
               .trips = pairing->plan.trips + 1,
               .call = answer_call,
               .trap = answer_trap,
               .run_loop = run_unrolled,
               .context = pairing};
  run->shape = shape_of(m->arena, isa, code, run->shortcuts, run->endless);
  run->waiting = NEW(m->arena, Arrivals, run->shape.graph.blocks.count);
  if (run->shape.flow.irreducible)
    machine_fail(m, "a loop with several entries");
  return !m->failure && passage_open(run, &source->signature);
}

// The IR's arguments are the inputs, and the convention says where the code finds them.
static void enter(Pairing *pairing) {
  const Function *source = pairing->before->function;
  Graph *g = pairing->g;
  Value *arguments = NEW(g->arena, Value, source->arguments.count);
  if (source->arguments.count != source->signature.parameters.count)
    machine_fail(pairing->before, "arguments that do not fit the signature");
  for (uint32_t i = 0; i < source->arguments.count && !pairing->before->failure; i++) {
    RegisterSlot *slot = &pairing->e->slots[source->arguments.items[i].reg];
    Term place = passage_contents(&pairing->run, i);
    if (place)
      slot->latest = slot->merged =
          value_cast(g, value_of(g, t_zext(g, place, slot->latest.type.bits)), slot->latest.type);
    arguments[i] = slot->latest;
  }
  if (!pairing->before->failure)
    passage_enter(&pairing->run, arguments);
}

static void expect_return(Pairing *pairing) {
  Graph *g = pairing->g;
  Run *run = &pairing->run;
  Machine *m = pairing->after;
  passage_close(run);
  if (term_is_zero(g, m->path))
    return;
  if (!pairing->returns.count) {
    processor_demand(run->p, t_bool(g, false), "a return that before does not make");
    return;
  }
  const Signature *signature = &pairing->before->function->signature;
  Approach all = approaches_join(g, pairing->returns, signature->results.count);
  processor_demand(run->p, all.guard, "a return that before does not make");
  processor_demand(run->p, t_eq(g, all.position, m->positions[STREAM_EFFECTS]),
                   "a return after other effects than before has");
  passage_expect(run, &run->own, run->own.placement->results, all.values, pairing->returned, "");
}

// Outputs go first, so that a counterexample shows a wrong value where there is one.
static Query *ask(Pairing *pairing) {
  Graph *g = pairing->g;
  Machine *before = pairing->before, *after = pairing->after;
  before->positions[STREAM_EFFECTS] = after->positions[STREAM_EFFECTS];
  before->calls = after->calls;
  Query *q = query_of(before, after), rest = *q;
  q->obligations.items = NULL;
  q->obligations.count = q->obligations.capacity = 0;
  q->has_effects = true;
  EACH (output, pairing->run.outputs)
    query_add_output(q,
                     (Obligation){.name = output->name, .guard = output->guard, .reg = output->reg},
                     output->expected, value_of(g, output->actual));
  EACH (fault, pairing->run.p->faults)
    query_add_rule(q, fault->cause, fault->condition, false);
  EACH (obligation, rest.obligations)
    PUSH(g->arena, q->obligations, *obligation);
  return q;
}

static bool learns(Pairing *pairing) {
  Guide *guide = pairing->guide;
  pairing->again |= pairing->run.shortcuts.count > guide->shortcuts.count;
  guide->shortcuts = pairing->run.shortcuts;
  if (!pairing->again || ++guide->rounds <= MAX_ROUNDS)
    return pairing->again;
  machine_fail(pairing->after, "code whose shape is not found in %d runs", MAX_ROUNDS);
  return false;
}

Query *code_query(Guide *guide, CodePlan plan, Machine *before, Machine *after, bool *again) {
  Pairing *pairing = NEW(before->arena, Pairing, 1);
  *pairing =
      (Pairing){before->g, guide, plan, before, after, .e = execution_new(before, plan.trips)};
  *again = false;
  if (before->failure || !prepare_code(pairing))
    return NULL;
  enter(pairing);
  if (!before->failure && !after->failure)
    source_run(pairing);
  if (before->failure || after->failure)
    return NULL;
  run_region(&pairing->run, NULL);
  if (!after->failure)
    expect_return(pairing);
  *again = learns(pairing);
  doubt_dropped_calls(pairing);
  expect_same_data(pairing);
  if (!*again && !after->failure) {
    facts_rely(before);
    facts_settle(before, after);
  }
  return *again || before->failure || after->failure || pairing->g->fault ? NULL : ask(pairing);
}
