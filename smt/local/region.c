#include "smt/local/region.h"

#include "smt/local/names.h"

#include <stdio.h>

enum { MENTIONS = 14, FREE_PER_COUNTED = 12, LONG_WALK = 100 };

static Mark *mark_of(Region *region, Term t) {
  while (region->marks.count <= t)
    PUSH(region->g->arena, region->marks, {0});
  return &region->marks.items[t];
}

void region_begin_claim(Region *region) {
  region->claim++;
  mark_of(region, region->g->nodes.count);
}

void region_begin_attempt(Region *region) {
  region->attempt++;
  region->size = 0;
}

static Literal without_not(const Graph *g, Literal literal) {
  while (term_op(g, literal.term) == T_NOT)
    literal = (Literal){term_node(g, literal.term).arg[0], !literal.value};
  return literal;
}

static bool has_conjuncts(const Graph *g, Literal literal) {
  return term_op(g, literal.term) == (literal.value ? T_AND : T_OR);
}

static bool is_known(Region *region, Term t, bool *value) {
  const Mark *mark = mark_of(region, t);
  *value = term_is_const(region->g, t) ? !term_is_zero(region->g, t) : mark->value;
  return term_is_const(region->g, t) || mark->known == region->claim;
}

static void note_equality(Region *region, Literal fact) {
  Node node = term_node(region->g, fact.term);
  if (!fact.value || node.op != T_EQ || !term_is_const(region->g, node.arg[1]) ||
      term_width(region->g, node.arg[0]) == 1)
    return;
  Mark *mark = mark_of(region, node.arg[0]);
  if (mark->known != region->claim)
    mark->equal = node.arg[1];
  mark->known = region->claim;
}

// Younger conjuncts come first.
static void push_conjuncts(Arena *arena, const Graph *g, Literal literal, Literals *stack) {
  Node node = term_node(g, literal.term);
  bool swap = node.arg[0] > node.arg[1];
  PUSH(arena, *stack, {node.arg[swap], literal.value});
  PUSH(arena, *stack, {node.arg[!swap], literal.value});
}

bool region_assume(Region *region, Arena *arena, Literal literal, Literals *facts) {
  Literals stack = {0};
  PUSH(arena, stack, literal);
  while (stack.count) {
    Literal next = without_not(region->g, stack.items[--stack.count]);
    bool value;
    if (is_known(region, next.term, &value)) {
      if (value != next.value)
        return false;
      continue;
    }
    Mark *mark = mark_of(region, next.term);
    mark->known = region->claim;
    mark->value = next.value;
    mark->equal = 0;
    if (has_conjuncts(region->g, next)) {
      push_conjuncts(arena, region->g, next, &stack);
    } else {
      note_equality(region, next);
      PUSH(arena, *facts, next);
    }
  }
  return true;
}

bool region_residue(Region *region, Arena *arena, Literal literal, uint32_t limit, Literals *rest) {
  bool value;
  literal = without_not(region->g, literal);
  if (is_known(region, literal.term, &value))
    return value == literal.value;
  if (rest->count >= limit)
    return false;
  Node node = term_node(region->g, literal.term);
  if (!has_conjuncts(region->g, literal) || limit == 1) {
    PUSH(arena, *rest, literal);
    return true;
  }
  return region_residue(region, arena, (Literal){node.arg[0], literal.value}, limit - 1, rest) &&
         region_residue(region, arena, (Literal){node.arg[1], literal.value}, limit, rest);
}

// The rewriter looks through these, so a term and one that is made of its parts must both show
// them.
static bool is_free(const Graph *g, Node node) {
  return node.op == T_CONCAT || node.op == T_EXTRACT || node.op == T_SEXT || node.op == T_NOT ||
         (node.op == T_ADD && term_is_const(g, node.arg[1]));
}

static void open_one(Region *region, Term t) {
  Mark *mark = mark_of(region, t);
  Node node = term_node(region->g, t);
  region->size += mark->opened != region->attempt;
  mark->opened = mark->seen = region->attempt;
  for (unsigned i = 0; i < 3 && node.arg[i]; i++)
    mark_of(region, node.arg[i])->seen = region->attempt;
}

static void visit(Region *region, Term t, unsigned sides) {
  Mark *mark = mark_of(region, t);
  if (mark->walked != region->walk && !term_is_const(region->g, t)) {
    mark->walked = region->walk;
    mark->sides = 0;
    PUSH(region->g->arena, region->work, t);
  }
  mark->sides |= (uint8_t)sides;
}

static void begin_walk(Region *region) {
  region->walk++;
  region->work.count = 0;
}

// Goes on from the terms in `work`, breadth first. What memory holds at an address says little
// about the address, so a short walk ends there.
static void spread(Region *region, uint32_t count, bool opens) {
  uint32_t free_left = FREE_PER_COUNTED * (count + 8);
  bool into_addresses = count > LONG_WALK;
  for (uint32_t i = 0; i < region->work.count; i++) {
    Term t = region->work.items[i];
    Node node = term_node(region->g, t);
    uint32_t *left = is_free(region->g, node) ? &free_left : &count;
    if (opens)
      mark_of(region, t)->seen = region->attempt;
    if (!*left || node.op == T_LEAF || (node.op == T_APPLY && !into_addresses))
      continue;
    --*left;
    if (opens)
      open_one(region, t);
    for (unsigned k = 0; k < 3 && node.arg[k]; k++)
      visit(region, node.arg[k], 0);
  }
}

void region_open(Region *region, Term root, uint32_t count) {
  begin_walk(region);
  visit(region, root, 0);
  spread(region, count, true);
}

static bool is_loaded(const Graph *g, Node node) {
  return node.op == T_APPLY && (!is_name(g, node) || term_op(g, node.arg[0]) == T_CONCAT);
}

static Term take_youngest(Terms *work) {
  uint32_t at = 0;
  for (uint32_t i = 1; i < work->count; i++)
    at = work->items[i] > work->items[at] ? i : at;
  Term youngest = work->items[at];
  work->items[at] = work->items[--work->count];
  return youngest;
}

// A term's users are all younger, so by its turn it is plain which sides reach it.
void region_open_difference(Region *region, Term a, Term b, uint32_t count, uint32_t shared) {
  enum { FIRST = 1, SECOND = 2 };
  Arena *scratch = arena_new();
  Terms edge = {0};
  bool into_addresses = count > LONG_WALK;
  begin_walk(region);
  visit(region, a, FIRST);
  visit(region, b, SECOND);
  while (region->work.count) {
    Term t = take_youngest(&region->work);
    Node node = term_node(region->g, t);
    unsigned sides = mark_of(region, t)->sides;
    if (!is_free(region->g, node) && (sides == (FIRST | SECOND) || !count || node.op == T_LEAF ||
                                      (is_loaded(region->g, node) && !into_addresses))) {
      PUSH(scratch, edge, t);
      continue;
    }
    count -= count && !is_free(region->g, node);
    open_one(region, t);
    for (unsigned i = 0; i < 3 && node.arg[i]; i++)
      visit(region, node.arg[i], sides);
  }
  begin_walk(region);
  EACH (t, edge)
    visit(region, *t, 0);
  spread(region, shared, true);
  arena_free(scratch);
}

static Terms mentions_of(Region *region, Term t) {
  Arena *arena = region->g->arena;
  if (!mark_of(region, t)->mentions) {
    begin_walk(region);
    visit(region, t, 0);
    spread(region, MENTIONS, false);
    Terms near = {0};
    EACH (below, region->work)
      if (!is_free(region->g, term_node(region->g, *below)))
        PUSH(arena, near, *below);
    mark_of(region, t)->mentions = arena_copy(arena, &near, sizeof near);
  }
  return *mark_of(region, t)->mentions;
}

void region_mention(Region *region, Term t) {
  Terms near = mentions_of(region, t);
  EACH (below, near)
    mark_of(region, *below)->seen = region->attempt;
}

bool region_is_mentioned(Region *region, Term t) {
  Terms near = mentions_of(region, t);
  EACH (below, near)
    if (mark_of(region, *below)->seen == region->attempt)
      return true;
  return false;
}

static Term copy_of(Region *region, Graph *into, Term t);

static Term stand_in(Region *region, Graph *into, Term t) {
  Mark *mark = mark_of(region, t);
  if (mark->copied != region->attempt) {
    char name[16];
    (void)snprintf(name, sizeof name, "t%u", into->leaves.count);
    mark->copied = region->attempt;
    mark->copy = term_leaf(into, ROLE_INPUT, name, term_width(region->g, t));
  }
  return mark->copy;
}

// The term as it is made, whatever is known of its own value.
static Term structure_of(Region *region, Graph *into, Term t) {
  const Graph *g = region->g;
  Node node = term_node(g, t);
  if (node.op == T_CONST)
    return term_constant(into, term_bits(g, t));
  if (mark_of(region, t)->opened != region->attempt ||
      mark_of(region, t)->copied == region->attempt)
    return stand_in(region, into, t);
  Term args[3] = {0};
  for (unsigned i = 0; i < 3 && node.arg[i]; i++)
    args[i] = copy_of(region, into, node.arg[i]);
  const FreeFunction *function = node.op == T_APPLY ? &g->functions.items[node.aux] : NULL;
  Term made = is_name(g, node) ? args[0]
              : function
                  ? term_apply(into, function->name, function->opaque, node.width, args[0])
                  : term_make(into, node.op, node.width, node.aux, args[0], args[1], args[2]);
  mark_of(region, t)->copied = region->attempt;
  mark_of(region, t)->copy = made;
  return made;
}

static Term copy_of(Region *region, Graph *into, Term t) {
  Mark mark = *mark_of(region, t);
  if (mark.known != region->claim)
    return structure_of(region, into, t);
  return mark.equal ? structure_of(region, into, mark.equal) : t_bool(into, mark.value);
}

Term region_copy(Region *region, Graph *into, Literal literal) {
  Node node = term_node(region->g, literal.term);
  bool defines = node.op == T_EQ && mark_of(region, node.arg[0])->known == region->claim &&
                 mark_of(region, node.arg[0])->equal == node.arg[1];
  Term copy = defines ? t_eq(into, structure_of(region, into, node.arg[0]),
                             structure_of(region, into, node.arg[1]))
                      : structure_of(region, into, literal.term);
  return literal.value ? copy : t_not(into, copy);
}
