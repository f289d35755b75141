// Z3 proves uses of every rewrite rule, for all inputs at real widths. This is what checks the
// float rules beyond samples. A use that takes Z3 long is passed over for another.
#include "model/base/clock.h"
#include "model/term/rewrite.h"
#include "smt/decide/decide.h"
#include "tests/support/random_terms.h"

#include <glib.h>
#include <stdlib.h>

enum { STEPS = 12, MAX_POOLS = 200000, MAX_CONE = 24 };

typedef struct {
  Solver *solver;
  uint32_t rules, wanted; // proofs for each rule
  uint32_t *proofs, *attempts;
} Progress;

// The rule that most needs this pair, or `rules` if none does.
static uint32_t needy_rule(const Progress *progress, Pair pair) {
  uint32_t rule = 0;
  while (rule < progress->rules &&
         (!pair.firings[rule] || progress->proofs[rule] >= progress->wanted))
    rule++;
  return rule;
}

static void prove_pair(Progress *progress, Graph *g, Pair pair) {
  uint32_t needy = needy_rule(progress, pair);
  if (needy == progress->rules || pair.given == pair.rewritten ||
      term_cone(g, g->arena, &pair.given, 1).count > MAX_CONE)
    return;
  g->raw = true;
  double seconds = 0.25 * ++progress->attempts[needy]; // so that a slow machine gets there too
  Answer answer = decide(progress->solver, g, t_ne(g, pair.given, pair.rewritten), EFFORT_FULL,
                         clock_seconds() + seconds);
  if (answer.outcome == POSSIBLE || answer.outcome == SOLVER_FAULT) {
    pair_print(g, pair);
    g_error("%s", answer.outcome == POSSIBLE ? "the values differ" : answer.method);
  }
  for (uint32_t rule = 0; rule < progress->rules && answer.outcome == IMPOSSIBLE; rule++)
    progress->proofs[rule] += pair.firings[rule] != 0;
}

static uint32_t first_open_rule(const Progress *progress) {
  uint32_t rule = 0;
  while (rule < progress->rules && progress->proofs[rule] >= progress->wanted)
    rule++;
  return rule;
}

// The one argument, if given, is the number of proofs for each rule.
int main(int argc, char **argv) {
  static const Flavour flavours[] = {{{8, 16, 1}, {1, 7, 8, 8, 16, 32}, false},
                                     {{16, 16, 32}, {16, 16, 16, 16, 32, 32}, true}};
  uint32_t rules = rewrite_rule_count();
  Arena *counts = arena_new();
  Progress progress = {solver_new((SolverOptions){.baseline = true}), rules,
                       argc > 1 ? (uint32_t)strtoul(argv[1], NULL, 10) : 3,
                       NEW(counts, uint32_t, rules), NEW(counts, uint32_t, rules)};
  for (uint64_t seed = 0; seed < MAX_POOLS && first_open_rule(&progress) < rules; seed++) {
    Arena *arena = arena_new();
    Pool *p = pool_new(arena, &flavours[seed % COUNT_OF(flavours)], seed, STEPS);
    EACH (pair, p->pairs)
      prove_pair(&progress, p->g, *pair);
    arena_free(arena);
  }
  solver_free(progress.solver);
  if (first_open_rule(&progress) < rules)
    g_error("too few proofs of %s", rewrite_rule_name(first_open_rule(&progress)));
  arena_free(counts);
  return EXIT_SUCCESS;
}
