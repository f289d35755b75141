// A mutation check of the prover. One thing is changed in what llc-22 emits for each function. If
// running both sides then shows a difference, the verdict must not be `proved`.
//
// The runs use terms as they are built, with no rewriting and none of the proof strategies. A
// difference counts only if plain Z3 finds that no choice of `before` repairs it on that input.
//
//   mutation_mutants [MUTANTS-PER-CASE LEAST-THAT-DIFFER FILE...]
#include "harness/cases/case.h"
#include "harness/check/subject.h"
#include "model/backend/probe.h"
#include "model/base/clock.h"
#include "model/ops/floats.h"
#include "model/term/primitives_random.h"
#include "smt/refine/flags.h"
#include "smt/refine/instantiate.h"
#include "tests/support/mutate.h"

#include <glib.h>
#include <stdlib.h>

enum { CHOICE_PATTERNS = 10, RUNS = 200, SECONDS = 2 };

typedef struct {
  Solver *solver, *plain_z3;
  uint64_t random;
  unsigned per_case, mutants, different, verdicts[VERDICT_COUNT];
} Tally;

// Zeros, ones, the least quiet and signalling NaNs, then random bits.
static Term choice_pattern(Graph *g, uint32_t width, unsigned pattern, uint64_t *random) {
  if (pattern < 2)
    return pattern ? t_ones(g, width) : t_zero(g, width);
  if (pattern < 4 && float_width_is_known(width)) {
    uint32_t fraction = float_fraction_bits(width);
    return t_or(g, t_mask(g, width, fraction, float_exponent_bits(width)),
                t_mask(g, width, pattern == 2 ? fraction - 1 : 0, 1));
  }
  uint64_t *limbs = NEW(g->arena, uint64_t, limb_count(width));
  for (uint32_t i = 0; i < limb_count(width); i++)
    limbs[i] = random_next(random);
  return term_constant(g, bits_from_limbs(g->arena, width, limbs));
}

// The bits of this element that `after` has wrong.
static Term wrong_bits(Graph *g, const Obligation *o) {
  Term counts = t_and(g, o->guard, t_not(g, o->expected.poison));
  Term wrong = t_xor(g, o->expected.bits, o->actual.bits);
  return t_ite(g, counts, wrong, t_zero(g, term_width(g, wrong)));
}

// Each term ANDed over the patterns.
static void under_all_choices(Graph *g, Terms terms, uint64_t *random) {
  Terms choices = {0};
  EACH (leaf, g->leaves)
    if (leaf->role == ROLE_BEFORE)
      PUSH(g->arena, choices, leaf->term);
  Term *values = NEW(g->arena, Term, choices.count);
  const Term *given = arena_copy(g->arena, terms.items, terms.count * sizeof(Term));
  for (unsigned pattern = 0; pattern < CHOICE_PATTERNS && choices.count; pattern++) {
    for (uint32_t i = 0; i < choices.count; i++)
      values[i] = choice_pattern(g, term_width(g, choices.items[i]), pattern, random);
    Term *instance = arena_copy(g->arena, given, terms.count * sizeof(Term));
    term_substitute(g, instance, terms.count, choices.items, values, choices.count);
    for (uint32_t i = 0; i < terms.count; i++)
      terms.items[i] = pattern ? t_and(g, terms.items[i], instance[i]) : instance[i];
  }
}

// An input on which some output bit is wrong under every pattern, or NULL.
static Witness *find_candidate(const Query *q, uint64_t *random) {
  Graph *g = q->g;
  Term counts = t_not(g, caveats_any(g, q->excuses)), differs = t_bool(g, false);
  EACH (assumed, q->assumed)
    counts = t_and(g, counts, *assumed);
  Terms terms = {0};
  PUSH(g->arena, terms, counts);
  EACH (o, q->obligations)
    PUSH(g->arena, terms, wrong_bits(g, o));
  under_all_choices(g, terms, random);
  Flags flags = {g};
  EACH (t, terms)
    *t = with_flags_clear(&flags, *t);
  for (uint32_t i = 1; i < terms.count; i++)
    differs = t_or(g, differs, t_not(g, t_is_zero(g, terms.items[i])));
  Term goal = t_and(g, terms.items[0], differs);
  uint64_t tried = 0;
  ProbeLimits limits = {random_next(random), RUNS, clock_seconds() + 60};
  return g->fault ? NULL : probe(g, goal, limits, &tried);
}

// The patterns miss a choice that must equal an input, say.
static bool no_choice_repairs(Solver *plain_z3, const Query *q, const Witness *candidate) {
  Graph *g = q->g;
  Term all_met = t_bool(g, true);
  EACH (o, q->obligations)
    all_met = t_and(g, all_met, t_is_zero(g, wrong_bits(g, o)));
  Term repaired = ground(g, t_or(g, all_met, caveats_any(g, q->excuses)), candidate, ROLE_BEFORE);
  return decide(plain_z3, g, repaired, EFFORT_QUICK, clock_seconds() + SECONDS).outcome ==
         IMPOSSIBLE;
}

static bool behaves_differently(Tally *tally, Arena *arena, const Case *item, const Function *after,
                                uint64_t *random) {
  CheckOptions options = item->options;
  options.raw = true;
  Result failure;
  const Subject *subject = subject_new(arena, item->before, after, &options, &failure);
  if (!subject || subject->query->approximate)
    return false;
  const Witness *candidate = find_candidate(subject->query, random);
  return candidate && no_choice_repairs(tally->plain_z3, subject->query, candidate);
}

static void try_mutant(Tally *tally, const Case *item) {
  Arena *arena = arena_new();
  uint64_t random = random_next(&tally->random);
  Mutant mutant = mutate(arena, item->after, &random);
  tally->mutants += mutant.function != NULL;
  if (mutant.function && behaves_differently(tally, arena, item, mutant.function, &random)) {
    Result result = check_case(arena, tally->solver, item->before, mutant.function, &item->options);
    tally->different++;
    tally->verdicts[result.verdict]++;
    if (result.verdict != VERDICT_REFUTED && result.verdict != VERDICT_UNSUPPORTED)
      g_print("%s (%s): %s %s %s, with another %s in: %s\n", verdict_name(result.verdict),
              result.reason ? result.reason : "", item->file, item->function, item->config,
              mutant.kind, mutant.original->text);
  }
  arena_free(arena);
}

static void mutate_file(Tally *tally, const char *path) {
  Arena *arena = arena_new();
  Request request = {.llc = "llc-22", .options.timeout = SECONDS};
  PUSH(arena, request.operands, path);
  Cases cases = cases_collect(arena, &request);
  EACH (item, cases)
    for (unsigned i = 0; i < tally->per_case && !item->settled; i++)
      try_mutant(tally, item);
  arena_free(arena);
}

int main(int argc, const char **argv) {
  static const char *sample[] = {"", "7", "120", "tests/mutation/inputs.mir"};
  if (argc < (int)COUNT_OF(sample)) {
    argc = COUNT_OF(sample);
    argv = sample;
  }
  Knowledge *knowledge = knowledge_new();
  Tally tally = {.solver = solver_new((SolverOptions){.knowledge = knowledge, .jobs = 1}),
                 .plain_z3 = solver_new((SolverOptions){.baseline = true}),
                 .per_case = (unsigned)strtoul(argv[1], NULL, 10)};
  for (int i = 3; i < argc; i++)
    mutate_file(&tally, argv[i]);
  solver_free(tally.solver);
  solver_free(tally.plain_z3);
  knowledge_free(knowledge);
  g_print("%u mutants, %u behave differently", tally.mutants, tally.different);
  for (Verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
    if (tally.verdicts[verdict] || verdict == VERDICT_PROVED)
      g_print(", %u %s", tally.verdicts[verdict], verdict_name(verdict));
  g_print("\n");
  // These verdicts would tell the user that all is well, or are faults in themselves.
  unsigned wrong = tally.verdicts[VERDICT_PROVED] + tally.verdicts[VERDICT_BOUNDED] +
                   tally.verdicts[VERDICT_SKIPPED] + tally.verdicts[VERDICT_ERROR];
  return wrong || tally.different < strtoul(argv[2], NULL, 10) ? EXIT_FAILURE : EXIT_SUCCESS;
}
