#include "smt/rounding/rounding.h"

#include "model/term/pieces.h"
#include "smt/rounding/facts.h"
#include "smt/rounding/outline.h"

enum { MAX_CHAINS = 16 };

// Whether a factor is made by adding to the bits of a float.
static bool has_moved_factor(Graph *g, Node node) {
  bool found = false;
  for (unsigned i = 0; i < 2; i++) {
    Node factor = term_node(g, node.arg[i]);
    Term moved = factor.op == T_FNEG ? factor.arg[0] : node.arg[i];
    found |= term_op(g, bottom_piece(g, moved)) == T_ADD;
  }
  return found;
}

Term rounding_facts(Graph *g, Term goal) {
  Arena *scratch = arena_new();
  Theorems k = {g, scratch, term_cone(g, scratch, &goal, 1), NEW(scratch, bool, goal + 1),
                t_bool(g, true)};
  bool *is_step = NEW(scratch, bool, goal + 1), *may_end = NEW(scratch, bool, goal + 1);
  EACH (t, k.cone) {
    Node node = term_node(g, *t);
    k.is_nudged[node.arg[0]] |= node.op == T_FNUDGE;
    is_step[*t] = node.op == T_FMA && (node.width == 32 || node.width == 64);
    for (unsigned i = 0; i < core_operands(node.op); i++)
      may_end[node.arg[i]] |= node.op != T_FMA && node.op != T_FNEG && node.op != T_FABS;
  }
  unsigned chains = 0;
  for (uint32_t i = k.cone.count; i--;) {
    Term t = k.cone.items[i];
    Chain chain;
    if (is_step[t] && has_moved_factor(g, term_node(g, t)))
      state_neighbours(&k, t);
    else if (is_step[t] && may_end[t] && chains++ < MAX_CHAINS &&
             chain_analyse(&chain, g, scratch, t))
      (chain.is_root ? state_root : state_quotient)(&k, &chain, t);
  }
  arena_free(scratch);
  return k.facts;
}

bool impossible_by_rounding(Graph *g, Term goal, SatLimits limits) {
  Term facts = rounding_facts(g, goal);
  return !term_is_const(g, facts) &&
         sat_decide(g, goal_in_outline(g, t_and(g, goal, facts)), limits).outcome == IMPOSSIBLE;
}
