// Runs the rules on a new term, and remembers the answer. The rules that hold for operations of
// every kind are here too.
#include "model/term/rewrite.h"

#include "model/term/fold.h"
#include "model/term/pieces.h"
#include "model/term/rule.h"

#include <string.h>

// Rules call each other. Past this depth a term is stored as it is, which bounds the stack.
enum { MAX_REWRITE_DEPTH = 600 };

Term rewrite_constants(Graph *g, Node node) {
  Bits operands[3] = {0};
  if (node.op == T_APPLY)
    return 0;
  for (unsigned i = 0; i < core_operands(node.op); i++) {
    if (!term_is_const(g, node.arg[i]))
      return 0;
    operands[i] = term_bits(g, node.arg[i]);
  }
  uint64_t small[4] = {0};
  uint64_t *limbs = node.width <= 256 ? small : NEW(g->arena, uint64_t, limb_count(node.width));
  evaluate_operation(&node, operands, limbs);
  return term_constant(g, (Bits){node.width, limbs});
}

static Term order_operands(Graph *g, Node n) {
  bool first = term_is_const(g, n.arg[0]), second = term_is_const(g, n.arg[1]);
  bool swap = first == second ? n.arg[0] > n.arg[1] : first;
  return swap ? remake(g, n, n.arg[1], n.arg[0], n.arg[2]) : 0;
}

// An operation on values that one bit decides is a choice between two constants.
static Term fold_both_ways(Graph *g, Node n) {
  Term bit = 0, outcome[2];
  for (unsigned i = 0; i < core_operands(n.op); i++)
    if (!decided_by_one_bit(g, n.arg[i], &bit))
      return 0;
  if (!bit)
    return 0;
  for (unsigned value = 0; value < 2; value++) {
    Term arg[3] = {0};
    for (unsigned i = 0; i < core_operands(n.op); i++)
      arg[i] = given_bit(g, n.arg[i], bit, value);
    outcome[value] = remake(g, n, arg[0], arg[1], arg[2]);
  }
  return t_ite(g, bit, outcome[1], outcome[0]);
}

const Rule general_rules[] = {
    RULE(order_operands, OP(AND) | OP(OR) | OP(XOR) | OP(ADD) | OP(MUL) | OP(EQ) | OP(FEQ) |
                             OP(FADD) | OP(FMUL) | OP(FMA)),
    RULE(fold_both_ways, ~(OP(APPLY) | OP(NOT) | OP(AND) | OP(OR) | OP(XOR) | OP(CONCAT) |
                           OP(EXTRACT) | OP(SEXT) | OP(ITE))),
    {0},
};

static const Rule *const tables[] = {general_rules,    logic_rules,      slice_rules,
                                     arithmetic_rules, comparison_rules, float_rules};

const char *rewrite_rule_name(uint32_t rule) {
  for (size_t table = 0; table < COUNT_OF(tables); table++)
    for (const Rule *row = tables[table]; row->name; row++)
      if (!rule--)
        return row->name;
  return NULL;
}

uint32_t rewrite_rule_count(void) {
  uint32_t count = 0;
  for (size_t table = 0; table < COUNT_OF(tables); table++)
    for (const Rule *row = tables[table]; row->name; row++)
      count++;
  return count;
}

static Term apply_rules(Graph *g, Question q) {
  Node node = {q.op, q.width, q.aux, {q.arg[0], q.arg[1], q.arg[2]}, NULL};
  uint32_t number = 0;
  for (size_t table = 0; table < COUNT_OF(tables); table++)
    for (const Rule *rule = tables[table]; rule->name; rule++, number++) {
      Term result = op_in(node.op, rule->ops) ? rule->apply(g, node) : 0;
      if (result && g->firings)
        g->firings[number]++;
      if (result)
        return result;
    }
  return 0;
}

static Memo *find_answer(const struct GraphIndex *index, const Question *q) {
  uint64_t hash = hash_mix(0, (uint64_t)q->op << 32 | q->width);
  hash = hash_mix(hash, (uint64_t)q->aux << 32 | q->arg[0]);
  hash = hash_mix(hash, (uint64_t)q->arg[1] << 32 | q->arg[2]);
  for (uint32_t at = (uint32_t)(hash_mix(hash, 0) >> 16);; at++) {
    Memo *slot = &index->answers[at & (index->answer_slots - 1)];
    if (!slot->question.width || !memcmp(&slot->question, q, sizeof *q))
      return slot;
  }
}

static void make_room_for_answer(Graph *g) {
  struct GraphIndex *index = g->index;
  if (index->answer_count * 2 < index->answer_slots)
    return;
  const Memo *old = index->answers;
  uint32_t old_slots = index->answer_slots;
  index->answer_slots = old_slots ? old_slots * 2 : 512;
  index->answers = NEW(g->arena, Memo, index->answer_slots);
  for (uint32_t i = 0; i < old_slots; i++)
    if (old[i].question.width)
      *find_answer(index, &old[i].question) = old[i];
}

static void record(Graph *g, Question question, Term answer) {
  make_room_for_answer(g);
  Memo *slot = find_answer(g->index, &question);
  g->index->answer_count += !slot->question.width;
  *slot = (Memo){question, answer};
}

Term remembered(Graph *g, Question question, Term (*work)(Graph *, Question)) {
  struct GraphIndex *index = g->index;
  make_room_for_answer(g);
  const Memo *slot = find_answer(index, &question);
  if (slot->question.width)
    return slot->answer;
  if (index->depth >= MAX_REWRITE_DEPTH || MAX(index->answer_count, g->nodes.count) >= MAX_TERMS)
    return 0;
  record(g, question, 0); // so that rules which lead back to the question stop there
  index->depth++;
  Term answer = work(g, question);
  index->depth--;
  if (answer)
    record(g, question, answer);
  return answer;
}

Term rewrite(Graph *g, Node n) {
  Term constant = rewrite_constants(g, n);
  Question question = {n.op, n.width, n.aux, {n.arg[0], n.arg[1], n.arg[2]}};
  return constant ? constant : remembered(g, question, apply_rules);
}
