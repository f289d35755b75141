// Rules for NOT, AND, OR, XOR and ITE.
#include "model/term/facts.h"
#include "model/term/rule.h"

static bool is_inverse(const Graph *g, Term a, Term b) {
  return (term_op(g, a) == T_NOT && term_arg(g, a, 0) == b) ||
         (term_op(g, b) == T_NOT && term_arg(g, b, 0) == a);
}

static Term double_not(Graph *g, Node n) {
  return term_op(g, n.arg[0]) == T_NOT ? term_arg(g, n.arg[0], 0) : 0;
}

static Term bitwise_with_uniform(Graph *g, Node n) {
  if (term_is_zero(g, n.arg[1]))
    return n.arg[n.op == T_AND];
  if (term_is_ones(g, n.arg[1]))
    return n.op == T_XOR ? t_not(g, n.arg[0]) : n.arg[n.op == T_OR];
  return 0;
}

// One operand matters only where the other is neutral.
static Term operand_decided_by_other(Graph *g, Node n) {
  bool neutral = n.op == T_AND;
  for (unsigned i = 0; i < 2; i++) {
    Truth other = truth_given(g, n.arg[i], neutral, n.arg[!i]);
    if (other == (Truth)neutral)
      return n.arg[i];
    if (other != TRUTH_UNKNOWN)
      return neutral ? t_zero(g, n.width) : t_ones(g, n.width);
  }
  return 0;
}

// a & (b | c) is a & c, if a rules b out.
static Term drop_excluded_case(Graph *g, Node n) {
  bool neutral = n.op == T_AND;
  for (unsigned i = 0; i < 2; i++) {
    Node cases = term_node(g, n.arg[!i]);
    for (unsigned k = 0; k < 2 && cases.op == (neutral ? T_OR : T_AND); k++)
      if (truth_given(g, n.arg[i], neutral, cases.arg[k]) == (Truth)!neutral)
        return t_binary(g, n.op, n.arg[i], cases.arg[!k]);
  }
  return 0;
}

static Term de_morgan(Graph *g, Node n) {
  if (term_op(g, n.arg[0]) != T_NOT || term_op(g, n.arg[1]) != T_NOT)
    return 0;
  CoreOp dual = n.op == T_AND ? T_OR : T_AND;
  return t_not(g, t_binary(g, dual, term_arg(g, n.arg[0], 0), term_arg(g, n.arg[1], 0)));
}

static Term xor_cancels(Graph *g, Node n) {
  if (n.arg[0] == n.arg[1])
    return t_zero(g, n.width);
  for (unsigned i = 0; i < 2; i++) {
    Node inner = term_node(g, n.arg[i]);
    for (unsigned k = 0; k < 2 && inner.op == T_XOR; k++)
      if (inner.arg[k] == n.arg[!i])
        return inner.arg[!k];
  }
  return 0;
}

static Term xor_lifts_not(Graph *g, Node n) {
  for (unsigned i = 0; i < 2; i++)
    if (term_op(g, n.arg[i]) == T_NOT)
      return t_not(g, t_xor(g, term_arg(g, n.arg[i], 0), n.arg[!i]));
  return 0;
}

static Term choice_is_settled(Graph *g, Node n) {
  if (term_is_const(g, n.arg[0]))
    return n.arg[term_is_zero(g, n.arg[0]) ? 2 : 1];
  return n.arg[1] == n.arg[2] ? n.arg[1] : 0;
}

static Term choice_on_inverse(Graph *g, Node n) {
  return term_op(g, n.arg[0]) == T_NOT ? t_ite(g, term_arg(g, n.arg[0], 0), n.arg[2], n.arg[1]) : 0;
}

static Term choice_of_bits(Graph *g, Node n) {
  if (n.width > 1)
    return 0;
  Term c = n.arg[0], a = n.arg[1], b = n.arg[2];
  Truth first = term_is_const(g, a) ? (Truth)term_is_ones(g, a) : truth_given(g, c, true, a);
  if (first != TRUTH_UNKNOWN)
    return first ? t_or(g, c, b) : t_and(g, t_not(g, c), b);
  Truth second = term_is_const(g, b) ? (Truth)term_is_ones(g, b) : truth_given(g, c, false, b);
  if (second != TRUTH_UNKNOWN)
    return second ? t_or(g, t_not(g, c), a) : t_and(g, c, a);
  return is_inverse(g, a, b) ? t_xor(g, c, b) : 0;
}

static Term inner_choice_is_settled(Graph *g, Node n) {
  for (unsigned arm = 1; arm < 3; arm++) {
    Node inner = term_node(g, n.arg[arm]);
    if (inner.op != T_ITE)
      continue;
    Truth truth = truth_given(g, n.arg[0], arm == 1, inner.arg[0]);
    if (truth == TRUTH_UNKNOWN)
      continue;
    n.arg[arm] = inner.arg[truth ? 1 : 2];
    return t_ite(g, n.arg[0], n.arg[1], n.arg[2]);
  }
  return 0;
}

// Where the two are equal it does not matter which is chosen. So an extreme of them is the same
// whichever way round they are compared.
static Term choice_between_compared(Graph *g, Node n) {
  Node test = term_node(g, n.arg[0]);
  bool same = (test.arg[0] == n.arg[1] && test.arg[1] == n.arg[2]) ||
              (test.arg[0] == n.arg[2] && test.arg[1] == n.arg[1]);
  if (same && test.op == T_EQ)
    return n.arg[2];
  if (!same || (test.op != T_ULT && test.op != T_SLT) || test.arg[0] < test.arg[1] ||
      term_is_const(g, test.arg[0]) || term_is_const(g, test.arg[1]))
    return 0;
  return t_ite(g, t_binary(g, test.op, test.arg[1], test.arg[0]), n.arg[2], n.arg[1]);
}

static Term choice_lifts_not(Graph *g, Node n) {
  if (term_op(g, n.arg[1]) != T_NOT || term_op(g, n.arg[2]) != T_NOT)
    return 0;
  return t_not(g, t_ite(g, n.arg[0], term_arg(g, n.arg[1], 0), term_arg(g, n.arg[2], 0)));
}

const Rule logic_rules[] = {
    RULE(double_not, OP(NOT)),
    RULE(bitwise_with_uniform, OP(AND) | OP(OR) | OP(XOR)),
    RULE(operand_decided_by_other, OP(AND) | OP(OR)),
    RULE(drop_excluded_case, OP(AND) | OP(OR)),
    RULE(de_morgan, OP(AND) | OP(OR)),
    RULE(xor_cancels, OP(XOR)),
    RULE(xor_lifts_not, OP(XOR)),
    RULE(choice_is_settled, OP(ITE)),
    RULE(choice_on_inverse, OP(ITE)),
    RULE(choice_of_bits, OP(ITE)),
    RULE(inner_choice_is_settled, OP(ITE)),
    RULE(choice_between_compared, OP(ITE)),
    RULE(choice_lifts_not, OP(ITE)),
    {0},
};
