// A costly operation becomes a free function, with a few facts that hold of the real one. The real
// operation is one such function, so a goal that is impossible in the abstract is impossible.
#include "smt/strategy/abstraction.h"

#include "model/backend/evaluate.h"
#include "model/backend/probe.h"
#include "model/backend/sampler.h"
#include "model/term/pieces.h"
#include "model/term/primitives_random.h"
#include "smt/strategy/profile.h"
#include "smt/transform/map.h"
#include "smt/transform/unpacked.h"

enum { SAMPLES = 48, MAX_PRODUCTS = 32, CONFLICTS_FOR_EQUALITY = 3000 };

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

static Term is_zero(Graph *g, Term x) { return t_is_zero(g, t_zext(g, x, term_width(g, x) - 1)); }

// A sum of zero is negative only if both terms are.
static Term with_sign_of_zero(Graph *g, Term sum, Term negative) {
  return t_ite(g, is_zero(g, sum), flip_sign(g, t_zero(g, term_width(g, sum)), negative), sum);
}

static Term signed_sum(Graph *g, Node node, Term a, Term b) {
  Term negative = t_sign(g, a);
  Term sum =
      flip_sign(g, application(g, node, magnitude(g, a), flip_sign(g, b, negative)), negative);
  sum = t_ite(g, is_zero(g, a), b, t_ite(g, is_zero(g, b), a, sum));
  return with_sign_of_zero(g, sum, t_and(g, negative, t_sign(g, b)));
}

static Term signed_product(Graph *g, Node node, Term a, Term b) {
  return flip_sign(g, magnitude(g, application(g, node, magnitude(g, a), magnitude(g, b))),
                   t_xor(g, t_sign(g, a), t_sign(g, b)));
}

// The sign of a zero among the operands shows only if the product and the addend are both zero.
static Term signed_fused(Graph *g, Node node, Term a, Term b) {
  Term c = node.arg[2], negative = t_xor(g, t_sign(g, a), t_sign(g, b));
  Term no_product = t_or(g, is_zero(g, a), is_zero(g, b));
  node.arg[2] = with_sign_of_zero(g, c, t_bool(g, false));
  Term sum = application(g, node, magnitude(g, a),
                         flip_sign(g, magnitude(g, b), t_and(g, negative, t_not(g, no_product))));
  return t_ite(g, t_and(g, no_product, is_zero(g, c)),
               with_sign_of_zero(g, sum, t_and(g, negative, t_sign(g, c))), sum);
}

// Rounding to nearest is symmetric, so the function need only see one of each set of operands that
// differ in their signs.
static Term signed_application(Graph *g, Node node, Term a, Term b) {
  Term negative = t_sign(g, a);
  switch (node.op) {
  case T_FADD: return signed_sum(g, node, a, b);
  case T_FMUL:
  case T_FDIV: return signed_product(g, node, a, b);
  case T_FMA: return signed_fused(g, node, a, b);
  case T_FNUDGE:
  case T_FLDEXP:
  case T_FCONVERT: {
    Term size = magnitude(g, application(g, node, magnitude(g, a), b));
    return flip_sign(g, t_ite(g, is_zero(g, a), t_zero(g, node.width), size), negative);
  }
  default: return application(g, node, a, b);
  }
}

static Term unknown_result(Graph *g, Node node, Term result, Term takes_nan) {
  if (node.op < T_FADD || node.op > T_FROM_SINT)
    return result;
  return t_ite(g, t_or(g, takes_nan, t_unary(g, T_FISNAN, result)), float_quiet_nan(g, node.width),
               result);
}

// A product that cannot overflow is zero only through a factor, and has the sign of the two.
static Term product_facts(Graph *g, Node original, Node node, Term product) {
  Term a = node.arg[0], b = node.arg[1], has_zero = t_or(g, t_is_zero(g, a), t_is_zero(g, b));
  Term is_nonzero = t_not(g, t_is_zero(g, product)), otherwise = t_bool(g, true);
  if (unsigned_width(g, original.arg[0]) + unsigned_width(g, original.arg[1]) <= node.width)
    otherwise = is_nonzero;
  else if (signed_width(g, original.arg[0]) + signed_width(g, original.arg[1]) <= node.width)
    otherwise =
        t_and(g, is_nonzero, t_eq(g, t_sign(g, product), t_xor(g, t_sign(g, a), t_sign(g, b))));
  return t_ite(g, has_zero, t_not(g, is_nonzero), otherwise);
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
  if (node.op == T_MUL)
    *facts = t_and(g, *facts, product_facts(g, term_node(g, original), node, result));
  if (node.op == T_FMUL)
    *facts = t_and(g, *facts,
                   t_or(g, t_not(g, t_or(g, is_zero(g, a), is_zero(g, b))),
                        t_or(g, is_zero(g, result), t_unary(g, T_FISNAN, result))));
  return result;
}

// The rewriter takes the low bits of a product from a narrower one. This says that they agree.
static Term with_low_bits_of_products(Graph *g, Term goal) {
  Arena *scratch = arena_new();
  Terms cone = term_cone(g, scratch, &goal, 1), products = {0};
  EACH (t, cone)
    if (term_op(g, *t) == T_MUL && is_costly(g, term_node(g, *t)) && products.count < MAX_PRODUCTS)
      PUSH(scratch, products, *t);
  EACH (wide, products) {
    Term next = 0;
    EACH (narrow, products)
      if (term_width(g, *narrow) < term_width(g, *wide) &&
          term_width(g, *narrow) > term_width(g, next) &&
          t_zext(g, *wide, term_width(g, *narrow)) == *narrow)
        next = *narrow;
    Term low = next ? term_intern(g, T_EXTRACT, term_width(g, next), 0, *wide, 0, 0) : 0;
    goal = next ? term_intern(g, T_AND, 1, 0, goal, term_intern(g, T_EQ, 1, 0, low, next, 0), 0)
                : goal;
  }
  arena_free(scratch);
  return goal;
}

Answer decide_in_abstract(Graph *g, Term goal, SatLimits limits) {
  goal = with_low_bits_of_products(g, goal);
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
