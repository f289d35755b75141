// A term's context is what holds at all of its uses. Its replacement need only be equal to it
// there.
#include "smt/transform/context.h"

#include "smt/transform/map.h"

enum { MAX_CONDITIONS = 64, MAX_FIXED = 16, MAX_DEPTH = 4, MIN_FIXED_BITS = 16 };

typedef struct {
  uint64_t known[2]; // the conditions that are false, and those that are true
} Context;

typedef struct {
  Context context;
  uint64_t bit; // if it is one of the conditions
  uint32_t choices;
  bool reached;
} Use;

static Context assuming(const Graph *g, const Use *uses, Context context, Term t, bool value) {
  Node node = term_node(g, t);
  context.known[value] |= uses[t].bit;
  if (node.op == T_NOT)
    context.known[!value] |= uses[node.arg[0]].bit;
  return context;
}

// Of the two operands of a conjunction, only one may count on the other.
static Context context_of_operand(const Graph *g, const Use *uses, Term t, unsigned operand) {
  Node node = term_node(g, t);
  Context context = uses[t].context;
  if (node.op == T_ITE && operand)
    return assuming(g, uses, context, node.arg[0], operand == 1);
  if ((node.op == T_AND || node.op == T_OR) && node.width == 1 &&
      node.arg[operand] > node.arg[!operand])
    return assuming(g, uses, context, node.arg[!operand], node.op == T_AND);
  return context;
}

static bool number_conditions(const Graph *g, Terms cone, Use *uses) {
  unsigned count = 0;
  for (uint32_t i = cone.count; i-- && count < MAX_CONDITIONS;) {
    Node node = term_node(g, cone.items[i]);
    if (node.op == T_ITE && !uses[node.arg[0]].choices++)
      uses[node.arg[0]].bit = UINT64_C(1) << count++;
  }
  return count;
}

static void find_contexts(const Graph *g, Terms cone, Use *uses) {
  for (uint32_t i = cone.count; i--;) {
    Node node = term_node(g, cone.items[i]);
    for (unsigned k = 0; k < core_operands(node.op); k++) {
      Use *use = &uses[node.arg[k]];
      Context here = context_of_operand(g, uses, cone.items[i], k);
      for (unsigned value = 0; value < 2; value++)
        use->context.known[value] =
            here.known[value] & (use->reached ? use->context.known[value] : UINT64_MAX);
      use->reached = true;
    }
  }
}

static Term in_context(Graph *g, Term original, Node node, void *context) {
  const Use *uses = context;
  Node old = term_node(g, original);
  for (unsigned k = 0; k < core_operands(node.op); k++)
    for (unsigned value = 0; value < 2; value++)
      if (uses[old.arg[k]].bit & uses[original].context.known[value])
        node.arg[k] = t_bool(g, value);
  return term_rebuild(g, original, node);
}

Term settle_choices(Graph *g, Term root) {
  Arena *scratch = arena_new();
  Terms cone = term_cone(g, scratch, &root, 1);
  Use *uses = NEW(scratch, Use, root + 1);
  if (number_conditions(g, cone, uses)) {
    find_contexts(g, cone, uses);
    root = term_map(g, root, in_context, uses);
  }
  arena_free(scratch);
  return root;
}

typedef struct {
  Graph *g;
  Arena *arena;
  Terms leaves, values;
  Term equations;
} Fixing;

static void fix(Fixing *f, Term t, Term constant, unsigned depth) {
  Graph *g = f->g;
  Node node = term_node(g, t);
  if (node.op == T_OR && term_is_zero(g, constant) && depth) {
    fix(f, node.arg[0], constant, depth - 1);
    fix(f, node.arg[1], constant, depth - 1);
  }
  Term leaf = node.op == T_EXTRACT ? node.arg[0] : t;
  if (term_op(g, leaf) != T_LEAF || f->leaves.count == MAX_FIXED)
    return;
  uint32_t at = 0, width = term_width(g, leaf), low = leaf == t ? 0 : node.aux;
  while (at < f->leaves.count && f->leaves.items[at] != leaf)
    at++;
  if (at == f->leaves.count) {
    PUSH(f->arena, f->leaves, leaf);
    PUSH(f->arena, f->values, leaf);
  }
  Term placed = t_zext(g, t_concat(g, constant, low ? t_zero(g, low) : 0), width);
  Term kept = t_and(g, f->values.items[at], t_not(g, t_mask(g, width, low, node.width)));
  f->values.items[at] = t_or(g, kept, placed);
  f->equations = t_and(g, f->equations, t_eq(g, t, constant));
}

// The low bits of an aligned address are left alone, since the address is better kept whole.
Term fix_inputs(Graph *g, Term goal) {
  Fixing f = {g, arena_new(), .equations = t_bool(g, true)};
  Terms conjuncts = conjuncts_of(g, f.arena, goal);
  EACH (conjunct, conjuncts) {
    Node node = term_node(g, *conjunct);
    if (node.op == T_EQ && term_is_const(g, node.arg[1]) &&
        term_width(g, node.arg[1]) >= MIN_FIXED_BITS)
      fix(&f, node.arg[0], node.arg[1], MAX_DEPTH);
  }
  term_substitute(g, &goal, 1, f.leaves.items, f.values.items, f.leaves.count);
  arena_free(f.arena);
  return t_and(g, f.equations, goal);
}
