#include "smt/rounding/chain.h"

#include "model/backend/evaluate.h"
#include "model/backend/sampler.h"
#include "model/term/pieces.h"
#include "smt/base/float_format.h"
#include "smt/transform/ranges.h"

#include <math.h>

enum { MAX_LINKS = 64, MAX_CHOICES = 16, MAX_DEPTH = 24, SAMPLES = 64 };

static bool is_step(CoreOp op) { return op == T_FADD || op == T_FMUL || op == T_FMA; }

// The chain starts from the last estimate. Any other went into its operands.
static void mark_refinements(Chain *c) {
  Terms cone = term_cone(c->g, c->arena, &c->value, 1);
  Term last = 0;
  EACH (t, cone)
    if (term_op(c->g, *t) == T_FNUDGE && *t > last)
      last = *t;
  c->has_estimate = NEW(c->arena, bool, c->value + 1);
  EACH (t, cone) {
    const Term *arg = c->g->nodes.items[*t].arg;
    c->has_estimate[*t] =
        *t == last || c->has_estimate[arg[0]] || c->has_estimate[arg[1]] || c->has_estimate[arg[2]];
  }
}

// The truth value under which the topmost choice with a constant does not take it, or 0.
static Term first_choice(const Chain *c, Term t, unsigned depth, bool *visited) {
  Graph *g = c->g;
  Node node = term_node(g, t);
  if (visited[t] || depth == MAX_DEPTH)
    return 0;
  visited[t] = true;
  Node choice = term_node(g, bottom_piece(g, t));
  if (choice.op == T_ITE && term_is_const(g, choice.arg[1]) != term_is_const(g, choice.arg[2]))
    return term_is_const(g, choice.arg[1]) ? t_not(g, choice.arg[0]) : choice.arg[0];
  bool descends = node.op == T_FNEG || node.op == T_FNUDGE || node.op == T_FDIV ||
                  node.op == T_FSQRT || (is_step(node.op) && c->has_estimate[t]);
  Term found = 0;
  for (unsigned i = 0; descends && !found && i < (node.op == T_FNEG ? 1 : float_operands(node.op));
       i++)
    found = first_choice(c, node.arg[i], depth + 1, visited);
  return found;
}

// Returns false if the last step does not stay the same sum, as when the rewriter folds it away.
static bool make_plain(Chain *c) {
  Graph *g = c->g;
  Term addend = term_node(g, c->value).arg[2];
  mark_refinements(c);
  for (unsigned count = 0; count < MAX_CHOICES; count++) {
    Term holds = first_choice(c, c->value, 0, NEW(c->arena, bool, c->value + 1));
    if (!holds)
      break;
    bool negated = term_op(g, holds) == T_NOT;
    Term test = negated ? term_node(g, holds).arg[0] : holds, roots[] = {c->value, addend};
    c->plain = t_and(g, c->plain, holds);
    term_substitute(g, roots, 2, &test, &(Term){t_bool(g, !negated)}, 1);
    c->value = roots[0];
    addend = roots[1];
    mark_refinements(c);
  }
  return term_op(g, c->value) == T_FMA && term_node(g, c->value).arg[2] == addend;
}

static Quad unit(const Chain *c) {
  return ldexp(1, -(int)float_layout(term_width(c->g, c->value)).precision);
}

// Each step is at most two units, and the root and the quotient are each rounded.
static bool find_estimate(Chain *c, Term t, Link *link) {
  Graph *g = c->g;
  Node nudge = term_node(g, t), quotient = term_node(g, nudge.arg[0]);
  uint32_t bits = signed_width(g, nudge.arg[1]);
  if (c->estimate || bits > 32 || quotient.op != T_FDIV ||
      quotient.arg[0] != float_term(g, nudge.width, 1))
    return false;
  c->estimate = t;
  c->is_root = term_op(g, quotient.arg[1]) == T_FSQRT;
  c->d = c->is_root ? term_node(g, quotient.arg[1]).arg[0] : quotient.arg[1];
  *link = (Link){t, 0, c->is_root ? -1 : -2, .rounded.centre = 1};
  Quad error = (ldexp(1, (int)bits) + 1 + c->is_root) * unit(c);
  affine_widen(&link->rounded, error * (1 + 8 * unit(c)), &c->unknowns);
  return true;
}

// A rounding that underflows errs by at most the unit of the least normal float.
static bool round_link(Chain *c, Link *link) {
  Quad size = affine_distance(&link->exact, 0), u = unit(c), error = size * u;
  bool is_residual = c->is_root ? link->halves == 2 : link->numerators && !link->halves;
  if (is_residual || (!link->numerators && !link->halves))
    error += is_residual ? u * u : u * u * u;
  else if (c->is_root ? link->halves * link->halves == 1 : link->halves == -2)
    error = (size > 1 ? size : 1) * u * (1 + 2 * u);
  else
    return false;
  link->rounded = link->exact;
  affine_widen(&link->rounded, error, &c->unknowns);
  return link->numerators <= 1 && size < (is_residual ? 0.5 : 1.5);
}

static const Link *link_of(Chain *c, Term t, unsigned depth);

static bool take_step(Chain *c, Node node, Link *link, unsigned depth) {
  const Link one = {.rounded.centre = 1}, zero = {0}, *in[3] = {0};
  for (unsigned pass = 0; pass < 2; pass++) // the estimate says which operand is d
    for (unsigned i = 0; i < core_operands(node.op); i++)
      if (c->has_estimate[node.arg[i]] != pass && !(in[i] = link_of(c, node.arg[i], depth)))
        return false;
  const Link *a = in[0], *b = node.op == T_FADD ? &one : in[1];
  const Link *addend = node.op == T_FADD ? in[1] : node.op == T_FMA ? in[2] : &zero;
  if (!a || !b || !addend)
    return false;
  link->numerators = a->numerators + b->numerators;
  link->halves = a->halves + b->halves;
  link->exact = affine_fused(&a->rounded, &b->rounded, &addend->rounded, &c->unknowns);
  return (addend == &zero ||
          (addend->numerators == link->numerators && addend->halves == link->halves)) &&
         round_link(c, link);
}

static bool is_usual(const Chain *c, Term test) {
  Evaluator *evaluator = evaluator_new(c->arena, c->g, &test, 1);
  const Layout *layout = evaluator_layout(evaluator);
  Sampler *sampler = sampler_new(c->arena, c->g, layout, 1);
  uint64_t *row = NEW(c->arena, uint64_t, layout->limbs);
  unsigned held = 0;
  for (unsigned run = 0; run < SAMPLES; run++) {
    sampler_next(sampler, row);
    evaluator_run_row(evaluator, row);
    held += !bits_is_zero(evaluator_value(evaluator, test));
  }
  return 3 * held > 2 * SAMPLES;
}

// The estimate's operand is often a flushed copy of the d that the steps use. Samples propose that
// the two are the same, and that becomes a condition.
static bool take_operand(Chain *c, Term t, Link *link) {
  Graph *g = c->g;
  for (int sign = 1; sign >= -1; sign -= 2) {
    Term same = t_eq(g, t, sign > 0 ? c->d : t_unary(g, T_FNEG, c->d));
    if (is_usual(c, same)) {
      c->plain = t_and(g, c->plain, same);
      *link = (Link){t, 0, 2, true, .rounded.centre = sign};
      return true;
    }
  }
  if (!c->n && !c->is_root)
    c->n = t;
  *link = (Link){t, 1, 0, true, .rounded.centre = 1};
  return t == c->n;
}

static bool new_link(Chain *c, Term t, Link *link, unsigned depth) {
  Graph *g = c->g;
  Node node = term_node(g, t);
  if (node.op == T_CONST) {
    link->rounded.centre = float_constant(g, t);
    return isfinite(float_constant(g, t));
  }
  if (!c->has_estimate[t])
    return c->estimate && take_operand(c, t, link);
  if (node.op == T_FNEG) {
    const Link *positive = link_of(c, node.arg[0], depth);
    if (!positive)
      return false;
    *link = (Link){t, positive->numerators, positive->halves,
                   .rounded.centre = -positive->rounded.centre};
    for (unsigned i = 0; i < MAX_UNKNOWNS; i++)
      link->rounded.weights[i] = -positive->rounded.weights[i];
    return true;
  }
  if (node.op == T_FNUDGE)
    return find_estimate(c, t, link);
  return is_step(node.op) && take_step(c, node, link, depth);
}

static const Link *link_of(Chain *c, Term t, unsigned depth) {
  if (chain_link(c, t))
    return chain_link(c, t);
  Link *link = NEW(c->arena, Link, 1);
  link->term = t;
  if (depth == MAX_DEPTH || c->links.count == MAX_LINKS || !new_link(c, t, link, depth + 1))
    return NULL;
  PUSH(c->arena, c->links, link);
  return link;
}

const Link *chain_link(const Chain *c, Term t) {
  EACH (link, c->links)
    if ((*link)->term == t)
      return *link;
  return NULL;
}

bool chain_analyse(Chain *c, Graph *g, Arena *arena, Term t) {
  *c = (Chain){.g = g, .arena = arena, .value = t, .plain = t_bool(g, true)};
  return make_plain(c) && link_of(c, c->value, 0) && c->estimate && c->unknowns <= MAX_UNKNOWNS;
}
