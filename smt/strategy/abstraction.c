// A costly operation becomes a free function, with a few facts that hold of the real one. The real
// operation is one such function, so a goal that is impossible in the abstract is impossible.
#include "smt/strategy/abstraction.h"

#include "model/backend/evaluate.h"
#include "model/backend/probe.h"
#include "model/backend/sampler.h"
#include "model/term/primitives_random.h"
#include "smt/strategy/profile.h"
#include "smt/transform/map.h"
#include "smt/transform/unpacked.h"

enum { SAMPLES = 48, CONFLICTS_FOR_EQUALITY = 3000 };

static Term application(Graph *g, Node node, Term first, Term second) {
  const char *name = arena_printf(g->arena, "\n%s %u", core_name(node.op), node.aux);
  return term_apply(g, name, true, node.width,
                    t_concat(g, node.arg[2], t_concat(g, second, first)));
}

// Float arithmetic cannot tell one NaN from another.
static Term without_payload(Graph *g, Term x) {
  return t_ite(g, t_unary(g, T_FISNAN, x), float_quiet_nan(g, term_width(g, x)), x);
}

static Term flip_sign(Graph *g, Term x, Term flip) {
  return t_concat(g, t_xor(g, t_sign(g, x), flip), t_zext(g, x, term_width(g, x) - 1));
}

static Term magnitude(Graph *g, Term x) { return flip_sign(g, x, t_sign(g, x)); }

// Rounding to nearest is symmetric, so the function need only see one of each set of operands that
// differ in their signs. The exception is a sum of zero, which is negative only if both terms are.
static Term signed_application(Graph *g, Node node, Term a, Term b) {
  if (node.op != T_FADD && node.op != T_FMUL && node.op != T_FDIV && node.op != T_FMA)
    return application(g, node, a, b);
  Term negative = t_sign(g, a), product_sign = t_xor(g, negative, t_sign(g, b));
  if (node.op == T_FMA)
    return application(g, node, magnitude(g, a), flip_sign(g, b, negative));
  if (node.op != T_FADD)
    return flip_sign(g, application(g, node, magnitude(g, a), magnitude(g, b)), product_sign);
  Term sum = application(g, node, magnitude(g, a), flip_sign(g, b, negative));
  Term is_zero = t_is_zero(g, t_zext(g, sum, node.width - 1));
  return t_ite(g, is_zero, flip_sign(g, t_zero(g, node.width), t_and(g, negative, t_sign(g, b))),
               flip_sign(g, sum, negative));
}

static Term unknown_result(Graph *g, Node node, Term result, Term takes_nan) {
  if (node.op < T_FADD || node.op > T_FROM_SINT)
    return result;
  return t_ite(g, t_or(g, takes_nan, t_unary(g, T_FISNAN, result)), float_quiet_nan(g, node.width),
               result);
}

// `context` collects facts about the functions. If it is NULL, only their NaNs are known.
static Term hide(Graph *g, Term original, Node node, void *context) {
  Term *facts = context;
  if (!is_costly(g, term_node(g, original)))
    return 0;
  Term takes_nan = t_bool(g, false);
  for (unsigned i = 0; i < float_operands(node.op); i++) {
    takes_nan = t_or(g, takes_nan, t_unary(g, T_FISNAN, node.arg[i]));
    node.arg[i] = without_payload(g, node.arg[i]);
  }
  Term a = node.arg[0], b = node.arg[1];
  if (!facts)
    return unknown_result(g, node, application(g, node, a, b), takes_nan);
  Term result = unknown_result(g, node, signed_application(g, node, a, b), takes_nan);
  if (node.op == T_MUL || node.op == T_FADD || node.op == T_FMUL || node.op == T_FMA) {
    Term swapped = unknown_result(g, node, signed_application(g, node, b, a), takes_nan);
    *facts = t_and(g, *facts, t_eq(g, result, swapped));
  }
  return result;
}

Answer decide_in_abstract(Graph *g, Term goal, SatLimits limits) {
  Term facts = t_bool(g, true), hidden = term_map(g, goal, hide, &facts);
  return sat_decide(g, t_and(g, hidden, facts), limits);
}

bool impossible_in_abstract(Graph *g, Term goal, SatLimits limits) {
  return decide_in_abstract(g, goal, limits).outcome == IMPOSSIBLE;
}

bool impossible_by_congruence(Graph *g, Term goal, SatLimits limits) {
  return sat_decide(g, term_map(g, goal, hide, NULL), limits).outcome == IMPOSSIBLE;
}

bool provably_equal(Graph *g, Term a, Term b, double deadline) {
  uint32_t width = term_width(g, term_width(g, a) > term_width(g, b) ? a : b);
  Term differ = t_ne(g, t_zext(g, a, width), t_zext(g, b, width));
  uint64_t tried = 0;
  return term_is_zero(g, differ) ||
         (!probe(g, differ, (ProbeLimits){1, SAMPLES, deadline}, &tried) &&
          impossible_in_abstract(g, differ, (SatLimits){CONFLICTS_FOR_EQUALITY, deadline}));
}

typedef struct {
  uint64_t signature; // a hash of its values on the samples
  Term original, rebuilt;
} Candidate;

typedef struct {
  LIST(Candidate) candidates; // the costly terms, in the order of the cone
  uint32_t visited;
  double deadline;
} Sweep;

static void sign_candidates(Arena *arena, const Graph *g, Term root, Sweep *sweep) {
  Evaluator *evaluator = evaluator_new(arena, g, &root, 1);
  const Layout *layout = evaluator_layout(evaluator);
  EACH (t, layout->cone)
    if (is_costly(g, term_node(g, *t)))
      PUSH(arena, sweep->candidates, {.original = *t});
  Sampler *sampler = sampler_new(arena, g, layout, 1);
  uint64_t *row = NEW(arena, uint64_t, layout->limbs);
  for (unsigned run = 0; run < SAMPLES && sweep->candidates.count > 1; run++) {
    sampler_next(sampler, row);
    evaluator_run_row(evaluator, row);
    EACH (candidate, sweep->candidates) {
      uint64_t state =
          candidate->signature ^ evaluator_value(evaluator, candidate->original).limbs[0];
      candidate->signature = random_next(&state);
    }
  }
}

static Term earlier_equivalent(Graph *g, Term original, Node node, void *context) {
  Sweep *sweep = context;
  if (!is_costly(g, term_node(g, original)))
    return 0;
  Candidate *self = &sweep->candidates.items[sweep->visited++];
  self->rebuilt = term_rebuild(g, original, node);
  for (const Candidate *other = sweep->candidates.items; other < self; other++)
    if (other->signature == self->signature && term_width(g, other->rebuilt) == node.width &&
        provably_equal(g, other->rebuilt, self->rebuilt, sweep->deadline))
      return self->rebuilt = other->rebuilt;
  return self->rebuilt;
}

Term merge_equivalents(Graph *g, Term root, double deadline) {
  Arena *scratch = arena_new();
  Sweep sweep = {.deadline = deadline};
  sign_candidates(scratch, g, root, &sweep);
  root = term_map(g, root, earlier_equivalent, &sweep);
  arena_free(scratch);
  return root;
}
