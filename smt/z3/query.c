// Goals in Z3's theories of bit-vectors and floats.
#include "smt/z3/query.h"

#include "model/backend/evaluate.h"
#include "model/base/clock.h"
#include "model/term/build.h"
#include "smt/z3/encode.h"
#include "smt/z3/session.h"

static Witness *read_model(Z3_context z, Z3_model model, Encoding *e, Graph *g) {
  Witness *witness = witness_new(g->arena, 0);
  Terms cone = encoding_cone(e);
  EACH (t, cone) {
    Node node = term_node(g, *t);
    Bits value, argument;
    if ((node.op != T_LEAF && node.op != T_APPLY) ||
        !model_bits(z, model, encoded_bits(e, *t), g->arena, node.width, &value))
      continue;
    if (node.op == T_LEAF)
      witness_set_leaf(witness, node.aux, value);
    else if (model_bits(z, model, encoded_bits(e, node.arg[0]), g->arena,
                        term_width(g, node.arg[0]), &argument))
      witness_set_point(witness, node.aux, argument, value);
  }
  return witness;
}

static Z3_ast quantify(Z3_context z, Arena *arena, Encoding *e, Term goal, Terms bound) {
  bool *is_bound = NEW(arena, bool, goal + 1);
  EACH (leaf, bound)
    if (*leaf <= goal)
      is_bound[*leaf] = true;
  LIST(Z3_app) variables = {0};
  Terms cone = encoding_cone(e);
  EACH (t, cone)
    if (is_bound[*t])
      PUSH(arena, variables, Z3_to_app(z, encoded_bits(e, *t)));
  Z3_ast body = encoded_truth(e, goal);
  return variables.count ? Z3_mk_forall_const(z, 0, variables.count, variables.items, 0, NULL, body)
                         : body;
}

Answer z3_decide(Z3Session *session, Graph *g, Term goal, Terms bound, double deadline) {
  if (clock_seconds() >= deadline)
    return (Answer){.outcome = UNDECIDED};
  Z3_context z = session_begin(session);
  Arena *scratch = arena_new();
  Encoding *e = encoding_new(scratch, z, g, goal);
  Z3_solver solver = Z3_mk_solver(z);
  Z3_solver_inc_ref(z, solver);
  Z3_solver_assert(z, solver, quantify(z, scratch, e, goal, bound));
  Z3_model model;
  Answer answer = {.outcome = session_check(session, solver, deadline, &model)};
  if (model)
    answer.witness = read_model(z, model, e, g);
  session_end(session, encoding_cone(e).count);
  arena_free(scratch);
  return answer;
}

Answer z3_decide_at(Z3Session *session, Graph *g, Term goal, const Witness *candidate,
                    double deadline) {
  Arena *scratch = arena_new();
  Evaluator *evaluator = evaluator_new(scratch, g, &goal, 1);
  evaluator_run(evaluator, candidate);
  EACH (t, evaluator_layout(evaluator)->cone)
    if (term_op(g, *t) == T_LEAF || term_op(g, *t) == T_APPLY) {
      Term fixed = t_eq(g, *t, term_constant(g, evaluator_value(evaluator, *t)));
      goal = term_intern(g, T_AND, 1, 0, goal, fixed, 0);
    }
  arena_free(scratch);
  return z3_decide(session, g, goal, (Terms){0}, deadline);
}
