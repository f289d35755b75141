// Places are passed from each term down to the operands that its bits come from.
#include "smt/base/steering.h"

#include "smt/base/float_format.h"

// A term that is compared with this many small constants is taken for an index.
enum { INDEX_COMPARISONS = 4, MAX_INDEX = 1024 };

typedef struct {
  Arena *arena;
  const Graph *g;
  Place **places;
  uint32_t *comparisons, *compared_bits; // by term: their number, and the constants ORed
  bool *is_used_whole; // otherwise the parts of an input have the places of their uses
} Survey;

static Place *places_of(const Survey *s, Term t) {
  uint32_t width = term_width(s->g, t);
  bool is_vector = term_op(s->g, t) <= T_APPLY && !s->is_used_whole[t];
  if (!s->places[t]) {
    s->places[t] = NEW(s->arena, Place, width);
    for (uint32_t i = 0; i < width; i++)
      s->places[t][i] = (Place){.span = is_vector ? 0 : width, .position = i};
  }
  return s->places[t];
}

static void steer(const Survey *s, Term t, uint32_t low, uint32_t count) {
  for (uint32_t i = low; i < low + count && i < term_width(s->g, t); i++)
    places_of(s, t)[i].steers = true;
}

static void count_comparison(const Survey *s, Term t, Term other) {
  uint64_t index;
  if (!term_as_u64(s->g, other, &index) || index >= MAX_INDEX)
    return;
  s->compared_bits[t] |= index;
  if (++s->comparisons[t] >= INDEX_COMPARISONS)
    steer(s, t, 0, 32 - (uint32_t)__builtin_clz(s->compared_bits[t] | 1));
}

static void mark_steering_operands(const Survey *s, Node node) {
  if (node.op == T_EQ)
    count_comparison(s, node.arg[0], node.arg[1]);
  if (node.op >= T_SHL && node.op <= T_ASHR)
    steer(s, node.arg[1], 0, 33 - (uint32_t)__builtin_clz(node.width));
  if (node.op == T_FLDEXP)
    steer(s, node.arg[1], 0, 32);
  if (node.op < T_FADD)
    return;
  for (unsigned i = 0; i < float_operands(node.op); i++) {
    FloatLayout layout = float_layout(term_width(s->g, node.arg[i]));
    steer(s, node.arg[i], layout.precision - 1, layout.exponent_bits + 1);
  }
}

// The bits of `t` from `low` up have these places in a user.
static void inherit(const Survey *s, Term t, uint32_t low, const Place *from, uint32_t count) {
  Place *to = places_of(s, t) + low;
  for (uint32_t i = 0; i < count; i++) {
    bool steers = to[i].steers || from[i].steers;
    if (from[i].span > to[i].span)
      to[i] = from[i];
    to[i].steers = steers;
  }
}

static bool any_steers(const Place *places, uint32_t count) {
  for (uint32_t i = 0; i < count; i++)
    if (places[i].steers)
      return true;
  return false;
}

static void pass_down(const Survey *s, Term t) {
  Node node = term_node(s->g, t);
  const Place *places = places_of(s, t);
  if (node.op == T_EXTRACT) {
    inherit(s, node.arg[0], node.aux, places, node.width);
  } else if (node.op == T_CONCAT) {
    uint32_t below = term_width(s->g, node.arg[1]);
    inherit(s, node.arg[1], 0, places, below);
    inherit(s, node.arg[0], 0, places + below, node.width - below);
  } else if ((node.op >= T_NOT && node.op <= T_SUB) || node.op == T_ITE ||
             (node.op >= T_FNEG && node.op <= T_FNAN)) {
    for (unsigned i = node.op == T_ITE; i < core_operands(node.op); i++)
      inherit(s, node.arg[i], 0, places, node.width);
  } else if (node.op >= T_MUL && node.op <= T_SREM && any_steers(places, node.width)) {
    steer(s, node.arg[0], 0, node.width);
    steer(s, node.arg[1], 0, node.width);
  }
}

Place **survey_bits(Arena *arena, const Graph *g, Term goal) {
  Survey s = {arena,
              g,
              NEW(arena, Place *, goal + 1),
              NEW(arena, uint32_t, goal + 1),
              NEW(arena, uint32_t, goal + 1),
              NEW(arena, bool, goal + 1)};
  Terms cone = term_cone(g, arena, &goal, 1);
  EACH (t, cone)
    for (unsigned i = 0; term_op(g, *t) != T_EXTRACT && i < 3; i++)
      s.is_used_whole[term_node(g, *t).arg[i]] = true;
  for (uint32_t i = cone.count; i--;) {
    mark_steering_operands(&s, term_node(g, cone.items[i]));
    pass_down(&s, cone.items[i]);
  }
  return s.places;
}
