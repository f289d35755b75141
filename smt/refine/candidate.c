#include "smt/refine/candidate.h"

#include "model/backend/evaluate.h"
#include "model/backend/probe.h"
#include "model/base/clock.h"
#include "smt/strategy/estimates.h"

#include <math.h>
#include <string.h>

double soon(double deadline, double seconds) {
  double then = clock_seconds() + seconds;
  return then < deadline ? then : deadline;
}

static bool holds(Graph *g, Term t, const Witness *witness) {
  return !bits_is_zero(evaluate(g->arena, g, t, witness));
}

bool witness_refutes(const Query *q, const Witness *witness) {
  Graph *g = q->g;
  Term broken = t_bool(g, false);
  EACH (o, q->obligations)
    broken = t_or(g, broken, obligation_fails(q, o));
  EACH (assumed, q->assumed)
    broken = t_and(g, broken, *assumed);
  return holds(g, t_and(g, broken, t_not(g, caveats_any(g, q->excuses))), witness);
}

// A candidate found at the last moment still gets time to be confirmed.
static double grace(double deadline, double seconds) {
  return fmax(deadline, clock_seconds() + seconds);
}

Answer find_repair(const Mismatch *mismatch, const Witness *witness) {
  Graph *g = mismatch->q->g;
  Term repaired = t_not(g, ground(g, mismatch->broken, witness, ROLE_BEFORE));
  return decide(mismatch->solver, g, repaired, EFFORT_QUICK, grace(mismatch->deadline, 1));
}

static const char *opaque_function(Graph *g, Term t) {
  Terms cone = term_cone(g, g->arena, &t, 1);
  EACH (below, cone) {
    Node node = term_node(g, *below);
    if (node.op == T_APPLY && g->functions.items[node.aux].opaque)
      return g->functions.items[node.aux].name;
  }
  return NULL;
}

// Moves to a counterexample on which `wish` holds too, if one turns up in time.
static bool prefer(const Mismatch *mismatch, Term *goal, Term wish, Effort effort, double seconds,
                   Witness **witness) {
  Graph *g = mismatch->q->g;
  Term narrower = t_and(g, *goal, wish);
  if (!holds(g, wish, *witness)) {
    Answer answer = decide(mismatch->solver, g, narrower, effort,
                           soon(grace(mismatch->deadline, 0.1), seconds));
    if (answer.outcome != POSSIBLE || find_repair(mismatch, answer.witness).outcome != IMPOSSIBLE)
      return false;
    *witness = answer.witness;
  }
  *goal = narrower;
  return true;
}

// The poison masks of inputs are all clear or, with `whole`, each all clear or all set.
static Term plain_inputs(Graph *g, bool whole) {
  Term plain = t_bool(g, true);
  for (uint32_t i = 0; i < g->leaves.count; i++) {
    Leaf leaf = g->leaves.items[i];
    if (leaf.role == ROLE_INPUT && !strncmp(leaf.name, "poison(", 7))
      plain = t_and(g, plain,
                    t_or(g, t_is_zero(g, leaf.term),
                         t_and(g, t_bool(g, whole), t_is_zero(g, t_not(g, leaf.term)))));
  }
  return plain;
}

// Some output has other bits, and nothing undefined happened on the way.
static Term plainly_wrong(const Mismatch *mismatch) {
  const Query *q = mismatch->q;
  Graph *g = q->g;
  Term wrong = t_bool(g, false), undefined = t_bool(g, false);
  EACH (o, q->obligations)
    if (o->is_undefined)
      undefined = t_or(g, undefined, o->guard);
    else
      wrong = t_or(g, wrong,
                   t_and(g, obligation_fails(q, o),
                         q->poison_is_real ? t_not(g, o->actual.poison) : t_bool(g, true)));
  return instance_of(g, mismatch->closest, t_and(g, wrong, t_not(g, undefined)));
}

// More convincing than the sign of a zero.
static Term wrong_beyond_sign(const Mismatch *mismatch) {
  Graph *g = mismatch->q->g;
  Term wrong = t_bool(g, false);
  EACH (o, mismatch->q->obligations) {
    uint32_t width = term_width(g, o->expected.bits);
    Obligation low = *o;
    low.expected.bits = t_zext(g, o->expected.bits, width > 1 ? width - 1 : 1);
    low.actual.bits = t_zext(g, o->actual.bits, width > 1 ? width - 1 : 1);
    wrong = t_or(g, wrong, obligation_fails(mismatch->q, &low));
  }
  return instance_of(g, mismatch->closest, wrong);
}

// Lists the points of free functions that the goal reads, as many of them 0 or 1 as can be.
static Witness *simplify_points(Graph *g, Term goal, const Witness *witness) {
  enum { MAX_POINTS = 256 };
  Witness *simple = witness_copy(g->arena, witness);
  Evaluator *evaluator = evaluator_new(g->arena, g, &goal, 1);
  evaluator_run(evaluator, witness);
  Terms cone = term_cone(g, g->arena, &goal, 1);
  simple->seed = simple->points.count = 0;
  EACH (t, cone) {
    Node node = term_node(g, *t);
    if (node.op == T_APPLY)
      witness_set_point(simple, node.aux, evaluator_value(evaluator, node.arg[0]),
                        evaluator_value(evaluator, *t));
  }
  for (uint64_t value = 0; value < 2 && simple->points.count <= MAX_POINTS; value++)
    EACH (point, simple->points) {
      Bits old = point->value;
      if (bits_is_zero(old))
        continue;
      point->value = bits_from_u64(g->arena, old.width, value);
      evaluator_run(evaluator, simple);
      if (bits_is_zero(evaluator_value(evaluator, goal)))
        point->value = old;
    }
  return simple;
}

static Witness *plainest(const Mismatch *mismatch, Term goal, Witness *witness) {
  enum { PROBE_RUNS = 500 };
  Graph *g = mismatch->q->g;
  Term striking = t_and(g, goal, wrong_beyond_sign(mismatch));
  uint64_t tried = 0;
  Witness *other =
      holds(g, striking, witness)
          ? witness
          : probe(g, striking, (ProbeLimits){1, PROBE_RUNS, clock_seconds() + 1}, &tried);
  goal = other ? striking : goal;
  other = simplify_points(g, goal, probe_simplify(g, goal, other ? other : witness));
  return find_repair(mismatch, other).outcome == IMPOSSIBLE ? other : witness;
}

static bool needs_bad_luck(const Mismatch *mismatch, Term wrong, const Witness *witness) {
  Graph *g = mismatch->q->g;
  Term lucky = t_not(g, ground(g, wrong, witness, ROLE_AFTER));
  return decide(mismatch->solver, g, lucky, EFFORT_QUICK, clock_seconds() + 1).outcome !=
         IMPOSSIBLE;
}

// Most choices, such as the NaN of a result that is none, change nothing that is expected.
static void clear_idle_choices(const Mismatch *mismatch, Witness *witness) {
  enum { MAX_CHOICES = 64 };
  Graph *g = mismatch->q->g;
  Terms choices = mismatch->closest.choices;
  if (choices.count > MAX_CHOICES)
    return;
  Terms roots = {0};
  PUSH(g->arena, roots, caveats_any(g, mismatch->q->excuses));
  EACH (o, mismatch->q->obligations) {
    PUSH(g->arena, roots, o->guard);
    PUSH(g->arena, roots, o->expected.bits);
    PUSH(g->arena, roots, o->expected.poison);
    PUSH(g->arena, roots, o->actual.bits);
  }
  Evaluator *first = evaluator_new(g->arena, g, roots.items, roots.count);
  Evaluator *again = evaluator_new(g->arena, g, roots.items, roots.count);
  evaluator_run(first, witness);
  EACH (choice, choices) {
    uint32_t leaf = term_node(g, *choice).aux;
    Bits old = *witness_leaf(witness, leaf);
    witness_set_leaf(witness, leaf, bits_from_u64(g->arena, old.width, 0));
    evaluator_run(again, witness);
    EACH (root, roots)
      if (!bits_equal(evaluator_value(first, *root), evaluator_value(again, *root)))
        witness_set_leaf(witness, leaf, old);
  }
}

static Witness *with_closest_choices(const Mismatch *mismatch, const Witness *witness) {
  Graph *g = mismatch->q->g;
  Instance closest = mismatch->closest;
  Witness *whole = witness_copy(g->arena, witness);
  if (!closest.choices.count)
    return whole;
  Evaluator *evaluator = evaluator_new(g->arena, g, closest.values.items, closest.values.count);
  evaluator_run(evaluator, witness);
  for (uint32_t i = 0; i < closest.choices.count; i++)
    witness_set_leaf(whole, term_node(g, closest.choices.items[i]).aux,
                     evaluator_value(evaluator, closest.values.items[i]));
  clear_idle_choices(mismatch, whole);
  return whole;
}

static const char *cause_of_doubt(const Mismatch *mismatch, Witness *witness) {
  Graph *g = mismatch->q->g;
  // One that no other input escapes says the most.
  EACH (doubt, mismatch->q->doubts)
    if (term_is_ones(g, doubt->condition))
      return doubt->cause;
  const char *errors = describe_errors(g, mismatch->goal, witness);
  if (errors)
    return errors;
  Term goal = mismatch->goal;
  EACH (doubt, mismatch->q->doubts) {
    Term escapes = t_not(g, instance_of(g, mismatch->closest, doubt->condition));
    if (clock_seconds() < mismatch->deadline
            ? !prefer(mismatch, &goal, escapes, EFFORT_QUICK, 0.2, &witness)
            : !holds(g, escapes, witness))
      return doubt->cause;
  }
  return "an input that the model does not cover";
}

// The doubts that hold on the witness. The rest, such as those of a vector's other elements, only
// make it harder to show that these cannot be escaped.
static Term doubts_met(const Mismatch *mismatch, const Witness *witness) {
  Graph *g = mismatch->q->g;
  Term met = t_bool(g, false);
  Terms doubts = {0};
  EACH (doubt, mismatch->q->doubts)
    PUSH(g->arena, doubts, doubt->condition);
  if (!doubts.count)
    return met;
  instance_apply(g, mismatch->closest, doubts.items, doubts.count);
  Evaluator *evaluator = evaluator_new(g->arena, g, doubts.items, doubts.count);
  evaluator_run(evaluator, witness);
  EACH (doubt, doubts)
    if (!bits_is_zero(evaluator_value(evaluator, *doubt)))
      met = t_or(g, met, *doubt);
  return met;
}

Refinement judge_counterexample(const Mismatch *mismatch, Witness *witness) {
  const Query *q = mismatch->q;
  Graph *g = q->g;
  const char *opaque = q->approximate ? "approximate" : opaque_function(g, mismatch->broken);
  if (opaque)
    return (Refinement){.finding = DOUBTFUL, .reason = opaque};
  Term goal = mismatch->goal, wrong = plainly_wrong(mismatch);
  Term trusted = t_not(g, instance_of(g, mismatch->closest, caveats_any(g, q->doubts)));
  double patience = fmax(3, (mismatch->deadline - clock_seconds()) / 4);
  if (!prefer(mismatch, &goal, t_not(g, doubts_met(mismatch, witness)), EFFORT_QUICK, patience,
              &witness) ||
      !prefer(mismatch, &goal, trusted, EFFORT_QUICK, patience, &witness))
    return (Refinement){.finding = DOUBTFUL, .reason = cause_of_doubt(mismatch, witness)};

  // What follows only makes the counterexample easier to read.
  const double moment = 0.2;
  if (!prefer(mismatch, &goal, plain_inputs(g, false), EFFORT_GLANCE, moment, &witness))
    prefer(mismatch, &goal, plain_inputs(g, true), EFFORT_GLANCE, moment, &witness);
  Term always = t_and(g, instance_of(g, instance_of_luck(g, false), wrong),
                      instance_of(g, instance_of_luck(g, true), wrong));
  prefer(mismatch, &goal, t_and(g, wrong, always), EFFORT_GLANCE, moment, &witness);
  witness = plainest(mismatch, goal, witness);

  Refinement found = {.finding = DIFFERS, .witness = with_closest_choices(mismatch, witness)};
  found.needs_bad_luck = needs_bad_luck(mismatch, wrong, witness);
  if (g->fault || !witness_refutes(q, found.witness))
    return (Refinement){.finding = g->fault ? DOUBTFUL : REFINE_FAULT,
                        .reason = g->fault ? g->fault : "a counterexample does not replay"};
  return found;
}
