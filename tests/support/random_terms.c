#include "tests/support/random_terms.h"

#include "model/ops/floats.h"
#include "model/term/goal.h"
#include "model/term/primitives_random.h"
#include "model/term/rewrite.h"

#include <glib.h>

static uint32_t below(Pool *p, uint32_t limit) { return random_below(&p->random, limit); }

static Term keep(Pool *p, Term given, Term rewritten) {
  Graph *g = p->g;
  PUSH(g->arena, p->pairs, {given, rewritten, g->firings});
  g->firings = NEW(g->arena, uint32_t, rewrite_rule_count());
  return rewritten;
}

static Term make(Pool *p, CoreOp op, uint32_t width, uint32_t aux, Term a, Term b, Term c) {
  Term rewritten = term_make(p->g, op, width, aux, a, b, c);
  Term given = term_intern(p->g, op, width, aux, a, b, c);
  keep(p, given, rewritten);
  // Rules must also hold for operands that are not in the normal form.
  return below(p, 40) ? rewritten : keep(p, given, given);
}

// Runs of equal bits give masks, powers of two, and the special floats.
Bits pool_bits(Pool *p, uint32_t width) {
  uint64_t *limbs = NEW(p->g->arena, uint64_t, limb_count(width));
  uint32_t style = below(p, 8), exponent = width == 16   ? 5
                                           : width == 32 ? 8
                                           : width == 64 ? 11
                                                         : 15;
  if (style == 0)
    return bits_from_u64(p->g->arena, width, below(p, 2) ? below(p, 3) : below(p, width + 2));
  bool bit = below(p, 2), special = p->flavour->floats && width >= 16 && style > 4;
  for (uint32_t at = width; at--;) {
    uint32_t depth = width - 1 - at;
    if (special)
      bit = depth < 3 || depth == exponent + 1 ? below(p, 2 + (depth > 2)) == 1 : bit;
    else if (!below(p, style < 3 ? 2 : width / 2 + 1))
      bit = !bit;
    limbs[at / 64] |= (uint64_t)bit << at % 64;
  }
  return (Bits){width, limbs};
}

// Recent terms are likelier, so that operands often share parts.
static Term recent(Pool *p) {
  return p->pairs
      .items[p->pairs.count - 1 - below(p, below(p, 4) ? MIN(p->pairs.count, 6) : p->pairs.count)]
      .rewritten;
}

static Term resized(Pool *p, Term t, uint32_t width) {
  uint32_t from = term_width(p->g, t);
  if (from > width)
    return make(p, T_EXTRACT, width, below(p, 2) ? 0 : below(p, from - width + 1), t, 0, 0);
  if (from == width)
    return t;
  if (!below(p, 3))
    return make(p, T_SEXT, width, 0, t, 0, 0);
  Term pad =
      below(p, 4) ? t_zero(p->g, width - from) : term_constant(p->g, pool_bits(p, width - from));
  return below(p, 3) ? make(p, T_CONCAT, width, 0, pad, t, 0)
                     : make(p, T_CONCAT, width, 0, t, pad, 0);
}

static Term operand(Pool *p, uint32_t width) {
  if (!below(p, 6))
    return term_constant(p->g, pool_bits(p, width));
  Term t = recent(p);
  for (unsigned tries = below(p, 12); tries && term_width(p->g, t) != width; tries--)
    t = recent(p);
  Term part = term_node(p->g, t).arg[below(p, 2)];
  t = part && !below(p, 4) ? part : t;
  uint32_t from = term_width(p->g, t);
  if (p->flavour->floats && from != width && float_width_is_known(from) &&
      float_width_is_known(width))
    return make(p, T_FCONVERT, width, 0, t, 0, 0);
  return resized(p, t, width);
}

static uint32_t any_width(Pool *p) { return p->flavour->widths[below(p, 6)]; }

// Cuts a term in two and joins the parts, perhaps with one of them replaced.
static void cut_and_join(Pool *p) {
  Term t = recent(p);
  uint32_t width = term_width(p->g, t);
  if (width == 1)
    return;
  uint32_t cut = below(p, 3) ? 1 + below(p, width - 1) : width - 1;
  Term high = make(p, T_EXTRACT, width - cut, cut, t, 0, 0),
       low = make(p, T_EXTRACT, cut, 0, t, 0, 0);
  if (!below(p, 3))
    high = below(p, 2) ? operand(p, width - cut) : make(p, T_SEXT, width - cut + 1, 0, high, 0, 0);
  if (term_width(p->g, high) + cut <= 2 * p->flavour->widths[5])
    make(p, T_CONCAT, term_width(p->g, high) + cut, 0, high, low, 0);
}

static CoreOp any_operation(Pool *p) {
  static const CoreOp common[] = {T_AND, T_OR, T_NOT, T_ITE, T_ITE, T_ADD, T_SUB, T_EQ};
  if (p->flavour->floats && below(p, 4))
    return below(p, 4) ? T_FNEG + below(p, T_FLIBM - T_FNEG) : below(p, 2) ? T_FNAN : T_ITE;
  return below(p, 2) ? common[below(p, COUNT_OF(common))] : T_NOT + below(p, T_FNEG - T_NOT);
}

// A choice by a recent test, and a second test on its value, or on a part of it.
static void add_related_test(Pool *p) {
  Term first = recent(p);
  for (unsigned tries = 20; tries && term_op(p->g, first) != T_EQ + below(p, 3); tries--)
    first = recent(p);
  Node test = term_node(p->g, first);
  if (test.op < T_EQ || test.op > T_SLT)
    return;
  uint32_t width = term_width(p->g, test.arg[0]);
  unsigned arm = below(p, 2);
  make(p, T_ITE, width, 0, first, test.arg[arm], test.arg[!arm]);
  width -= test.op == T_EQ ? below(p, width) : 0;
  Term value = resized(p, test.arg[0], width);
  Term second = make(p, test.op, 1, 0, value, term_constant(p->g, pool_bits(p, width)), 0);
  make(p, below(p, 2) ? T_AND : T_OR, 1, 0, first, below(p, 2) ? second : t_not(p->g, second), 0);
}

// What a legalizer writes for a remainder, sometimes with the wrong operand. Some divisors are a
// shifted constant.
static void add_remainder(Pool *p) {
  Term a = recent(p);
  uint32_t width = term_width(p->g, a);
  Term b = operand(p, width);
  if (!below(p, 4))
    b = make(p, T_SHL, width, 0, t_const(p->g, width, 1 + below(p, 4)), b, 0);
  Term quotient = make(p, below(p, 2) ? T_UDIV : T_SDIV, width, 0, a, b, 0);
  Term product = make(p, T_MUL, width, 0, quotient, below(p, 4) ? b : a, 0);
  make(p, T_SUB, width, 0, below(p, 4) ? a : b, product, 0);
}

static void grow(Pool *p) {
  CoreOp op = any_operation(p);
  uint32_t width = term_width(p->g, recent(p));
  if (!below(p, 3) || (op >= T_FNEG && !float_width_is_known(width)))
    width = any_width(p);
  if (op == T_CONCAT || op == T_EXTRACT || op == T_SEXT) {
    cut_and_join(p);
    return;
  }
  Term arg[3] = {0};
  for (unsigned i = 0; i < core_operands(op); i++)
    arg[i] = operand(p, op == T_ITE && i == 0 ? 1 : op == T_FLDEXP && i == 1 ? 32 : width);
  if (op == T_EQ || op == T_ULT || op == T_SLT || op == T_FISNAN || op == T_FEQ || op == T_FLT)
    width = 1;
  if (op == T_FROM_UINT || op == T_FROM_SINT)
    arg[0] = resized(p, resized(p, arg[0], 1 + below(p, width)), width);
  if (op >= T_FCONVERT)
    width = any_width(p);
  make(p, op, width, op == T_FROUND ? below(p, ROUND_ZERO + 1) : 0, arg[0], arg[1], arg[2]);
}

// A conjunction of recent truth values, against its simplified form.
static void add_goal(Pool *p) {
  Term goal = t_bool(p->g, true);
  for (uint32_t i = p->pairs.count, wanted = 2 + below(p, 4); wanted && i--;) {
    Term t = p->pairs.items[i].rewritten;
    if (term_width(p->g, t) == 1 && !term_is_const(p->g, t) && below(p, 2)) {
      goal = term_intern(p->g, T_AND, 1, 0, goal, below(p, 2) ? t : t_not(p->g, t), 0);
      wanted--;
    }
  }
  keep(p, goal, goal_simplify(p->g, goal));
}

static void print_term(const Graph *g, Term t, unsigned levels) {
  Node n = term_node(g, t);
  if (n.op == T_CONST) {
    g_printerr(" %s:%u", bits_format(g->arena, term_bits(g, t)), n.width);
    return;
  }
  g_printerr(" (%s#%u:%u@%u", core_name(n.op), t, n.width, n.aux);
  for (unsigned i = 0; levels && i < core_operands(n.op); i++)
    print_term(g, n.arg[i], levels - 1);
  g_printerr(")");
}

void pair_print(const Graph *g, Pair pair) {
  print_term(g, pair.given, 4);
  g_printerr("\nbecame");
  print_term(g, pair.rewritten, 4);
  g_printerr("\n");
}

// Two terms that share an operand, and an operation on them or on one and its operand.
static void add_siblings(Pool *p) {
  static const CoreOp ops[] = {T_ADD, T_ADD, T_SUB, T_SUB, T_XOR, T_AND, T_OR};
  Term shared = recent(p), side[2];
  uint32_t width = term_width(p->g, shared);
  for (unsigned i = 0; i < 2; i++) {
    Term pair[] = {shared, operand(p, width)};
    unsigned first = below(p, 2);
    side[i] = below(p, 4)
                  ? make(p, ops[below(p, COUNT_OF(ops))], width, 0, pair[first], pair[!first], 0)
                  : shared;
  }
  make(p, ops[below(p, COUNT_OF(ops))], width, 0, side[0], side[1], 0);
  if (!below(p, 8))
    make(p, T_ITE, width, 0, operand(p, 1), t_not(p->g, side[0]), t_not(p->g, side[1]));
}

// A float whose sign is changed where a condition holds, as an operand.
static void add_sign_choice(Pool *p) {
  uint32_t width = any_width(p);
  Term value = operand(p, width);
  if (below(p, 2))
    value = make(p, T_FNAN, width, 0, value, operand(p, width), 0);
  Term changed = make(p, below(p, 2) ? T_FNEG : T_FABS, width, 0, value, 0, 0);
  Term other = below(p, 2) ? value : operand(p, width);
  Term choice = make(p, T_ITE, width, 0, operand(p, 1), changed, other);
  make(p, T_FADD + below(p, 3), width, 0, choice, operand(p, width), 0);
}

// NaN tests on a result and its operand, and on a value that is flushed to zero.
static void add_nan_tests(Pool *p) {
  uint32_t width = any_width(p);
  Term a = operand(p, width), b = operand(p, width),
       result = make(p, T_FADD + below(p, 3), width, 0, a, b, 0);
  make(p, T_FISNAN, 1, 0, result, 0, 0);
  make(p, T_FISNAN, 1, 0, a, 0, 0);
  Term less = make(p, T_FLT, 1, 0, below(p, 2) ? a : make(p, T_FABS, width, 0, a, 0, 0), b, 0);
  add_goal(p);
  Term kept = below(p, 4) ? a : b;
  make(p, T_FISNAN, 1, 0, make(p, T_ITE, width, 0, less, t_zero(p->g, width), kept), 0, 0);
}

// A flush of a float that may be a whole number.
static void add_flush(Pool *p) {
  uint32_t width = any_width(p);
  Term x = make(p, below(p, 2) ? T_FROM_SINT : T_FROUND, width, 0, operand(p, width), 0, 0);
  if (below(p, 2))
    x = make(p, T_FADD + below(p, 3), width, 0, x, below(p, 2) ? x : operand(p, width), 0);
  Term limit = below(p, 2) ? t_mask(p->g, width, width - 3, 1) : operand(p, width);
  Term less = make(p, T_FLT, 1, 0, make(p, T_FABS, width, 0, x, 0, 0), limit, 0);
  Term kept = make(p, T_EXTRACT, width - 1, 0, below(p, 4) ? x : operand(p, width), 0, 0);
  make(p, T_ITE, width - 1, 0, less, t_zero(p->g, width - 1), kept);
}

Pool *pool_new(Arena *arena, const Flavour *flavour, uint64_t seed, unsigned steps) {
  static void (*const specials[])(Pool *) = {add_goal,     add_goal,     add_related_test,
                                             add_siblings, add_siblings, add_remainder};
  static void (*const on_floats[])(Pool *) = {add_sign_choice, add_nan_tests, add_flush};
  Pool *p = arena_copy(arena, &(Pool){graph_new(arena), seed, flavour, {0}}, sizeof *p);
  p->g->firings = NEW(arena, uint32_t, rewrite_rule_count());
  for (unsigned step = 0; step < steps; step++) {
    if (step % 12 < POOL_LEAVES) { // the leaves return often, or all terms would soon be constants
      const char name[] = {(char)('a' + step % 12), 0};
      Term leaf = term_leaf(p->g, ROLE_INPUT, name, flavour->leaf_widths[step % 12]);
      keep(p, leaf, leaf);
    }
    grow(p);
    if (!below(p, 4))
      specials[below(p, COUNT_OF(specials))](p);
    if (flavour->floats && !below(p, 6))
      on_floats[below(p, COUNT_OF(on_floats))](p);
  }
  return p;
}
