// Sets the two sides up, runs them, and puts the question.
#include "model/base/clock.h"
#include "model/facts/settle.h"
#include "model/isa/atomics.h"
#include "smt/code/places.h"

enum { MAX_ROUNDS = 4 };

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
  EACH (flag, m->setting->flags)
    if (strstr(*flag, "enable-implicit-null-checks"))
      machine_fail(m, "null checks that rest on a handler for faults");
  if (!isa || m->failure)
    return false;
  Guide *guide = pairing->guide;
  if (!guide->shape)
    guide->shape = shape_of(guide->arena, isa, code, endless_callees(guide->arena, source));
  pairing->is_passed = NEW(m->arena, bool, guide->shape->graph.blocks.count);
  pairing->run = (Run){.p = processor_new(m, isa, source),
                       .shape = guide->shape,
                       .call = answer_unshared_call,
                       .context = pairing};
  if (is_proof(pairing)) {
    pairing->run.p->same_address = familiar_address;
    pairing->run.p->same_value = familiar_value;
    m->world->same_bytes = familiar_load;
    pairing->run.p->same_lanes = familiar_lanes;
    pairing->run.p->context = m->world->context = pairing;
  }
  return !m->failure && passage_open(&pairing->run, &source->signature);
}

// Each strand has its own registers, so the execution need know nothing of loops.
static void prepare_source(Pairing *pairing) {
  Arena *arena = pairing->g->arena;
  const Function *source = pairing->before->function;
  Execution *e = pairing->e = execution_new(pairing->before, pairing->plan.trips);
  pairing->flow = e->flow;
  e->flow = (Flow){.loop_of = NEW(arena, const Loop *, source->blocks.count)};
  e->same_undefs = is_proof(pairing);
  pairing->live = liveness_of(arena, source);
  pairing->is_undef = NEW(arena, bool, source->registers.count);
  pairing->waiting = NEW(arena, Strands, source->blocks.count);
  pairing->invariants = NEW(arena, Invariant *, source->blocks.count);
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
  if (pairing->before->failure || !source->blocks.count)
    return;
  places_apply(pairing);
  variadic_enter(pairing);
  Strand first = {.surroundings = surroundings_of(pairing->before)};
  PUSH(g->arena, first.code, passage_enter(&pairing->run, arguments));
  PUSH(g->arena, pairing->waiting[0], first);
}

void keep_time(Pairing *pairing) {
  if (pairing->plan.deadline > 0 && clock_seconds() > pairing->plan.deadline)
    machine_fail(pairing->before, is_proof(pairing) ? "the solver ran out of time"
                                                    : "too large to check within the timeout");
}

Checkpoint checkpoint_of(const Pairing *pairing) {
  return (Checkpoint){*pairing->before,
                      *pairing->after,
                      *pairing->run.p,
                      pairing->run.outputs.count,
                      pairing->owed.obligations.count,
                      pairing->instance.choices.count,
                      pairing->equals.count,
                      pairing->is_astray};
}

void checkpoint_restore(Pairing *pairing, const Checkpoint *checkpoint) {
  *pairing->before = checkpoint->before;
  *pairing->after = checkpoint->after;
  *pairing->run.p = checkpoint->processor;
  pairing->run.outputs.count = checkpoint->outputs;
  pairing->equals.count = checkpoint->equals;
  pairing->is_astray = checkpoint->is_astray;
  pairing->owed.obligations.count = checkpoint->obligations;
  pairing->instance.choices.count = pairing->instance.values.count = checkpoint->choices;
}

static void append_obligations(Query *q, const Query *more) {
  EACH (obligation, more->obligations) {
    PUSH(q->g->arena, q->obligations, *obligation);
    q->obligations.items[q->obligations.count - 1].output += q->outputs;
  }
  EACH (doubt, more->doubts)
    PUSH(q->g->arena, q->doubts, *doubt);
  q->outputs += more->outputs;
  q->failure = q->failure ? q->failure : more->failure;
}

// The surroundings were compared at each return. Outputs go first, so that a counterexample shows
// a wrong value where there is one.
static Query *ask(Pairing *pairing, Surroundings entry) {
  Graph *g = pairing->g;
  Machine *before = pairing->before, *after = pairing->after;
  surroundings_enter(before, entry, t_bool(g, true));
  surroundings_enter(after, entry, t_bool(g, true));
  after->calls = before->calls;
  Query *q = query_of(before, after), rest = *q;
  q->obligations.items = NULL;
  q->obligations.count = q->obligations.capacity = q->outputs = 0;
  rest.doubts.count = 0;
  q->has_effects = true;
  EACH (output, pairing->run.outputs)
    query_add_output(q,
                     (Obligation){.name = output->name, .guard = output->guard, .reg = output->reg},
                     output->expected, value_of(g, output->actual));
  append_obligations(q, &pairing->owed);
  EACH (fault, pairing->run.p->faults)
    query_add_rule(q, fault->cause, fault->condition, false);
  append_obligations(q, &rest);
  return q;
}

// A strand that the flow analysis missed must not be dropped.
static void expect_none_waiting(Pairing *pairing) {
  for (uint32_t block = 0; block < pairing->before->function->blocks.count; block++)
    if (pairing->waiting[block].count && !has_failed(pairing))
      machine_fail(pairing->before, "a jump to a block that is not a successor");
}

// One trip of each loop shows where the code keeps things.
static void glance_only(Pairing *pairing) {
  pairing->plan = (CodePlan){.trips = 1,
                             .only_trips = !pairing->guide->guests->needs_trips,
                             .deadline = pairing->plan.deadline};
  pairing->prover = prover_new(pairing->g, NULL, pairing->plan.deadline);
  pairing->before->sightings = NEW(pairing->g->arena, Sightings, 1);
}

const char *guide_method(const Guide *guide) { return guide->method; }

Query *code_query(Guide *guide, CodePlan plan, Machine *before, Machine *after, bool *again) {
  Graph *g = before->g;
  Pairing *pairing = NEW(g->arena, Pairing, 1);
  *pairing = (Pairing){g,
                       guide,
                       plan,
                       before,
                       after,
                       .owed = {g},

                       .prover = prover_new(g, plan.solver, plan.deadline),
                       .samples = samples_new(g)};
  *again = false;
  guide->method = NULL;
  prepare_source(pairing);
  bool seeks_places = !before->failure && places_are_sought(pairing);
  if (seeks_places)
    glance_only(pairing);
  if (before->failure || !prepare_code(pairing))
    return NULL;
  pairing->run.p->sightings = seeks_places ? NEW(g->arena, Sightings, 1) : NULL;
  Surroundings entry = surroundings_of(before);
  uint32_t edges = guide->shape->added;
  place_globals(pairing);
  enter(pairing);
  source_run(pairing, NULL, NO_BLOCK, NO_BLOCK);
  if (seeks_places) {
    *again = !g->fault;
    if (*again)
      places_learn(pairing);
    return NULL;
  }
  expect_none_waiting(pairing);
  if (before->events.count >> POSITION_SHIFT)
    machine_fail(before, "more than %d volatile bytes and other effects", 1 << POSITION_SHIFT);
  if (has_failed(pairing)) {
    *again = plan.cuts_loops && guide->shape->added > edges && ++guide->rounds <= MAX_ROUNDS;
    return NULL;
  }
  atomics_close(pairing->run.p);
  expect_same_data(pairing);
  facts_rely(before);
  facts_settle(before, after);
  Query *q = has_failed(pairing) ? NULL : ask(pairing, entry);
  if (q && is_proof(pairing))
    claims_settle(pairing, q);
  return q;
}
