// Division of k-bit words. A scaled reciprocal gives an integer z near 2^k / y, each Newton step
// adds to it the high half of z times -y z, and the quotient is about the high half of x z.
//
// Each of these words is found in the goal in turn and gets a name, so that the next is a small
// polynomial in names, however it is split into parts. shortfall() then bounds the error of the
// quotient, and the corrections that follow have no multiplication left.
#include "model/term/pieces.h"
#include "smt/division/estimate.h"
#include "smt/division/shortfall.h"
#include "smt/strategy/rename.h"
#include "smt/transform/map.h"
#include "smt/transform/ranges.h"

enum { WORD = 32, MAX_STEPS = 4, MAX_FACTORS = 8 };

typedef struct {
  const Estimate *e;
  Graph *g;
  Arena *arena;
  Term goal;
  Inverse inverse;
  Term y, z;             // names
  Terms names, meanings; // the leaves that stand for terms of the goal
} Chain;

static bool holds_aside(const Chain *c, Term premise, Term claim) {
  Term goal = t_and(c->g, premise, t_not(c->g, claim));
  return decide_aside(c->e->side, c->g, goal, EFFORT_QUICK, c->e->deadline).outcome == IMPOSSIBLE;
}

static bool has_only_leaves(Graph *g, Term t, Term first, Term last) {
  Arena *scratch = arena_new();
  Terms cone = term_cone(g, scratch, &t, 1);
  bool only = true;
  EACH (below, cone)
    only &= term_op(g, *below) != T_LEAF || (*below >= first && *below <= last);
  arena_free(scratch);
  return only;
}

// Such as whether a conversion to an integer is in range.
static void settle_tests_on(Chain *c, Term scaled, Term in_range) {
  Graph *g = c->g;
  Terms cone = term_cone(g, c->arena, &c->goal, 1), from = {0}, to = {0};
  Term sample = float_term(g, 32, 1);
  EACH (t, cone) {
    CoreOp op = term_op(g, *t);
    if (op < T_FISNAN || op > T_FLT || *t < scaled || !has_only_leaves(g, *t, scaled, scaled))
      continue;
    Term usual = *t;
    term_substitute(g, &usual, 1, &scaled, &sample, 1);
    if (holds_aside(c, in_range, t_eq(g, *t, usual))) {
      PUSH(c->arena, from, *t);
      PUSH(c->arena, to, usual);
    }
  }
  term_substitute(g, &c->goal, 1, from.items, to.items, from.count);
}

static Terms conversions_of(Chain *c, Term scaled) {
  Terms cone = term_cone(c->g, c->arena, &c->goal, 1), parts = {0};
  EACH (t, cone)
    if (term_op(c->g, *t) == T_TO_UINT && *t > scaled && has_only_leaves(c->g, *t, scaled, scaled))
      PUSH(c->arena, parts, *t);
  return parts;
}

// Names the integer part of the scaled reciprocal, which is converted whole or in two halves.
static bool name_first_inverse(Chain *c, Term product) {
  Graph *g = c->g;
  Term scaled = fresh_leaf(g, 32), factor = float_term(g, 32, c->inverse.factor);
  term_substitute(g, &c->goal, 1, &product, &scaled, 1);
  Term in_range = t_and(g, t_ule(g, float_term(g, 32, 0x1p-40), scaled), t_ule(g, scaled, factor));
  settle_tests_on(c, scaled, in_range);
  Terms parts = conversions_of(c, scaled);
  if (!parts.count || parts.count > 2)
    return !depends_on(g, c->goal, scaled);
  c->z = fresh_leaf(g, c->inverse.bits);
  for (uint32_t first = 0; first < parts.count; first++) {
    Term from[] = {parts.items[first], parts.count > 1 ? parts.items[!first] : 0};
    Term whole = t_concat(g, from[1], from[0]);
    if (term_width(g, whole) != c->inverse.bits ||
        !holds_aside(c, in_range, t_eq(g, whole, t_convert(g, T_TO_UINT, scaled, c->inverse.bits))))
      continue;
    uint32_t low = term_width(g, from[0]);
    Term to[] = {t_zext(g, c->z, low),
                 from[1] ? t_extract(g, c->z, low, c->inverse.bits - low) : 0};
    term_substitute(g, &c->goal, 1, from, to, parts.count);
    return true;
  }
  return false;
}

// Constant words and leading zeros stay, since a compiler leaves out what they make needless.
static Term name_for(Chain *c, Term value) {
  Graph *g = c->g;
  Term name = 0;
  for (uint32_t low = 0; low < term_width(g, value); low += WORD) {
    Term word = t_extract(g, value, low, WORD);
    if (!term_is_const(g, word)) {
      PUSH(c->arena, c->meanings, t_zext(g, word, unsigned_width(g, word)));
      PUSH(c->arena, c->names, fresh_leaf(g, unsigned_width(g, word)));
      word = t_zext(g, c->names.items[c->names.count - 1], WORD);
    }
    name = t_concat(g, word, name);
  }
  return name;
}

static Term high_half(Graph *g, Term a, Term b) {
  uint32_t width = term_width(g, a);
  return t_extract(g, t_mul(g, t_zext(g, a, 2 * width), t_zext(g, b, 2 * width)), width, width);
}

// Returns the name, or 0 if the goal does not have the value.
static Term name_word(Chain *c, Term value) {
  Term name = fresh_leaf(c->g, term_width(c->g, value));
  Term renamed = rename_slices(c->g, c->goal, &(Naming){value, name}, 1, by_algebra());
  bool found = renamed != c->goal;
  c->goal = renamed;
  return found ? name : 0;
}

static void name_divisor(Chain *c) {
  Graph *g = c->g;
  double deadline = c->e->deadline;
  Term y = t_zext(g, c->e->divisor, c->inverse.bits);
  c->y = name_for(c, y);
  Naming namings[] = {{y, c->y}, {t_neg(g, y), t_neg(g, c->y)}};
  c->goal = rename_slices(g, c->goal, namings, 2, by_short_search(&deadline));
}

static bool take_step(Chain *c) {
  Graph *g = c->g;
  Term before = c->goal, error = name_word(c, t_mul(g, t_neg(g, c->y), c->z));
  Term next = error ? name_word(c, t_add(g, c->z, high_half(g, c->z, error))) : 0;
  c->goal = next ? c->goal : before;
  c->z = next ? next : c->z;
  return next;
}

static void add_factor(Chain *c, Terms *factors, Term factor) {
  Graph *g = c->g;
  factor = t_zext(g, factor, c->inverse.bits);
  EACH (known, *factors)
    if (*known == factor)
      return;
  if (factors->count < MAX_FACTORS)
    PUSH(c->arena, *factors, factor);
}

// What z is multiplied by, whole or as two halves, and the constants that the goal divides.
static Terms possible_dividends(Chain *c) {
  Graph *g = c->g;
  Terms cone = term_cone(g, c->arena, &c->goal, 1), factors = {0}, all = {0};
  EACH (t, cone) {
    Node node = term_node(g, *t);
    for (unsigned i = 0; node.op == T_MUL && i < 2; i++)
      if (!term_is_const(g, node.arg[i]) && has_only_leaves(g, node.arg[i], c->z, c->z) &&
          unsigned_width(g, node.arg[i]) < node.width && !depends_on(g, node.arg[!i], c->z))
        add_factor(c, &factors, node.arg[!i]);
    if (node.op >= T_UDIV && node.op <= T_SREM && term_is_const(g, node.arg[0])) {
      add_factor(c, &factors, node.arg[0]);
      add_factor(c, &factors, t_neg(g, node.arg[0]));
    }
  }
  EACH (high, factors)
    EACH (low, factors)
      if (c->inverse.bits > WORD && high != low && unsigned_width(g, *high) <= WORD &&
          unsigned_width(g, *low) <= WORD)
        PUSH(c->arena, all, t_concat(g, t_zext(g, *high, WORD), t_zext(g, *low, WORD)));
  EACH (factor, factors)
    PUSH(c->arena, all, *factor);
  return all;
}

typedef struct {
  const Chain *chain;
  Term first, last; // the leaves of one division
  Term shortfall;
} Corrections;

// The question is then the same for every division of this form, and is answered once.
static bool equal_in_names(void *context, Graph *g, Term differ) {
  const Corrections *k = context;
  bool equal = has_only_leaves(g, differ, k->first, k->last);
  for (unsigned d = 0; equal && d <= MAX_SHORTFALL; d++) {
    Term fixed = differ;
    term_substitute(g, &fixed, 1, &k->shortfall, &(Term){t_const(g, 2, d)}, 1);
    equal = holds_aside(k->chain, fixed, t_bool(g, false));
  }
  return equal;
}

// With the true quotient q = estimate + d, x = estimate y + d y + r.
static void relate_quotient(Chain *c, Term x, Term estimate, unsigned shortfall) {
  Graph *g = c->g;
  uint32_t bits = c->inverse.bits, wide = bits + 2;
  Term d = fresh_leaf(g, 2), r = fresh_leaf(g, bits), excess = t_zext(g, r, wide);
  for (unsigned step = 1; step <= shortfall; step++)
    excess = t_ite(g, t_below(g, d, step), excess, t_add(g, excess, t_zext(g, c->y, wide)));
  Term facts = t_and(g, t_and(g, t_below(g, d, shortfall + 1), t_ult(g, r, c->y)),
                     t_ule(g, excess, t_zext(g, x, wide)));
  excess = t_zext(g, excess, bits);
  Term covered = t_mul(g, estimate, c->y), q = t_add(g, estimate, t_zext(g, d, bits));
  Naming products[] = {{t_sub(g, x, covered), excess},
                       {covered, t_sub(g, x, excess)},
                       {t_neg(g, covered), t_sub(g, excess, x)}};
  c->goal = rename_slices(g, c->goal, products, COUNT_OF(products), by_algebra());
  Naming results[] = {{q, t_binary(g, T_UDIV, x, c->y)}, {r, t_binary(g, T_UREM, x, c->y)}};
  Corrections corrections = {c, c->names.count ? c->names.items[0] : estimate, r, d};
  c->goal = rename_slices(g, c->goal, results, 2, (Prover){equal_in_names, &corrections, facts});
  if (!depends_on(g, c->goal, d) && !depends_on(g, c->goal, estimate))
    return;
  for (unsigned i = 0; i < 2; i++)
    facts = t_and(g, facts, t_eq(g, results[i].value, results[i].name));
  c->goal = t_and(g, c->goal, facts);
}

static void name_quotient(Chain *c, Term dividend) {
  Graph *g = c->g;
  double deadline = c->e->deadline;
  Term before = c->goal, x = name_for(c, dividend);
  c->goal = rename_slices(g, c->goal, &(Naming){dividend, x}, 1, by_short_search(&deadline));
  unsigned most = shortfall(c->inverse, unsigned_width(g, x));
  Term estimate = most ? name_word(c, high_half(g, x, c->z)) : 0;
  if (estimate)
    relate_quotient(c, x, estimate, most);
  else
    c->goal = before;
}

static bool follow(Chain *c, Term product) {
  Graph *g = c->g;
  if (!name_first_inverse(c, product))
    return false;
  if (!c->z)
    return true;
  name_divisor(c);
  while (c->inverse.steps < MAX_STEPS && take_step(c))
    c->inverse.steps++;
  Terms dividends = possible_dividends(c);
  EACH (dividend, dividends)
    if (depends_on(g, c->goal, c->z))
      name_quotient(c, *dividend);
  // A later name's meaning may have earlier names in it.
  for (uint32_t i = c->names.count; i--;)
    term_substitute(g, &c->goal, 1, &c->names.items[i], &c->meanings.items[i], 1);
  return true;
}

Term through_newton_steps(const Estimate *e) {
  Graph *g = e->g;
  Chain c = {.e = e, .g = g, .arena = arena_new(), .goal = e->goal};
  Terms products = users_of(g, c.arena, e->goal, T_FMUL, e->reciprocal);
  Term factor = products.count == 1 ? other_operand(g, products.items[0], e->reciprocal) : 0;
  bool followed = false;
  if (factor && term_is_const(g, factor) && !e->is_signed) {
    double value = float_constant(g, factor);
    c.inverse = (Inverse){.bits = value < 0x1p32 ? 32 : 64,
                          .factor = value,
                          .roundings = e->roundings,
                          .is_one_conversion = term_op(g, e->converted) == T_FROM_UINT};
    followed = term_width(g, e->divisor) <= c.inverse.bits && starts_below(c.inverse) &&
               follow(&c, products.items[0]);
  }
  arena_free(c.arena);
  return followed ? c.goal : 0;
}
