// Within a trip, replaces a condition or mask of `after` by one of `before` that the invariant
// makes equal to it. All that is computed under it then has the same terms on both sides, however
// hard its arithmetic.
#include "smt/loops/proof.h"

enum { MAX_CANDIDATES = 6 };

static bool has_choices(Graph *g, Term t) {
  Terms cone = term_cone(g, g->arena, &t, 1);
  EACH (below, cone)
    if (term_op(g, *below) == T_LEAF &&
        g->leaves.items[term_node(g, *below).aux].role != ROLE_INPUT)
      return true;
  return false;
}

typedef LIST(Value) Values;

// Empty if `before` has these very terms.
static Values candidates_for(const Machine *m, const LoopPair *pair, Value mask) {
  Graph *g = m->g;
  Values candidates = {0};
  for (uint32_t i = pair->trace_start; i < pair->trace_end; i++) {
    const Executed *executed = &m->reference->trace.items[i];
    if (!executed->instruction->defs.count || !type_equal(executed->results[0].type, mask.type))
      continue;
    Term bits = value_whole(g, executed->results[0]).bits;
    if (bits == value_whole(g, mask).bits)
      return (Values){0};
    if (candidates.count < MAX_CANDIDATES && !has_choices(g, bits))
      PUSH(m->arena, candidates, executed->results[0]);
  }
  return candidates;
}

void run_and_merge(Execution *e, const Instruction *instruction) {
  Machine *m = e->m;
  Graph *g = m->g;
  execute_instruction(e, instruction);
  const Loop *loop = e->flow.loop_of[e->block];
  const LoopPair *pair = loop ? induction_pair(e->context, m, loop) : NULL;
  if (m->failure || !pair || m->wave || !instruction->defs.count ||
      instruction->defs.items[0].kind != OPERAND_VIRTUAL)
    return;
  RegisterSlot *slot = &e->slots[instruction->defs.items[0].index];
  Term bits = value_whole(g, slot->latest).bits;
  if (slot->latest.type.bits != 1 || has_choices(g, bits))
    return;
  Values candidates = candidates_for(m, pair, slot->latest);
  EACH (candidate, candidates) {
    if (!induction_shows_on(e->context, m, m->path, t_eq(g, bits, value_whole(g, *candidate).bits)))
      continue;
    Value merged = value_new(g, slot->latest.type);
    for (uint32_t i = 0; i < merged.count; i++)
      merged.at[i] = (Element){candidate->at[i].bits, slot->latest.at[i].poison};
    slot->latest = slot->merged = merged;
    return;
  }
}
