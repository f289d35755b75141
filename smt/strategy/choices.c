// Choices come in two kinds. The result of an out-of-range operation is chosen under a guard, which
// is usually never met. The payload of a NaN usually makes no difference to the goal, which SAT
// shows without the arithmetic.
#include "smt/strategy/choices.h"

#include "smt/exhaust/exhaust.h"
#include "smt/strategy/abstraction.h"
#include "smt/transform/map.h"

enum { CONFLICTS_FOR_GUARDS = 1000, CONFLICTS_FOR_PAYLOADS = 5000, MAX_PRUNED = 16 };

static bool is_choice(const Graph *g, Node node) {
  return node.op == T_LEAF && g->leaves.items[node.aux].role != ROLE_INPUT;
}

// The condition under which a selection yields (part of) a choice, or 0.
static Term guard_of(Graph *g, Node node, Term *otherwise) {
  for (unsigned arm = 1; node.op == T_ITE && arm <= 2; arm++) {
    Node value = term_node(g, node.arg[arm]);
    if (is_choice(g, value.op == T_EXTRACT ? term_node(g, value.arg[0]) : value)) {
      *otherwise = node.arg[3 - arm];
      return arm == 1 ? node.arg[0] : t_not(g, node.arg[0]);
    }
  }
  return 0;
}

static Term first_guarded(Graph *g, Term goal, Term *guard, Term *otherwise) {
  Arena *scratch = arena_new();
  Terms cone = term_cone(g, scratch, &goal, 1);
  Term found = 0;
  EACH (t, cone)
    if (!found && (*guard = guard_of(g, term_node(g, *t), otherwise)))
      found = *t;
  arena_free(scratch);
  return found;
}

// The conjuncts of the goal that stay as they are when `from` is replaced by `to`.
static Term unaffected_conjuncts(Graph *g, Term goal, Term from, Term to) {
  Arena *scratch = arena_new();
  Terms conjuncts = conjuncts_of(g, scratch, goal);
  Term *replaced = arena_copy(scratch, conjuncts.items, conjuncts.count * sizeof(Term));
  term_substitute(g, replaced, conjuncts.count, &from, &to, 1);
  Term premises = t_bool(g, true);
  for (uint32_t i = 0; i < conjuncts.count; i++)
    if (replaced[i] == conjuncts.items[i])
      premises = t_and(g, premises, replaced[i]);
  arena_free(scratch);
  return premises;
}

Term prune_choices(Graph *g, Term goal, bool look_inside_arithmetic, double deadline) {
  SatLimits limits = {CONFLICTS_FOR_GUARDS, deadline};
  Term selection, guard = 0, otherwise = 0;
  for (unsigned pruned = 0;
       pruned < MAX_PRUNED && (selection = first_guarded(g, goal, &guard, &otherwise)); pruned++) {
    Term chosen = t_and(g, unaffected_conjuncts(g, goal, selection, otherwise), guard);
    if (!impossible_in_abstract(g, chosen, limits) &&
        !(look_inside_arithmetic && sat_decide(g, chosen, limits).outcome == IMPOSSIBLE))
      break;
    term_substitute(g, &goal, 1, &selection, &otherwise, 1);
  }
  return goal;
}

static Term skip_guarded_choice(Graph *g, Term original, Node node, void *context) {
  (void)original;
  Term *taken = context, otherwise = 0, guard = guard_of(g, node, &otherwise);
  if (guard)
    *taken = t_or(g, *taken, guard);
  return otherwise;
}

// Meeting a guard is counted as meeting the conjunct that it is in, but not the whole goal, so that
// a precondition still excuses an out-of-range input.
static Term weaken_conjuncts(Graph *g, Term goal) {
  Term weaker = t_bool(g, true);
  Arena *scratch = arena_new();
  Terms conjuncts = conjuncts_of(g, scratch, goal);
  EACH (conjunct, conjuncts) {
    Term taken = t_bool(g, false), rest = term_map(g, *conjunct, skip_guarded_choice, &taken);
    weaker = t_and(g, weaker, t_or(g, taken, rest));
  }
  arena_free(scratch);
  return weaker;
}

static Term fill_choice(Graph *g, Term original, Node node, void *context) {
  (void)original;
  return is_choice(g, node) ? t_sext(g, t_bool(g, *(const bool *)context), node.width) : 0;
}

// The goal with all choices zero, or else with all either zero or ones, if that loses nothing.
static Term at_extremes(Graph *g, Term goal, double deadline) {
  Term fixed = t_bool(g, false);
  for (unsigned ones = 0; ones < 2; ones++) {
    fixed = t_or(g, fixed, term_map(g, goal, fill_choice, &(bool){ones}));
    if (exhaust_bits(g, &fixed, 1) > EXHAUST_MAX_BITS)
      break;
    if (fixed == goal || impossible_by_congruence(g, t_and(g, goal, t_not(g, fixed)),
                                                  (SatLimits){CONFLICTS_FOR_PAYLOADS, deadline}))
      return fixed;
  }
  return 0;
}

Term without_choices(Graph *g, Term goal, double deadline) {
  Term fixed = at_extremes(g, goal, deadline);
  if (fixed)
    return fixed;
  Term weaker = weaken_conjuncts(g, goal);
  fixed = at_extremes(g, weaker, deadline);
  return fixed ? fixed : weaker;
}
