#include "smt/strategy/split.h"

#include "model/term/build.h"
#include "smt/base/steering.h"

// Each case may add a copy of the goal to the graph.
enum { MAX_SPLIT_BITS = 9, MAX_SIGNS = 3, MAX_SPLIT_TERMS = MAX_TERMS / 8 };

typedef struct {
  Terms leaves; // that have steering bits
  Place **places;
} Split;

// The leaf with its steering bits taken from the low end of `*number`.
static Term fix_bits(Graph *g, Term leaf, const Place *places, uint32_t *number) {
  Term fixed = 0;
  for (uint32_t low = 0, high, width = term_width(g, leaf); low < width; low = high) {
    for (high = low + 1; high < width && places[high].steers == places[low].steers;)
      high++;
    uint32_t count = high - low;
    fixed = t_concat(
        g, places[low].steers ? t_const(g, count, *number) : t_extract(g, leaf, low, count), fixed);
    *number >>= places[low].steers ? count : 0;
  }
  return fixed;
}

// A witness of the case must be one of the goal, so the case also states which it is.
static Term case_of(Graph *g, Term goal, const Split *split, uint32_t number) {
  Term fixed[MAX_SPLIT_BITS], applies = t_bool(g, true);
  for (uint32_t i = 0; i < split->leaves.count; i++) {
    Term leaf = split->leaves.items[i];
    fixed[i] = fix_bits(g, leaf, split->places[leaf], &number);
    applies = t_and(g, applies, t_eq(g, leaf, fixed[i]));
  }
  term_substitute(g, &goal, 1, split->leaves.items, fixed, split->leaves.count);
  return t_and(g, applies, goal);
}

static Answer solve_cases(Graph *g, Term goal, const Split *split, uint32_t bits, CaseSolver *solve,
                          void *context) {
  Answer answer = {.outcome = IMPOSSIBLE, .method = "split"};
  for (uint32_t number = 0; answer.outcome == IMPOSSIBLE && number < 1U << bits; number++) {
    Term part = case_of(g, goal, split, number);
    if (g->fault)
      return (Answer){.outcome = UNDECIDED};
    if (!term_is_zero(g, part))
      answer = solve(context, part);
  }
  return answer;
}

// Marks the bits of leaves that are taken out one at a time, in place of those that steer.
static void mark_signs(const Graph *g, Terms cone, Place **places) {
  EACH (t, cone) {
    Node node = term_node(g, *t);
    for (uint32_t i = 0; node.op == T_LEAF && i < node.width; i++)
      places[*t][i].steers = false;
    if (node.op == T_EXTRACT && node.width == 1 && term_op(g, node.arg[0]) == T_LEAF)
      places[node.arg[0]][node.aux].steers = true;
  }
}

Answer split_cases(Graph *g, Term goal, SplitKind kind, CaseSolver *solve, void *context) {
  Arena *scratch = arena_new();
  Split split = {.places = survey_bits(scratch, g, goal)};
  Terms cone = term_cone(g, scratch, &goal, 1);
  if (kind == ON_SIGN_BITS)
    mark_signs(g, cone, split.places);
  uint32_t bits = 0;
  EACH (t, cone) {
    uint32_t before = bits;
    for (uint32_t i = 0; term_op(g, *t) == T_LEAF && i < term_width(g, *t); i++)
      bits += split.places[*t][i].steers;
    if (bits > before)
      PUSH(scratch, split.leaves, *t);
  }
  Answer answer = {.outcome = UNDECIDED};
  if (bits && bits <= (kind == ON_SIGN_BITS ? MAX_SIGNS : MAX_SPLIT_BITS) &&
      g->nodes.count + ((uint64_t)cone.count << bits) <= MAX_SPLIT_TERMS)
    answer = solve_cases(g, goal, &split, bits, solve, context);
  arena_free(scratch);
  return answer;
}
