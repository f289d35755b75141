#include "smt/accuracy/accuracy.h"

#include "model/backend/evaluate.h"
#include "model/backend/probe.h"
#include "model/backend/sampler.h"
#include "model/base/clock.h"
#include "model/term/primitives.h"
#include "model/term/primitives_random.h"
#include "smt/exhaust/exhaust.h"
#include "smt/refine/instantiate.h"
#include "smt/strategy/hard_cases.h"

#include <math.h>
#include <sys/param.h>

enum { SEARCH_STEPS = 1 << 21, PROBE_STEPS = 1 << 18 };
static const double BRIEF_SWEEP_SECONDS = 0.25;

// What is left of the choices is the payloads of NaNs and the signs of zeros.
static Term without_any_choice(Graph *g, Term t) {
  Instance zeros = {0};
  for (uint32_t i = 0; i < g->leaves.count; i++)
    if (g->leaves.items[i].role != ROLE_INPUT) {
      PUSH(g->arena, zeros.choices, g->leaves.items[i].term);
      PUSH(g->arena, zeros.values, t_zero(g, term_width(g, g->leaves.items[i].term)));
    }
  return instance_of(g, zeros, t);
}

// Half the runs are near the worst input so far.
static void search(Graph *g, Term error, double deadline, Accuracy *out) {
  Arena *scratch = arena_new();
  Evaluator *evaluator = evaluator_new(scratch, g, &error, 1);
  const Layout *layout = evaluator_layout(evaluator);
  Sampler *sampler = sampler_new(scratch, g, layout, 1);
  uint64_t *row = NEW(scratch, uint64_t, layout->limbs),
           *best = NEW(scratch, uint64_t, layout->limbs);
  uint64_t state = 1, runs = SEARCH_STEPS / layout->cone.count + 1, worst = 0;
  for (; out->inputs < runs && (out->inputs % 256 || clock_seconds() < deadline); out->inputs++) {
    if (out->inputs % 2 && layout->slots.count) {
      memcpy(row, best, layout->limbs * sizeof *row);
      const LeafSlot *slot = &layout->slots.items[random_below(&state, layout->slots.count)];
      row[slot->limb] ^=
          random_next(&state) & word64_ones(1 + random_below(&state, MIN(slot->width, 64)));
      row[SEED_LIMB] = random_next(&state);
    } else {
      sampler_next(sampler, row);
    }
    evaluator_run_row(evaluator, row);
    if (*evaluator_value(evaluator, error).limbs > worst) {
      worst = *evaluator_value(evaluator, error).limbs;
      memcpy(best, row, layout->limbs * sizeof *row);
    }
  }
  out->worst = layout_witness(g->arena, layout, best);
  arena_free(scratch);
}

static Term exceeds_worst(Graph *g, Term error, const Witness *worst) {
  return t_ult(g, term_constant(g, evaluate(g->arena, g, error, worst)), error);
}

static bool can_sweep(Graph *g, Term t, const SolverOptions *options, double deadline) {
  double left = deadline - clock_seconds();
  return exhaust_seconds(g, &t, 1, options) <
         (is_patient(left) ? left : fmin(left, BRIEF_SWEEP_SECONDS));
}

static void sweep(Graph *g, Term error, const SolverOptions *options, double deadline,
                  Accuracy *out) {
  Extremes extremes = exhaust_extremes(g, error, false, t_bool(g, true), options, deadline);
  if (!extremes.complete)
    return;
  Term most = term_constant(g, extremes.maximum);
  if (!bits_equal(evaluate(g->arena, g, error, out->worst), extremes.maximum)) {
    Answer at = exhaust(g, t_eq(g, error, most), options, deadline);
    if (at.outcome != POSSIBLE)
      return;
    out->worst = at.witness;
  }
  out->all_inputs = true;
  out->inputs = UINT64_C(1) << exhaust_bits(g, &error, 1);
}

static bool holds(Graph *g, Term t, const Witness *witness) {
  return !bits_is_zero(evaluate(g->arena, g, t, witness));
}

static Witness *find_wrong(const Meter *m, const Witness *worst, double deadline) {
  Graph *g = m->rest.g;
  Term trusted = t_not(g, interpret(g, caveats_any(g, m->rest.doubts), TO_NEXT_FLOAT));
  Term goal = without_any_choice(g, t_and(g, trusted, m->wrong));
  goal = t_and(g, goal, errs_nowhere(g, goal));
  uint64_t tried = 0, runs = PROBE_STEPS / term_cone(g, g->arena, &goal, 1).count + 1;
  Witness *wrong = probe(g, goal, (ProbeLimits){1, runs, deadline}, &tried);
  Witness *exact = witness_copy(g->arena, worst);
  exact->seed = exact->points.count = 0;
  return wrong ? wrong : holds(g, goal, exact) ? exact : NULL;
}

Accuracy measure_accuracy(const Query *q, Tolerances tolerances, const SolverOptions *options,
                          double deadline) {
  Graph *g = q->g;
  Meter m = meter_of(q, tolerances, TO_NEXT_FLOAT);
  Accuracy out = {0};
  Term error = without_any_choice(g, m.error);
  if (g->fault || !m.values.count || has_opaque_function(g, error))
    return out;
  search(g, error, deadline, &out);
  Witness *hard = try_hard_cases(g, exceeds_worst(g, error, out.worst), deadline);
  out.worst = hard ? hard : out.worst;
  if (can_sweep(g, error, options, deadline))
    sweep(g, error, options, deadline, &out);
  out.ulp = double_value(*evaluate(g->arena, g, error, out.worst).limbs);
  out.wrong = find_wrong(&m, out.worst, deadline);
  out.is_tolerated = m.is_tolerated && !holds(g, without_any_choice(g, m.beyond), out.worst);
  witness_set_functions(g, out.worst, m.outputs);
  if (out.wrong)
    witness_set_functions(g, out.wrong, m.outputs);
  return g->fault ? (Accuracy){0} : out;
}

// A value that is free to err must have no other use, or the two could not both be right.
static bool is_used_once(const Meter *m) {
  Graph *g = m->rest.g;
  Terms roots = {0};
  EACH (o, m->rest.obligations)
    PUSH(g->arena, roots,
         t_concat(g, t_concat(g, o->guard, o->expected.poison),
                  o->expected.bits == o->actual.bits ? 0 : o->expected.bits));
  PUSH(g->arena, roots, caveats_any(g, m->rest.excuses));
  Terms cone = term_cone(g, g->arena, roots.items, roots.count);
  EACH (value, m->values) {
    for (const Term *other = m->values.items; other < value; other++)
      if (operation_under(g, *other) == operation_under(g, *value))
        return false;
    EACH (t, cone)
      if (*t == operation_under(g, *value))
        return false;
  }
  return true;
}

const Query *beyond_tolerances(const Query *q, Tolerances tolerances, const SolverOptions *options,
                               double deadline) {
  Graph *g = q->g;
  Meter m = meter_of(q, tolerances, BY_ONE_PLACE);
  if (!m.values.count || !m.is_tolerated || !is_used_once(&m) ||
      without_any_choice(g, m.beyond) != m.beyond || has_opaque_function(g, m.beyond) ||
      exhaust(g, m.beyond, options, deadline).outcome != IMPOSSIBLE)
    return NULL;
  return arena_copy(g->arena, &m.rest, sizeof m.rest);
}
