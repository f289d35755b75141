// One guess at the choices of `before` is tried on each obligation alone. Where it fails, the
// obligations that share choices are taken together, and further guesses are added until none of
// the mismatches that remain can be repaired, or none remains.
#include "smt/refine/refine.h"

#include "model/backend/evaluate.h"
#include "model/backend/probe.h"
#include "model/base/clock.h"
#include "smt/refine/candidate.h"
#include "smt/refine/flags.h"
#include "smt/refine/plain.h"
#include "smt/strategy/estimates.h"

#include <assert.h>
#include <string.h>

enum { REPAIR_ROUNDS = 12, JOINT_PROBE_RUNS = 128 };
static const double OVERRUN_SECONDS = 0.5, PLAIN_VALUE_SECONDS = 3;

// Which leaves a term may depend on, folded into 64 bits: all of them, and the choices of `before`.
typedef struct {
  uint64_t leaves, choices;
} Support;

typedef struct {
  Solver *solver;
  const Query *q;
  Graph *g;
  double deadline;
  LIST(Support) support; // by term
  Flags flags;
  Terms fails;     // the distinct ways to fail an obligation
  uint32_t values; // how many of those, which come first, are by a wrong value
  Instance first;
  Term *first_fails; // under that instance
  bool *done;
  Terms premises; // without choices of `before`
  Term excused;
  Refinement result;
} Search;

static Support support_of(Search *s, Term t) {
  while (s->support.count <= t) {
    Node node = term_node(s->g, s->support.count);
    Support support = {0};
    if (node.op == T_LEAF) {
      support.leaves = UINT64_C(1) << node.aux % 64;
      support.choices = s->g->leaves.items[node.aux].role == ROLE_BEFORE ? support.leaves : 0;
    }
    for (int i = 0; i < 3 && node.arg[i]; i++) {
      assert(node.arg[i] < s->support.count);
      support.leaves |= s->support.items[node.arg[i]].leaves;
      support.choices |= s->support.items[node.arg[i]].choices;
    }
    PUSH(s->g->arena, s->support, support);
  }
  return s->support.items[t];
}

static Term any_of(Graph *g, const Term *terms, uint32_t count) {
  Term any = t_bool(g, false);
  for (uint32_t i = 0; i < count; i++)
    any = t_or(g, any, terms[i]);
  return any;
}

// Leaving a premise out only asks for more, and lets equal elements of a vector share an answer.
// Some have no leaf, as one about what a call returns.
static Term premises_on(Search *s, uint64_t leaves) {
  Term all = t_bool(s->g, true);
  EACH (premise, s->premises)
    if (leaves == UINT64_MAX || support_of(s, *premise).leaves & leaves ||
        term_is_const(s->g, *premise))
      all = t_and(s->g, all, *premise);
  return all;
}

static Term all_premises(Search *s) { return premises_on(s, UINT64_MAX); }

static void add_excuses(Search *s, Instance instance) {
  const Query *q = s->q;
  Term *excuses = NEW(s->g->arena, Term, q->excuses.count);
  for (uint32_t i = 0; i < q->excuses.count; i++)
    excuses[i] = q->excuses.items[i].condition;
  instance_apply(s->g, instance, excuses, q->excuses.count);
  for (uint32_t i = 0; i < q->excuses.count; i++)
    PUSH(s->g->arena, s->premises, t_not(s->g, excuses[i]));
}

static Term *fails_under(Search *s, Instance instance, uint32_t *open) {
  Term *fails = NEW(s->g->arena, Term, s->fails.count);
  for (uint32_t i = 0; i < s->fails.count; i++)
    fails[i] = s->fails.items[i];
  instance_apply(s->g, instance, fails, s->fails.count);
  *open = 0;
  for (uint32_t i = 0; i < s->fails.count; i++)
    *open += !term_is_zero(s->g, fails[i]);
  return fails;
}

// Takes the guess that leaves the fewest obligations to the solver.
static void choose_first_instance(Search *s) {
  uint64_t choices = 0;
  EACH (fails, s->fails)
    choices |= support_of(s, *fails).choices;
  uint32_t fewest = UINT32_MAX, open;
  for (Guess guess = 0; guess < GUESS_ZEROS && fewest && (choices || !guess); guess++) {
    Instance instance = instance_guess(s->q, choices ? guess : GUESS_ZEROS);
    Term *fails = fails_under(s, instance, &open);
    if (open < fewest) {
      fewest = open;
      s->first = instance;
      s->first_fails = fails;
    }
  }
}

static void add_failure(Search *s, Term fails) {
  bool repeated = s->fails.count && s->fails.items[s->fails.count - 1] == fails;
  if (!term_is_zero(s->g, fails) && !repeated)
    PUSH(s->g->arena, s->fails, fails);
}

static void list_failures(Search *s) {
  Graph *g = s->g;
  EACH (o, s->q->obligations)
    if (!o->is_implied && !o->is_undefined)
      add_failure(s, t_and(g, t_and(g, o->guard, t_not(g, o->expected.poison)),
                           t_ne(g, o->expected.bits, o->actual.bits)));
  s->values = s->fails.count;
  EACH (o, s->q->obligations)
    if (o->is_undefined)
      add_failure(s, o->guard);
    else if (!o->is_implied && s->q->poison_is_real)
      add_failure(s, t_and(g, t_and(g, o->guard, t_not(g, o->expected.poison)),
                           poison_beyond(g, o->actual.poison, o->expected.poison)));
}

static Search search_new(Solver *solver, const Query *q, double deadline) {
  Graph *g = q->g;
  Search s = {.solver = solver, .q = q, .g = g, .deadline = deadline, .flags = {g}};
  s.result.finding = REFINES;
  list_failures(&s);
  s.done = NEW(g->arena, bool, s.fails.count);
  s.excused = caveats_any(g, q->excuses);
  choose_first_instance(&s);
  EACH (assumed, q->assumed)
    PUSH(g->arena, s.premises, *assumed);
  add_excuses(&s, s.first);
  if (support_of(&s, s.excused).choices) {
    add_excuses(&s, instance_guess(q, GUESS_ZEROS));
    add_excuses(&s, instance_guess(q, GUESS_ONES));
  }
  return s;
}

static void note_method(Search *s, const char *joined) {
  for (const char *name = joined; name && *name;) {
    size_t length = strcspn(name, "+");
    strings_add(s->g->arena, &s->result.methods, arena_strndup(s->g->arena, name, length));
    name += length + (name[length] == '+');
  }
}

// A fault outranks a counterexample, which outranks a doubt, which outranks a time-out.
static void conclude(Search *s, Refinement found) {
  static const int rank[] = {[UNSETTLED] = 1, [DOUBTFUL] = 2, [DIFFERS] = 3, [REFINE_FAULT] = 4};
  Refinement *result = &s->result;
  if (found.finding == UNSETTLED && result->finding == UNSETTLED && found.tested < result->tested)
    result->tested = found.tested;
  if (rank[found.finding] > rank[result->finding])
    *result = found;
}

static void conclude_from(Search *s, Answer answer) {
  if (answer.outcome == IMPOSSIBLE)
    note_method(s, answer.method);
  else if (answer.outcome == SOLVER_FAULT)
    conclude(s, (Refinement){.finding = REFINE_FAULT, .reason = answer.method});
  else
    conclude(s, (Refinement){.finding = UNSETTLED, .tested = answer.tested});
}

static void conclude_refuted(Search *s, const Mismatch *mismatch, Answer answer) {
  Refinement found = judge_counterexample(mismatch, answer.witness);
  if (answer.method)
    strings_add(s->g->arena, &found.methods, answer.method);
  conclude(s, found);
}

// The obligations that are linked to one through choices of `before`. Marks them as done.
static Mismatch group_around(Search *s, uint32_t member) {
  Graph *g = s->g;
  uint64_t choices = support_of(s, s->fails.items[member]).choices, earlier = 0;
  while (choices != earlier) {
    earlier = choices;
    EACH (fails, s->fails)
      if (support_of(s, *fails).choices & choices)
        choices |= support_of(s, *fails).choices;
  }
  Term fails = t_bool(g, false), first_fails = fails;
  for (uint32_t i = 0; i < s->fails.count; i++)
    if (i == member || support_of(s, s->fails.items[i]).choices & choices) {
      fails = t_or(g, fails, s->fails.items[i]);
      first_fails = t_or(g, first_fails, s->first_fails[i]);
      s->done[i] = true;
    }
  return (Mismatch){s->solver,
                    s->q,
                    t_and(g, fails, t_not(g, s->excused)),
                    t_and(g, all_premises(s), first_fails),
                    s->first,
                    s->deadline};
}

static Answer ask_for_all_choices(Search *s, const Mismatch *mismatch) {
  Term goal = t_and(s->g, mismatch->goal, mismatch->broken);
  return decide_for_all(s->solver, s->g, goal, s->first.choices, soon(s->deadline, 2));
}

static void pursue(Search *s, uint32_t member, Answer answer) {
  Graph *g = s->g;
  Mismatch mismatch = group_around(s, member);
  uint64_t repaired = 0;
  for (int round = 0; answer.outcome == POSSIBLE && !g->fault; round++, repaired++) {
    Answer repair = find_repair(&mismatch, answer.witness);
    if (repair.outcome == IMPOSSIBLE) {
      conclude_refuted(s, &mismatch, answer);
      return;
    }
    // Where an error is allowed, a mismatch that the guesses leave is nearly always that error.
    bool is_error =
        round && (s->q->approximate || describe_errors(g, mismatch.goal, answer.witness));
    if (repair.outcome != POSSIBLE || is_error || round > REPAIR_ROUNDS) {
      answer = (Answer){.outcome = repair.outcome == SOLVER_FAULT ? SOLVER_FAULT : UNDECIDED,
                        .method = repair.method};
      break;
    }
    for (Guess guess = 0; !round && guess < GUESS_COUNT; guess++)
      mismatch.goal =
          t_and(g, mismatch.goal, instance_of(g, instance_guess(s->q, guess), mismatch.broken));
    if (round)
      mismatch.goal =
          t_and(g, mismatch.goal,
                instance_of(g, instance_from_witness(g, repair.witness), mismatch.broken));
    answer = round < REPAIR_ROUNDS ? decide(s->solver, g, mismatch.goal, EFFORT_FULL, s->deadline)
                                   : ask_for_all_choices(s, &mismatch);
  }
  answer.tested += repaired;
  conclude_from(s, answer);
}

// A goal that holds wherever the failure does. One about a value does without poison on entry.
static Term narrow_goal(Search *s, Term fails, bool of_value) {
  if (of_value && has_flags(&s->flags, fails))
    fails = whatever_flags(&s->flags, fails);
  Term premises = premises_on(s, support_of(s, fails).leaves);
  if (!has_flags(&s->flags, fails))
    premises = whatever_flags(&s->flags, premises);
  return t_and(s->g, premises, fails);
}

// Whether the goal holds on the witness, if need be with no input poison.
static bool fits(Search *s, Term goal, Witness **witness) {
  Graph *g = s->g;
  Witness *clear = witness_with_flags_clear(&s->flags, goal, *witness);
  if (!bits_is_zero(evaluate(g->arena, g, goal, clear)))
    *witness = clear;
  return !bits_is_zero(evaluate(g->arena, g, goal, *witness));
}

static Answer decide_unpoisoned_first(Search *s, Term goal) {
  Term clear = with_flags_clear(&s->flags, goal);
  Answer answer = decide(s->solver, s->g, clear, EFFORT_FULL, s->deadline);
  if (clear == goal || (answer.outcome == POSSIBLE && fits(s, goal, &answer.witness)))
    return answer;
  return decide(s->solver, s->g, goal, EFFORT_FULL, s->deadline);
}

static void settle(Search *s, uint32_t index) {
  Graph *g = s->g;
  // Rewriting alone settles many, so a proof is allowed a short overrun.
  if (clock_seconds() > s->deadline + (s->result.finding == REFINES ? OVERRUN_SECONDS : 0)) {
    conclude(s, (Refinement){.finding = UNSETTLED});
    return;
  }
  Term fails = s->first_fails[index];
  Term narrow = narrow_goal(s, fails, index < s->values);
  // Once there can be no proof, a routine run only looks for a plain mistake.
  bool is_lost = s->result.finding != REFINES && !is_patient(s->deadline - clock_seconds());
  Answer answer = decide(s->solver, g, narrow, is_lost ? EFFORT_GLANCE : EFFORT_FULL, s->deadline);
  Term whole = answer.outcome == POSSIBLE ? t_and(g, all_premises(s), fails) : narrow;
  if (whole != narrow && !fits(s, whole, &answer.witness))
    answer = decide_unpoisoned_first(s, whole);
  if (answer.outcome == POSSIBLE)
    pursue(s, index, answer);
  else
    conclude_from(s, answer);
}

static bool is_over(const Search *s) {
  Finding finding = s->result.finding;
  return finding == DIFFERS || finding == REFINE_FAULT || s->g->fault ||
         (finding == DOUBTFUL && s->q->approximate);
}

static void pursue_witness(Search *s, Answer answer, bool search_on) {
  Graph *g = s->g;
  for (uint32_t i = 0; i < s->fails.count && !is_over(s); i++) {
    if (s->done[i] || term_is_zero(g, ground(g, s->first_fails[i], answer.witness, ROLE_BEFORE)))
      continue;
    if (search_on) {
      pursue(s, i, answer);
      continue;
    }
    Mismatch mismatch = group_around(s, i);
    if (find_repair(&mismatch, answer.witness).outcome == IMPOSSIBLE)
      conclude_refuted(s, &mismatch, answer);
  }
}

static Term first_mismatch(Search *s) {
  return t_and(s->g, all_premises(s), any_of(s->g, s->first_fails, s->fails.count));
}

// A wrong output should not wait behind the proof of a right one.
static uint64_t probe_jointly(Search *s) {
  uint64_t tried = 0;
  Term whole = first_mismatch(s), goal = with_flags_clear(&s->flags, whole);
  if (s->fails.count < 2 || term_is_const(s->g, goal))
    return 0;
  Witness *witness = probe(s->g, goal, (ProbeLimits){1, JOINT_PROBE_RUNS, s->deadline}, &tried);
  if (witness && fits(s, whole, &witness))
    pursue_witness(s, (Answer){POSSIBLE, "probe", witness, 0}, true);
  return witness ? 0 : tried;
}

static bool is_impossible(Search *s, Term goal, double seconds) {
  return decide(s->solver, s->g, goal, EFFORT_QUICK, soon(s->deadline, seconds)).outcome ==
         IMPOSSIBLE;
}

static bool is_always_undefined(Search *s) {
  Graph *g = s->g;
  if (term_is_zero(g, s->excused))
    return false;
  Term defined = t_bool(g, true);
  for (Guess guess = GUESS_ZEROS; guess < GUESS_COUNT; guess++) {
    Instance instance = instance_guess(s->q, guess);
    EACH (excuse, s->q->excuses)
      if (excuse->condition != s->q->unfinished)
        defined = t_and(g, defined, t_not(g, instance_of(g, instance, excuse->condition)));
  }
  return is_impossible(s, t_and(g, defined, s->q->assumed.items[0]), 2);
}

// Asks the same question of an `after` whose outputs are arbitrary.
static bool permits_anything(Search *s) {
  Graph *g = s->g;
  Query loose = *s->q;
  if (loose.has_effects || !term_is_zero(g, loose.unfinished))
    return false;
  EACH (o, loose.obligations)
    if (!o->is_rule && !support_of(s, t_concat(g, o->guard, o->expected.bits)).choices &&
        term_is_ones(g, whatever_flags(&s->flags, t_not(g, o->expected.poison))) &&
        term_is_ones(g, o->guard))
      return false;
  loose.obligations.items = NULL;
  loose.obligations.count = loose.obligations.capacity = loose.hints.count = 0;
  EACH (o, s->q->obligations) {
    if (o->is_rule || o->is_implied)
      continue;
    Obligation any = *o;
    const char *name = arena_printf(g->arena, "any.%u", loose.obligations.count);
    any.actual = element_of(g, term_leaf(g, ROLE_AFTER, name, term_width(g, o->actual.bits)));
    PUSH(g->arena, loose.obligations, any);
  }
  return is_impossible(s, query_mismatch(&loose), 0.5);
}

static Refinement finish(Search *s) {
  if (s->g->fault)
    return (Refinement){.finding = DOUBTFUL, .reason = s->g->fault};
  return s->result;
}

static void search(Search *s) {
  uint64_t tested = probe_jointly(s);
  for (uint32_t i = 0; i < s->fails.count && !is_over(s); i++)
    if (!s->done[i] && !term_is_zero(s->g, s->first_fails[i]))
      settle(s, i);
  if (s->result.finding == UNSETTLED && s->result.tested < tested)
    s->result.tested = tested;
}

// Returns whether the counterexample is now of that kind.
static bool prefer_wrong_value(Search *s, bool gross) {
  const Query *plain = query_of_plain_values(s->q, gross);
  if (!s->result.needs_bad_luck && witness_refutes(plain, s->result.witness))
    return true;
  Search again = search_new(s->solver, plain, soon(s->deadline, PLAIN_VALUE_SECONDS));
  search(&again);
  bool found = again.result.finding == DIFFERS && !again.result.needs_bad_luck;
  if (found)
    s->result = again.result;
  return found;
}

Refinement refine(Solver *solver, const Query *q, double deadline) {
  Search s = search_new(solver, q, deadline);
  if (is_always_undefined(&s)) {
    s.result.finding = VACUOUS;
    return finish(&s);
  }
  // Any result will do, but `after` must still keep the rules.
  bool vacuous = permits_anything(&s);
  Query rules = *q;
  if (vacuous) {
    rules.obligations.count = rules.obligations.capacity = 0;
    rules.obligations.items = NULL;
    EACH (o, q->obligations)
      if (o->is_rule || (q->poison_is_real && !term_is_zero(q->g, o->actual.poison)))
        PUSH(q->g->arena, rules.obligations, *o);
    s = search_new(solver, &rules, deadline);
  }
  search(&s);
  if (s.result.finding == DIFFERS && !q->g->fault && prefer_wrong_value(&s, false))
    prefer_wrong_value(&s, true);
  if (s.result.finding == UNSETTLED && q->approximate)
    s.result = (Refinement){.finding = DOUBTFUL, .reason = "approximate"};
  if (vacuous && s.result.finding == REFINES)
    s.result.finding = VACUOUS;
  return finish(&s);
}

Term query_mismatch(const Query *q) {
  Search s = search_new(NULL, q, 0);
  return first_mismatch(&s);
}

Term query_candidates(const Query *q) {
  Search s = search_new(NULL, q, 0);
  Term mismatch = first_mismatch(&s);
  return t_or(q->g, with_flags_clear(&s.flags, mismatch), mismatch);
}

Refinement refine_candidate(Solver *solver, const Query *q, const Witness *candidate,
                            double deadline) {
  Search s = search_new(solver, q, deadline);
  s.result = (Refinement){.finding = UNSETTLED, .tested = 1};
  Witness *witness = witness_copy(s.g->arena, candidate);
  if (fits(&s, first_mismatch(&s), &witness))
    pursue_witness(&s, (Answer){POSSIBLE, NULL, witness, 0}, false);
  return finish(&s);
}
