// A strategy answers the goal, or replaces it by an equal and simpler one, or passes. Short
// attempts are limited by conflicts or steps where they can be, so that their outcome does not
// depend on the load.
#include "smt/decide/strategies.h"

#include "model/backend/evaluate.h"
#include "model/backend/probe.h"
#include "model/base/clock.h"
#include "model/term/goal.h"
#include "smt/algebra/algebra.h"
#include "smt/diagram/diagram.h"
#include "smt/division/by_constant.h"
#include "smt/division/division.h"
#include "smt/exhaust/exhaust.h"
#include "smt/rounding/rounding.h"
#include "smt/strategy/abstraction.h"
#include "smt/strategy/choices.h"
#include "smt/strategy/estimates.h"
#include "smt/strategy/hard_cases.h"
#include "smt/strategy/profile.h"
#include "smt/strategy/quotients.h"
#include "smt/strategy/reciprocal.h"
#include "smt/strategy/split.h"
#include "smt/strategy/widening.h"
#include "smt/transform/context.h"
#include "smt/transform/division.h"
#include "smt/transform/map.h"

#include <math.h>

enum {
  QUICK_PROBE_RUNS = 32,
  SECOND_PROBE_STEPS = 1 << 19, // terms evaluated
  SHORT_TEST_STEPS = 1 << 22,
  FEW_CONFLICTS = 200,
  SHORT_CONFLICTS = 2000,
  ABSTRACT_CONFLICTS = 20000,
  DIVISION_CONFLICTS = 200000,
  SMALL_DIAGRAM_STEPS = 1 << 18,
  FLOAT_DIAGRAM_STEPS = 1 << 22, // SAT does worse on floats, so a diagram gets more of a chance
  LARGE_DIAGRAM_STEPS = 1 << 23,
  HUGE_DIAGRAM_STEPS = 1 << 24,
  LONG_CONFLICTS = 40000,
  DIAGRAM_CELLS = 100,
  HOPELESS_CELLS = 1000, // about two f32 multiplications
  SEARCHABLE_CELLS = 10000,
  SEARCH_CONFLICTS = 500,
};

typedef struct {
  const SolverOptions *options;
  Z3Session *z3;
  const SideSolver *side;
  Graph *g;
  Term goal;
  Profile profile;
  Effort effort;
  double deadline;
  bool patient;
  const char *steps; // that simplified the goal, each followed by "+"
  uint64_t tested;
} Attempt;

static const double SHORT_INTEGER_SECONDS = 0.25, SWEEP_MARGIN = 1.3;
static const Answer PASS = {.outcome = UNDECIDED};

// The time at which this share of what is left will have passed.
static double after_share(const Attempt *a, double share) {
  return a->deadline - (1 - share) * (a->deadline - clock_seconds());
}

static bool is_hopeless(const Attempt *a) { return a->profile.array_cells > HOPELESS_CELLS; }

static Answer named(Answer answer, const char *method) {
  answer.method = method;
  return answer;
}

static Answer simplified(Attempt *a, Term goal, const char *method) {
  if (term_is_zero(a->g, goal))
    return (Answer){.outcome = IMPOSSIBLE, .method = method};
  if (goal != a->goal) {
    a->goal = goal;
    a->profile = profile_of(a->g, goal);
    if (!strstr(a->steps, method))
      a->steps = arena_printf(a->g->arena, "%s%s+", a->steps, method);
  }
  return PASS;
}

// For an answer to a weaker goal, whose witness need not be one of ours.
static Answer unless_spurious(const Attempt *a, Answer answer) {
  bool spurious = answer.outcome == POSSIBLE &&
                  bits_is_zero(evaluate(a->g->arena, a->g, a->goal, answer.witness));
  return spurious ? PASS : answer;
}

// What may be shown as a counterexample comes from Z3, whose encoding shares nothing with ours.
static Answer through_z3(const Attempt *a, Answer answer) {
  if (answer.outcome != POSSIBLE || a->effort != EFFORT_FULL)
    return answer;
  Answer second = z3_decide_at(a->z3, a->g, a->goal, answer.witness, after_share(a, 0.1));
  if (second.outcome == IMPOSSIBLE)
    return (Answer){.outcome = SOLVER_FAULT, .method = "Z3 rejects the SAT solver's witness"};
  return second.outcome == POSSIBLE
             ? named(second, arena_printf(a->g->arena, "%s+z3", answer.method))
             : answer;
}

static Answer run_probe(Attempt *a, uint64_t runs) {
  ProbeLimits limits = {a->options->seed + a->tested, runs, a->deadline};
  Witness *witness = probe(a->g, a->goal, limits, &a->tested);
  return witness ? (Answer){.outcome = POSSIBLE, .method = "probe", .witness = witness} : PASS;
}

static Answer quick_probe(Attempt *a) { return run_probe(a, QUICK_PROBE_RUNS); }
static Answer second_probe(Attempt *a) {
  return run_probe(a, SECOND_PROBE_STEPS / a->profile.terms);
}

static Answer choices_in_context(Attempt *a) {
  return simplified(a, settle_choices(a->g, fix_inputs(a->g, a->goal)), "rewriting");
}

static Answer by_constants(Attempt *a) {
  if (!a->profile.has_divisions || !a->profile.has_products)
    return PASS;
  const SideSolver *side = a->effort == EFFORT_GLANCE ? NULL : a->side;
  Term goal = recover_divisibility(a->g, a->goal);
  return simplified(a, recover_constant_divisions(side, a->g, goal, after_share(a, 0.25)),
                    "algebra");
}

static Answer widening(Attempt *a) {
  return a->profile.sums < 2
             ? PASS
             : simplified(a, widen_sums(a->g, a->goal, after_share(a, 0.25)), "algebra");
}

static Answer hard_cases(Attempt *a) {
  Witness *witness = is_hopeless(a) ? try_hard_cases(a->g, a->goal, a->deadline) : NULL;
  return witness ? (Answer){.outcome = POSSIBLE, .method = "probe", .witness = witness} : PASS;
}

static Answer rounding(Attempt *a) {
  SatLimits limits = {DIVISION_CONFLICTS, after_share(a, 0.9)};
  return a->profile.has_estimates && impossible_by_rounding(a->g, a->goal, limits)
             ? (Answer){.outcome = IMPOSSIBLE, .method = "error-analysis+sat"}
             : PASS;
}

static Answer algebra(Attempt *a) {
  if (a->profile.sums < 2 && !a->profile.has_products && !a->profile.has_divisions)
    return PASS;
  if (a->profile.has_divisions &&
      term_is_zero(a->g, merge_polynomials(a->g, expand_remainders(a->g, a->goal))))
    return (Answer){.outcome = IMPOSSIBLE, .method = "algebra"};
  return simplified(a, merge_polynomials(a->g, a->goal), "algebra");
}

static Answer abstraction(Attempt *a) {
  if (!a->profile.has_costly)
    return PASS;
  Term goal = a->profile.has_divisions ? expand_remainders(a->g, a->goal) : a->goal;
  SatLimits limits = {ABSTRACT_CONFLICTS, after_share(a, 0.25)};
  Answer answer = named(decide_in_abstract(a->g, goal, limits), "abstraction+sat");
  return a->effort != EFFORT_FULL && answer.outcome == POSSIBLE
             ? PASS
             : through_z3(a, unless_spurious(a, answer));
}

static bool impossible_by_quotients(const Attempt *a, Term goal, int conflicts) {
  return impossible_in_abstract(a->g, relate_divisions(a->g, goal),
                                (SatLimits){conflicts, after_share(a, 0.75)});
}

static Answer estimates(Attempt *a) {
  if (!a->side || !a->profile.has_estimates)
    return PASS;
  Term goal = recover_divisions(*a->side, a->g, a->goal, after_share(a, 0.75));
  if (goal == a->goal)
    return PASS;
  goal = goal_simplify(a->g, goal);
  return impossible_by_quotients(a, goal, DIVISION_CONFLICTS)
             ? (Answer){.outcome = IMPOSSIBLE, .method = "error-analysis+sat"}
             : PASS;
}

static Answer quotients(Attempt *a) {
  return a->profile.has_divisions && !a->profile.has_estimates &&
                 impossible_by_quotients(a, a->goal, ABSTRACT_CONFLICTS)
             ? (Answer){.outcome = IMPOSSIBLE, .method = "abstraction+sat"}
             : PASS;
}

static Answer pruning(Attempt *a) {
  if (!a->profile.array_cells)
    return PASS;
  return simplified(a, prune_choices(a->g, a->goal, !is_hopeless(a), after_share(a, 0.25)),
                    "pruning");
}

static Answer merging(Attempt *a) {
  if (!a->profile.has_costly)
    return PASS;
  return simplified(a, merge_equivalents(a->g, a->goal, after_share(a, 0.25)), "merging");
}

static Answer lemma(Attempt *a) {
  if (!a->side || a->effort != EFFORT_FULL || !a->profile.has_divisions || !a->profile.has_products)
    return PASS;
  return decide_by_reciprocal(*a->side, a->g, a->goal, after_share(a, 0.95));
}

static Answer run_sat(Attempt *a, int conflicts, double deadline) {
  return through_z3(a, named(sat_decide(a->g, a->goal, (SatLimits){conflicts, deadline}), "sat"));
}

static Answer run_diagram(Attempt *a, uint32_t steps) {
  bool impossible = a->profile.array_cells <= DIAGRAM_CELLS &&
                    impossible_by_diagram(a->g, a->goal, steps, after_share(a, 0.5));
  return impossible ? (Answer){.outcome = IMPOSSIBLE, .method = "diagram"} : PASS;
}

static Answer small_diagram(Attempt *a) {
  return run_diagram(a, a->profile.has_floats ? FLOAT_DIAGRAM_STEPS : SMALL_DIAGRAM_STEPS);
}

static Answer large_diagram(Attempt *a) {
  return run_diagram(a, a->patient ? HUGE_DIAGRAM_STEPS : LARGE_DIAGRAM_STEPS);
}

static Answer short_sat(Attempt *a) {
  return is_hopeless(a) ? PASS : run_sat(a, SHORT_CONFLICTS, after_share(a, 0.5));
}

static Answer cheap_sat(Attempt *a) {
  bool is_cheap =
      !a->profile.has_costly || (!a->profile.has_floats && a->profile.array_cells <= DIAGRAM_CELLS);
  return is_cheap ? short_sat(a) : PASS;
}

// A diagram of floats may be long in giving up, and never finds a witness.
static Answer sat_ahead_of_diagram(Attempt *a) {
  return a->profile.has_floats && a->profile.array_cells <= DIAGRAM_CELLS
             ? run_sat(a, FEW_CONFLICTS, after_share(a, 0.25))
             : PASS;
}

static Answer solve_in_integers(void *context, Term goal) {
  const Attempt *a = context;
  return z3_decide_integers(a->z3, a->g, goal, a->deadline);
}

static Answer run_integers(Attempt *a, double deadline) {
  if (a->profile.has_floats || (!a->profile.has_products && !a->profile.has_divisions))
    return PASS;
  Attempt part = *a;
  part.deadline = deadline;
  Term goal = divide_magnitudes(a->g, a->goal);
  Answer answer = split_cases(a->g, goal, ON_SIGN_BITS, solve_in_integers, &part);
  if (answer.outcome == UNDECIDED)
    answer = solve_in_integers(&part, goal);
  return unless_spurious(a, named(answer, "integers"));
}

static Answer short_integers(Attempt *a) {
  return run_integers(a, fmin(after_share(a, 0.25), clock_seconds() + SHORT_INTEGER_SECONDS));
}
static Answer long_integers(Attempt *a) {
  return run_integers(a, after_share(a, a->patient ? 0.2 : 0.1));
}

// SAT is often much faster than running all inputs, so it first gets a part of what that will take.
static Answer all_inputs(Attempt *a) {
  SolverOptions options = *a->options;
  if (a->effort != EFFORT_FULL)
    options.build = NULL;
  Term goal = with_every_error(a->g, without_choices(a->g, a->goal, after_share(a, 0.1)));
  double forecast = exhaust_seconds(a->g, &goal, 1, &options);
  // In a routine run the other cores have cases of their own, and a sweep that is cut short is
  // lost.
  SolverOptions one_core = options;
  one_core.jobs = 1;
  double needed = a->patient ? forecast : SWEEP_MARGIN * exhaust_seconds(a->g, &goal, 1, &one_core);
  if (clock_seconds() + needed > a->deadline)
    return PASS;
  Answer answer = is_hopeless(a)
                      ? PASS
                      : run_sat(a, -1, fmin(clock_seconds() + forecast / 2, after_share(a, 0.25)));
  if (answer.outcome != UNDECIDED)
    return answer;
  answer = exhaust(a->g, goal, &options, after_share(a, 0.98));
  a->tested += goal == a->goal ? answer.tested : 0;
  return unless_spurious(a, answer);
}

// The only input of the goal, if that is as wide as a single. Else 0.
static Term sole_single(Graph *g, Term goal) {
  Terms cone = term_cone(g, g->arena, &goal, 1);
  Term input = 0;
  EACH (t, cone) {
    Node node = term_node(g, *t);
    if (node.op != T_LEAF || g->leaves.items[node.aux].role != ROLE_INPUT)
      continue;
    if (input || node.width != 32)
      return 0;
    input = *t;
  }
  return input;
}

// Error analysis stops where a residual may underflow. Such small inputs are few enough to run.
static Answer rounding_and_denormals(Attempt *a) {
  static const uint32_t small_bits[] = {17, 23};
  Graph *g = a->g;
  Term input = a->profile.has_estimates && a->effort == EFFORT_FULL ? sole_single(g, a->goal) : 0;
  for (size_t i = 0; input && i < COUNT_OF(small_bits); i++) {
    Term high = t_mask(g, 32, small_bits[i], 31 - small_bits[i]);
    Attempt large = *a, small = *a;
    large.goal = t_and(g, a->goal, t_not(g, t_is_zero(g, t_and(g, input, high))));
    if (rounding(&large).outcome != IMPOSSIBLE)
      continue;
    term_substitute(g, &small.goal, 1, &input, &(Term){t_and(g, input, t_not(g, high))}, 1);
    small.profile = profile_of(g, small.goal);
    Answer answer = all_inputs(&small);
    return answer.outcome == IMPOSSIBLE
               ? named(answer, arena_printf(g->arena, "error-analysis+sat+%s", answer.method))
               : PASS;
  }
  return PASS;
}

static Answer long_sat(Attempt *a) {
  if (a->patient)
    return run_sat(a, -1, after_share(a, is_hopeless(a) ? 0.05 : 0.9));
  // Most goals that SAT decides at all take it few conflicts, so a routine run gives up early.
  if (!is_hopeless(a))
    return run_sat(a, LONG_CONFLICTS, after_share(a, 0.5));
  // No proof is to be had, but a mistake that needs one rare input is often easy to find.
  bool affordable = a->effort == EFFORT_FULL && a->profile.array_cells <= SEARCHABLE_CELLS;
  return affordable ? run_sat(a, SEARCH_CONFLICTS, after_share(a, 0.1)) : PASS;
}

static Answer long_test(Attempt *a) {
  if (a->effort != EFFORT_FULL)
    return PASS;
  uint64_t runs = a->patient ? UINT64_MAX : SHORT_TEST_STEPS / a->profile.terms;
  Answer answer = exhaust_sample(a->g, a->goal, runs, a->options, a->deadline);
  a->tested += answer.tested;
  return answer;
}

typedef Answer Strategy(Attempt *a);

// The list ends with NULL.
static Answer try_in_order(Attempt *a, Strategy *const *order) {
  Graph *g = a->g;
  for (unsigned i = 0; order[i] && clock_seconds() < a->deadline; i++) {
    Answer answer = order[i](a);
    if (g->fault)
      break;
    if (answer.outcome == SOLVER_FAULT)
      return answer;
    if (answer.outcome != UNDECIDED)
      return named(answer, arena_printf(g->arena, "%s%s", a->steps, answer.method));
  }
  return (Answer){.outcome = UNDECIDED, .method = "test", .tested = a->tested};
}

static Answer solve_case(void *context, Term goal) {
  static Strategy *const order[] = {algebra, abstraction, short_sat, NULL};
  Attempt part = *(const Attempt *)context;
  part.goal = goal;
  part.profile = profile_of(part.g, goal);
  return try_in_order(&part, order);
}

static Answer case_split(Attempt *a) {
  if (a->profile.has_floats)
    return PASS;
  Attempt cases = *a;
  cases.steps = "split+";
  cases.deadline = after_share(a, 0.25);
  return split_cases(a->g, a->goal, ON_STEERING_BITS, solve_case, &cases);
}

Answer run_strategies(const SolverOptions *options, Z3Session *z3, const SideSolver *side, Graph *g,
                      Term goal, Effort effort, double deadline) {
  static Strategy *const order[] = {quick_probe,
                                    choices_in_context,
                                    estimates,
                                    by_constants,
                                    widening,
                                    algebra,
                                    abstraction,
                                    quotients,
                                    hard_cases,
                                    rounding,
                                    rounding_and_denormals,
                                    pruning,
                                    merging,
                                    sat_ahead_of_diagram,
                                    small_diagram,
                                    case_split,
                                    short_integers,
                                    short_sat,
                                    second_probe,
                                    lemma,
                                    long_integers,
                                    large_diagram,
                                    all_inputs,
                                    long_sat,
                                    long_test,
                                    NULL};
  static Strategy *const glance[] = {quick_probe, choices_in_context, by_constants, widening,
                                     algebra,     abstraction,        quotients,    cheap_sat,
                                     NULL};
  Attempt a = {.options = options,
               .z3 = z3,
               .side = side,
               .g = g,
               .goal = goal,
               .profile = profile_of(g, goal),
               .effort = effort,
               .deadline = deadline,
               .patient = is_patient(deadline - clock_seconds()),
               .steps = ""};
  return try_in_order(&a, effort == EFFORT_GLANCE ? glance : order);
}
