// Storage of the term graph: hash-consing, type checks and traversal.
#include "model/term/term.h"

#include "model/base/clock.h"
#include "model/term/build.h"
#include "model/term/float_algebra.h"
#include "model/term/index.h"
#include "model/term/rewrite.h"

#include <stdlib.h>
#include <string.h>

static const struct {
  const char *name;
  unsigned operands;
} core[] = {
#define X(name, operands) {#name, operands},
    CORE_OPERATIONS(X)
#undef X
};

const char *core_name(CoreOp op) { return core[op].name; }
unsigned core_operands(CoreOp op) { return core[op].operands; }

Graph *graph_new(Arena *arena) {
  Graph *g = NEW(arena, Graph, 1);
  g->arena = arena;
  g->index = NEW(arena, struct GraphIndex, 1);
  g->index->size = 256;
  g->index->slots = NEW(arena, Term, g->index->size);
  PUSH(arena, g->nodes, {.op = T_COUNT});
  t_zero(g, 1);
  return g;
}

// A rule in progress may finish, so that no rule meets a placeholder.
static bool allowance_is_spent(Graph *g) {
  enum { STEPS_BETWEEN_CLOCKS = 1024 };
  Allowance *allowance = g->allowance;
  if (!allowance || g->index->depth)
    return false;
  if (!allowance->terms)
    allowance->fault = "too many terms";
  else if (++allowance->steps % STEPS_BETWEEN_CLOCKS == 0 && clock_seconds() > allowance->deadline)
    allowance->fault = "too large to check within the timeout";
  return allowance->fault;
}

static uint32_t hash_node(const Graph *g, const Node *node) {
  uint64_t hash = hash_mix(node->op, (uint64_t)node->width << 8);
  if (node->limbs)
    for (uint32_t i = 0; i < limb_count(node->width); i++)
      hash = hash_mix(hash, node->limbs[i]);
  else if (node->op == T_LEAF)
    for (const char *c = g->leaves.items[node->aux].name; *c; c++)
      hash = hash_mix(hash, (unsigned char)*c);
  else
    hash = hash_mix(hash_mix(hash, (uint64_t)node->aux << 32 | node->arg[0]),
                    (uint64_t)node->arg[1] << 32 | node->arg[2]);
  return (uint32_t)(hash_mix(hash, 0) >> 16);
}

static bool same_node(const Graph *g, const Node *a, const Node *b) {
  if (a->op != b->op || a->width != b->width)
    return false;
  if (a->op == T_CONST)
    return bits_equal((Bits){a->width, a->limbs}, (Bits){b->width, b->limbs});
  if (a->op == T_LEAF) {
    const Leaf *x = &g->leaves.items[a->aux], *y = &g->leaves.items[b->aux];
    return x->role == y->role && !strcmp(x->name, y->name);
  }
  return a->aux == b->aux && !memcmp(a->arg, b->arg, sizeof a->arg);
}

static Term *find_slot(const Graph *g, const Node *node) {
  const struct GraphIndex *index = g->index;
  uint32_t at = hash_node(g, node) & (index->size - 1);
  while (index->slots[at] && !same_node(g, &g->nodes.items[index->slots[at]], node))
    at = (at + 1) & (index->size - 1);
  return &index->slots[at];
}

static Term insert(Graph *g, Term *slot, Node node) {
  if (node.op == T_CONST)
    node.limbs = bits_from_limbs(g->arena, node.width, node.limbs).limbs;
  if (g->allowance && g->allowance->terms)
    g->allowance->terms--;
  Term t = *slot = g->nodes.count;
  PUSH(g->arena, g->nodes, node);
  if (g->nodes.count * 2 > g->index->size) {
    g->index->size *= 4;
    g->index->slots = NEW(g->arena, Term, g->index->size);
    for (Term old = 1; old < g->nodes.count; old++)
      *find_slot(g, &g->nodes.items[old]) = old;
  }
  return t;
}

static bool is_width(uint32_t width) { return width && width <= MAX_TERM_WIDTH; }

// The placeholder is a zero as wide as the term that it stands for, since callers size their arrays
// and witnesses by that.
static Term fail(Graph *g, const char *fault, uint32_t width) {
  static uint64_t zeros[MAX_TERM_WIDTH / 64];
  g->fault = g->fault ? g->fault : fault;
  Node node = {.op = T_CONST, .width = is_width(width) ? width : 1, .limbs = zeros};
  Term *slot = find_slot(g, &node);
  return *slot ? *slot : insert(g, slot, node);
}

static Term store(Graph *g, Node node) {
  if (!is_width(node.width))
    return fail(g, "a value has no bits, or too many", node.width);
  Term *slot = find_slot(g, &node);
  if (*slot)
    return *slot;
  // A rule in progress may finish, so that no rule meets a placeholder.
  if (g->nodes.count >= MAX_TERMS && !g->index->depth)
    return fail(g, "too many terms", node.width);
  return insert(g, slot, node);
}

bool term_is_zero(const Graph *g, Term t) {
  return term_is_const(g, t) && bits_is_zero(term_bits(g, t));
}

bool term_is_ones(const Graph *g, Term t) {
  return term_is_const(g, t) && bits_is_ones(term_bits(g, t));
}

bool term_as_u64(const Graph *g, Term t, uint64_t *value) {
  if (!term_is_const(g, t))
    return false;
  Bits bits = term_bits(g, t);
  *value = bits.limbs[0];
  return bits.width <= 64 || bits_is_zero((Bits){bits.width - 64, bits.limbs + 1});
}

Term term_constant(Graph *g, Bits bits) {
  return store(g, (Node){.op = T_CONST, .width = bits.width, .limbs = bits.limbs});
}

Term term_leaf(Graph *g, Role role, const char *name, uint32_t width) {
  uint32_t leaf = g->leaves.count, terms = g->nodes.count;
  PUSH(g->arena, g->leaves, {name, role, terms});
  Term t = store(g, (Node){.op = T_LEAF, .width = width, .aux = leaf});
  if (t == terms && term_op(g, t) == T_LEAF)
    g->leaves.items[leaf].name = arena_strdup(g->arena, name);
  else
    g->leaves.count--;
  return t;
}

Term term_apply(Graph *g, const char *function, bool opaque, uint32_t width, Term argument) {
  uint32_t index = 0, argument_width = term_width(g, argument);
  for (; index < g->functions.count; index++) {
    const FreeFunction *known = &g->functions.items[index];
    if (known->width == width && known->argument_width == argument_width &&
        known->opaque == opaque && !strcmp(known->name, function))
      break;
  }
  if (index == g->functions.count)
    PUSH(g->arena, g->functions, {arena_strdup(g->arena, function), argument_width, width, opaque});
  return term_make(g, T_APPLY, width, index, argument, 0, 0);
}

static bool is_float_width(uint32_t width) {
  return width == 16 || width == 32 || width == 64 || width == 128;
}

static bool well_typed(const Graph *g, const Node *node) {
  uint32_t width = node->width, operands = core_operands(node->op);
  uint32_t a = term_width(g, node->arg[0]), b = term_width(g, node->arg[1]);
  uint32_t c = term_width(g, node->arg[2]);
  if (!width || !operands || !a || (b != 0) != (operands > 1) || (c != 0) != (operands > 2))
    return false;
  switch (node->op) {
  case T_APPLY: return g->functions.items[node->aux].argument_width == a;
  case T_CONCAT: return width == a + b;
  case T_EXTRACT: return (uint64_t)node->aux + width <= a;
  case T_SEXT: return width > a;
  case T_EQ:
  case T_ULT:
  case T_SLT: return width == 1 && a == b;
  case T_ITE: return a == 1 && b == width && c == width;
  case T_FISNAN: return width == 1 && is_float_width(a);
  case T_FEQ:
  case T_FLT: return width == 1 && a == b && is_float_width(a);
  case T_FLDEXP: return a == width && b == 32 && is_float_width(a);
  case T_FLIBM: return a == 64 && b == 64 && width == 64;
  case T_FCONVERT: return is_float_width(a) && is_float_width(width);
  case T_FROM_UINT:
  case T_FROM_SINT: return is_float_width(width);
  case T_TO_UINT:
  case T_TO_SINT: return is_float_width(a);
  default:
    return a == width && (!b || b == width) && (!c || c == width) &&
           (node->op < T_FNEG || is_float_width(width));
  }
}

Term term_intern(Graph *g, CoreOp op, uint32_t width, uint32_t aux, Term a, Term b, Term c) {
  Node node = {op, width, aux, {a, b, c}, NULL};
  if (g->fault || !well_typed(g, &node))
    return fail(g, "operand types do not fit the operation", width);
  return store(g, node);
}

Term term_make(Graph *g, CoreOp op, uint32_t width, uint32_t aux, Term a, Term b, Term c) {
  Node node = {op, width, aux, {a, b, c}, NULL};
  if (g->fault || width > MAX_TERM_WIDTH || !well_typed(g, &node))
    return fail(g, "operand types do not fit the operation", width);
  if (allowance_is_spent(g))
    return fail(g, g->allowance->fault, width);
  Term rewritten = g->raw ? rewrite_constants(g, node) : rewrite(g, node);
  Term made = rewritten ? rewritten : store(g, node);
  bool is_algebra = g->float_algebra && (op == T_FADD || op == T_FMUL || op == T_FMA);
  return is_algebra && !g->raw ? float_algebra_form(g, made) : made;
}

Terms term_cone(const Graph *g, Arena *arena, const Term *roots, uint32_t count) {
  Term last = 0;
  for (uint32_t i = 0; i < count; i++)
    last = roots[i] > last ? roots[i] : last;
  Arena *scratch = arena_new();
  uint64_t *needed = NEW(scratch, uint64_t, last / 64 + 1);
  for (uint32_t i = 0; i < count; i++)
    needed[roots[i] / 64] |= UINT64_C(1) << roots[i] % 64;
  Terms cone = {0};
  for (uint32_t word = last / 64 + 1; word--;)
    while (needed[word]) {
      Term t = word * 64 + 63 - (uint32_t)__builtin_clzll(needed[word]);
      needed[word] ^= UINT64_C(1) << t % 64;
      if (!t)
        break;
      PUSH(scratch, cone, t);
      for (const Term *arg = g->nodes.items[t].arg; arg < g->nodes.items[t].arg + 3; arg++)
        needed[*arg / 64] |= UINT64_C(1) << *arg % 64;
    }
  Terms ordered = {NEW(arena, Term, cone.count), cone.count, cone.count};
  for (uint32_t i = 0; i < cone.count; i++)
    ordered.items[i] = cone.items[cone.count - 1 - i];
  arena_free(scratch);
  return ordered;
}

void term_substitute(Graph *g, Term *roots, uint32_t count, const Term *from, const Term *to,
                     uint32_t pairs) {
  Arena *scratch = arena_new();
  Terms cone = term_cone(g, scratch, roots, count);
  Term *image = NEW(scratch, Term, g->nodes.count);
  for (uint32_t i = 0; i < pairs; i++)
    image[from[i]] = to[i];
  EACH (t, cone) {
    if (image[*t])
      continue;
    Node node = term_node(g, *t);
    Term a = image[node.arg[0]], b = image[node.arg[1]], c = image[node.arg[2]];
    bool same = a == node.arg[0] && b == node.arg[1] && c == node.arg[2];
    image[*t] = same ? *t : term_make(g, node.op, node.width, node.aux, a, b, c);
  }
  for (uint32_t i = 0; i < count; i++)
    roots[i] = image[roots[i]];
  arena_free(scratch);
}
