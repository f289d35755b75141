#include "model/term/float_algebra.h"

#include "model/term/build.h"

#include <stdlib.h>

enum { MAX_MONOMIALS = 256, MAX_FACTORS = 64, MAX_STEPS = 4096 };

typedef struct {
  Term coefficient;
  Terms factors; // sorted
} Monomial;
typedef LIST(Monomial) Polynomial;

typedef struct {
  Graph *g;
  Arena *arena;
  uint32_t laws, width;
  Term one;
  uint32_t steps; // past MAX_STEPS, the result means nothing
} Expansion;

static int compare_terms(const void *left, const void *right) {
  Term a = *(const Term *)left, b = *(const Term *)right;
  return (a > b) - (a < b);
}

static int compare_factors(const Monomial *a, const Monomial *b) {
  int order = compare_terms(&a->factors.count, &b->factors.count);
  for (uint32_t i = 0; !order && i < a->factors.count; i++)
    order = compare_terms(&a->factors.items[i], &b->factors.items[i]);
  return order;
}

static int compare_monomials(const void *left, const void *right) {
  const Monomial *a = left, *b = right;
  int order = compare_factors(a, b);
  return order ? order : compare_terms(&a->coefficient, &b->coefficient);
}

static Monomial product_of(Expansion *e, const Monomial *a, const Monomial *b) {
  Monomial product = {.coefficient = t_binary(e->g, T_FMUL, a->coefficient, b->coefficient)};
  EACH (factor, a->factors)
    PUSH(e->arena, product.factors, *factor);
  EACH (factor, b->factors)
    PUSH(e->arena, product.factors, *factor);
  if (product.factors.count > MAX_FACTORS)
    e->steps = MAX_STEPS + 1;
  else if (product.factors.count)
    qsort(product.factors.items, product.factors.count, sizeof(Term), compare_terms);
  return product;
}

static Polynomial single(Expansion *e, Term t) {
  Polynomial result = {0};
  bool is_constant = term_is_const(e->g, t);
  PUSH(e->arena, result, {.coefficient = is_constant ? t : e->one});
  if (!is_constant)
    PUSH(e->arena, result.items->factors, t);
  return result;
}

static Polynomial expand(Expansion *e, Term t);

static Polynomial multiplied(Expansion *e, Polynomial a, Polynomial b) {
  Polynomial result = {0};
  if (a.count * b.count > MAX_MONOMIALS)
    e->steps = MAX_STEPS + 1;
  for (uint32_t i = 0; i < a.count * b.count && e->steps <= MAX_STEPS; i++)
    PUSH(e->arena, result, product_of(e, &a.items[i / b.count], &b.items[i % b.count]));
  return result;
}

static Polynomial as_factor(Expansion *e, Term t) {
  Polynomial expanded = expand(e, t);
  return expanded.count == 1 || e->laws & ALGEBRA_DISTRIBUTES ? expanded : single(e, t);
}

static Polynomial added(Expansion *e, Polynomial a, Polynomial b) {
  EACH (monomial, b)
    PUSH(e->arena, a, *monomial);
  if (a.count > MAX_MONOMIALS)
    e->steps = MAX_STEPS + 1;
  return a;
}

static Polynomial expand(Expansion *e, Term t) {
  Node n = term_node(e->g, t);
  if (++e->steps > MAX_STEPS)
    return (Polynomial){0};
  if (n.op == T_FNAN)
    return expand(e, n.arg[0]);
  if (n.op == T_FNEG)
    return multiplied(e, single(e, t_unary(e->g, T_FNEG, e->one)), as_factor(e, n.arg[0]));
  if (n.op == T_FADD)
    return added(e, expand(e, n.arg[0]), expand(e, n.arg[1]));
  if (n.op != T_FMUL && (n.op != T_FMA || !(e->laws & ALGEBRA_UNFUSES)))
    return single(e, t);
  Polynomial product = multiplied(e, as_factor(e, n.arg[0]), as_factor(e, n.arg[1]));
  return n.op == T_FMA ? added(e, product, expand(e, n.arg[2])) : product;
}

// Constants always add up. A zero coefficient stays unless the sign of zero is free.
static Polynomial collected(Expansion *e, Polynomial p) {
  Graph *g = e->g;
  bool distributes = e->laws & ALGEBRA_DISTRIBUTES;
  Polynomial joined = {0}, result = {0};
  if (p.count)
    qsort(p.items, p.count, sizeof *p.items, compare_monomials);
  EACH (monomial, p) {
    Monomial *last = joined.count ? &joined.items[joined.count - 1] : NULL;
    if (last && !compare_factors(last, monomial) && (distributes || !monomial->factors.count))
      last->coefficient = t_binary(g, T_FADD, last->coefficient, monomial->coefficient);
    else
      PUSH(e->arena, joined, *monomial);
  }
  EACH (monomial, joined)
    if (!distributes || !term_is_zero(g, t_unary(g, T_FABS, monomial->coefficient)))
      PUSH(e->arena, result, *monomial);
  return result;
}

// With the sign outside, as a negation of the whole would have it.
static Term scaled(Expansion *e, Term coefficient, Term t) {
  Graph *g = e->g;
  Term size = t_binary(g, T_FMUL, t, t_unary(g, T_FABS, coefficient));
  return term_is_ones(g, t_sign(g, coefficient))
             ? t_binary(g, T_FMUL, size, t_unary(g, T_FNEG, e->one))
             : size;
}

static Term built(Expansion *e, Polynomial p) {
  Graph *g = e->g;
  if (!p.count)
    return t_zero(g, e->width);
  bool flips = e->laws & ALGEBRA_DISTRIBUTES && term_is_ones(g, t_sign(g, p.items->coefficient));
  Term sign = flips ? t_unary(g, T_FNEG, e->one) : e->one, sum = 0;
  EACH (monomial, p) {
    Term product = e->one;
    EACH (factor, monomial->factors)
      product = t_binary(g, T_FMUL, *factor, product);
    product = scaled(e, t_binary(g, T_FMUL, monomial->coefficient, sign), product);
    sum = sum ? t_binary(g, T_FADD, sum, product) : product;
  }
  return scaled(e, sign, sum);
}

Term float_algebra_form(Graph *g, Term t) {
  const uint64_t double_one = UINT64_C(0x3FF) << 52;
  Expansion e = {g, arena_new(), g->float_algebra, term_width(g, t),
                 .one = t_const(g, 64, double_one)};
  g->float_algebra = 0;
  e.one = e.width == 64 ? e.one : t_convert(g, T_FCONVERT, e.one, e.width);
  Polynomial p = expand(&e, t);
  Term form = e.steps > MAX_STEPS || g->fault ? t : built(&e, collected(&e, p));
  g->float_algebra = e.laws;
  arena_free(e.arena);
  return form;
}
