#include "model/state/lanes.h"

enum { DIVERGES = 1, OF_MASKS = 2, HALF = 32 };

static Term *entry_for(Graph *g, Terms *table, Term t) {
  while (table->count <= t)
    PUSH(g->arena, *table, 0);
  return &table->items[t];
}

static const char *name_of(const Graph *g, Node node) {
  return node.op == T_LEAF ? g->leaves.items[node.aux].name : g->functions.items[node.aux].name;
}

// Private memory and the answers of calls and atomics differ by lane, even for equal arguments.
static bool is_shared(const Machine *m, Node node) {
  static const char *const functions[] = {"memory3",       "interference", "buffer",
                                          "scalar-buffer", "texel",        "error of"};
  const char *name = name_of(m->g, node);
  if (node.op == T_LEAF)
    return (starts_with(name, "$s") && strcmp(name, "$src_private_base") != 0) || *name == '&' ||
           *name == '@';
  if (starts_with(name, "memory0"))
    return !m->lanes->flat_is_private;
  for (size_t i = 0; i < COUNT_OF(functions); i++)
    if (starts_with(name, functions[i]))
      return true;
  return m->g->functions.items[node.aux].opaque && !starts_with(name, "a load");
}

static uint8_t *traits_of(Machine *m, Term t) {
  Lanes *lanes = m->lanes;
  while (lanes->traits.count <= t) {
    Node node = term_node(m->g, lanes->traits.count);
    uint8_t traits = 0;
    if (lanes->traits.count && (node.op == T_LEAF || node.op == T_APPLY) && !is_shared(m, node))
      traits = DIVERGES;
    for (int i = 0; i < 3 && node.arg[i]; i++)
      traits |= lanes->traits.items[node.arg[i]] & (i || node.op != T_ITE ? UINT8_MAX : DIVERGES);
    PUSH(m->arena, lanes->traits, traits);
  }
  return &lanes->traits.items[t];
}

Term lanes_share(Machine *m, Term t) {
  *traits_of(m, t) &= ~DIVERGES;
  return t;
}

// Terms may have been made of it already, so all are looked at anew.
void lanes_share_input(Machine *m, const Input *input) {
  lanes_share(m, input->bits);
  if (input->poison)
    lanes_share(m, input->poison);
  for (Term t = input->bits + 1; t < m->lanes->traits.count; t++) {
    Node node = term_node(m->g, t);
    bool agrees = node.op != T_LEAF && node.op != T_APPLY;
    for (int i = 0; i < 3 && node.arg[i]; i++)
      agrees &= lanes_agree(m, node.arg[i]);
    if (agrees)
      lanes_share(m, t);
  }
}

bool lanes_agree(Machine *m, Term t) { return !(*traits_of(m, t) & DIVERGES); }
bool lanes_is_mask(Machine *m, Term t) { return *traits_of(m, t) & OF_MASKS; }
void lanes_count_on(Machine *m, Term t) { m->lanes->crossed |= lanes_is_mask(m, t); }

// Each half is a leaf of its own, as it has a register of its own.
static Term new_mask(Machine *m, const char *name, Term live_bit, Term idle_bit) {
  Lanes *lanes = m->lanes;
  Term mask = 0;
  for (uint32_t half = 0; half < lanes->width / HALF; half++) {
    const char *own = arena_printf(m->arena, "%s_%s", name, half ? "hi" : "lo");
    Term leaf = term_leaf(m->g, ROLE_INPUT, own, HALF);
    *traits_of(m, leaf) = OF_MASKS;
    *entry_for(m->g, &lanes->bits[LIVE][half], leaf) = live_bit;
    *entry_for(m->g, &lanes->bits[IDLE][half], leaf) = idle_bit;
    mask = t_concat(m->g, leaf, mask);
  }
  return mask;
}

void lanes_begin(Machine *m, uint32_t width) {
  Lanes *lanes = m->lanes;
  lanes->width = width;
  lanes->lane[LIVE] = term_leaf(m->g, ROLE_INPUT, "lane", (uint32_t)__builtin_ctz(width));
  lanes->lane[IDLE] = term_leaf(m->g, ROLE_INPUT, "idle-lane", (uint32_t)__builtin_ctz(width));
  lanes->entry = new_mask(m, "$exec", t_bool(m->g, true), t_bool(m->g, false));
}

static Vote *vote_on(Machine *m, Term condition) {
  EACH (vote, m->lanes->votes)
    if (vote->condition == condition)
      return vote;
  PUSH(m->arena, m->lanes->votes, {.condition = condition});
  return &m->lanes->votes.items[m->lanes->votes.count - 1];
}

Term lanes_mask(Machine *m, Term condition) {
  Graph *g = m->g;
  Node node = term_node(g, condition);
  if (lanes_agree(m, condition))
    return t_sext(g, condition, m->lanes->width);
  if (node.op == T_NOT)
    return t_not(g, lanes_mask(m, node.arg[0]));
  Vote *vote = vote_on(m, condition);
  if (!vote->mask)
    vote->mask =
        new_mask(m, arena_printf(m->arena, "lanes%u", m->lanes->votes.count), condition, 0);
  return vote->mask;
}

Term lanes_around(Machine *m) {
  Term yes = t_bool(m->g, true);
  return new_mask(m, arena_printf(m->arena, "some-lanes%u", m->g->leaves.count), yes, yes);
}

Term lanes_disturbed(Machine *m, Term value, bool is_mask) {
  const char *name = arena_printf(m->arena, "some-lanes%u", m->g->leaves.count);
  Term other = is_mask ? new_mask(m, name, lanes_bit(m, LIVE, value), lanes_bit(m, IDLE, value))
                       : lanes_share(m, machine_choice(m, term_width(m->g, value)));
  m->lanes->crossed = true;
  m->lanes->alone = lanes_share(m, term_leaf(m->g, ROLE_INPUT, "alone", 1));
  return t_ite(m->g, m->lanes->alone, value, other);
}

static Term bit_at(Graph *g, Term mask, Term lane) {
  return t_extract(g, t_binary(g, T_LSHR, mask, t_zext(g, lane, term_width(g, mask))), 0, 1);
}

// The bit of a lane that lies in this half.
static Term bit_in_half(Machine *m, View view, uint32_t half, Term t) {
  Graph *g = m->g;
  Terms *known = &m->lanes->bits[view][half];
  Term bit = *entry_for(g, known, t);
  Node node = term_node(g, t);
  if (bit)
    return bit;
  if (term_is_zero(g, t) || term_is_ones(g, t) ||
      (node.op == T_SEXT && term_width(g, node.arg[0]) == 1)) {
    bit = t_sign(g, t);
  } else if (node.op == T_NOT || node.op == T_AND || node.op == T_OR || node.op == T_XOR ||
             node.op == T_ITE) {
    for (unsigned i = node.op == T_ITE; i < core_operands(node.op); i++)
      node.arg[i] = bit_in_half(m, view, half, node.arg[i]);
    bit = term_make(g, node.op, 1, 0, node.arg[0], node.arg[1], node.arg[2]);
  } else {
    m->lanes->crossed |= view == LIVE && lanes_is_mask(m, t);
    bit = bit_at(g, t, t_zext(g, m->lanes->lane[view], 5));
  }
  return *entry_for(g, known, t) = bit;
}

Term lanes_bit(Machine *m, View view, Term mask) {
  Graph *g = m->g;
  Term low = bit_in_half(m, view, 0, t_extract(g, mask, 0, HALF));
  if (m->lanes->width == HALF)
    return low;
  Term high = bit_in_half(m, view, 1, t_extract(g, mask, HALF, HALF));
  return t_ite(g, t_sign(g, m->lanes->lane[view]), high, low);
}

Term lanes_any(Machine *m, Term mask) {
  Graph *g = m->g;
  Term bit = lanes_bit(m, LIVE, mask);
  if (term_is_ones(g, bit) || (lanes_agree(m, bit) && term_is_zero(g, lanes_bit(m, IDLE, mask))))
    return bit;
  m->lanes->crossed = true;
  Term any = lanes_share(m, t_or(g, bit, t_not(g, t_is_zero(g, mask))));
  *traits_of(m, any) &= ~OF_MASKS;
  return any;
}

Term lanes_first(Machine *m, Term condition) {
  Vote *vote = vote_on(m, condition);
  if (!vote->first)
    vote->first =
        term_leaf(m->g, ROLE_INPUT, arena_printf(m->arena, "first-lane%u", m->lanes->votes.count),
                  term_width(m->g, m->lanes->lane[LIVE]));
  return lanes_share(m, vote->first);
}

// An input of another lane is a function of that lane's number. A choice is made again.
static Term elsewhere(Machine *m, Term t, Node node, Term lane) {
  Graph *g = m->g;
  const char *name = name_of(g, node);
  Role role = node.op == T_LEAF ? g->leaves.items[node.aux].role : ROLE_INPUT;
  Term other = role == ROLE_INPUT
                   ? term_apply(g, arena_printf(m->arena, "%s.in-lane", name), false, node.width,
                                t_concat(g, node.arg[0], lane))
                   : term_leaf(g, role, arena_printf(m->arena, "%s.%u", name, lane), node.width);
  Term own = node.op == T_LEAF ? t : term_make(g, T_APPLY, node.width, node.aux, node.arg[0], 0, 0);
  return t_ite(g, t_eq(g, lane, m->lanes->lane[LIVE]), own, other);
}

static Neighbour *neighbour_at(Machine *m, Term lane) {
  EACH (neighbour, m->lanes->neighbours)
    if (neighbour->lane == lane)
      return neighbour;
  PUSH(m->arena, m->lanes->neighbours, {.lane = lane});
  return &m->lanes->neighbours.items[m->lanes->neighbours.count - 1];
}

Term lanes_value_at(Machine *m, Term t, Term lane) {
  Graph *g = m->g;
  if (lanes_agree(m, t) || lane == m->lanes->lane[LIVE])
    return t;
  m->lanes->crossed = true;
  Terms *images = &neighbour_at(m, lane)->images;
  entry_for(g, images, t);
  Terms cone = images->items[t] ? (Terms){0} : term_cone(g, m->arena, &t, 1);
  EACH (below, cone) {
    Node node = term_node(g, *below);
    Term *image = &images->items[*below];
    if (*image)
      continue;
    for (int i = 0; i < 3 && node.arg[i]; i++)
      node.arg[i] = images->items[node.arg[i]];
    if (lanes_agree(m, *below))
      *image = *below;
    else if (*below == m->lanes->lane[LIVE])
      *image = lane;
    else if (node.op == T_LEAF || (node.op == T_APPLY && !is_shared(m, node)))
      *image = elsewhere(m, *below, node, lane);
    else
      *image = term_make(g, node.op, node.width, node.aux, node.arg[0], node.arg[1], node.arg[2]);
  }
  return lanes_agree(m, lane) ? lanes_share(m, images->items[t]) : images->items[t];
}

static Term only(Graph *g, uint32_t width, Term lane, Term condition) {
  return t_binary(g, T_SHL, t_zext(g, condition, width), t_zext(g, lane, width));
}

// The picture is checked for a wave in which two lanes at most are active.
void lanes_end(Machine *m) {
  Graph *g = m->g;
  Lanes *lanes = m->lanes;
  if (!lanes->crossed)
    return;
  uint32_t width = lanes->width, bits = term_width(g, lanes->lane[LIVE]);
  Term own = machine_input(m, "lane", bits), other = machine_input(m, "other-lane", bits);
  m->possible = t_and(g, m->possible, bit_at(g, lanes->entry, own));
  Term yes = t_bool(g, true);
  Term right = t_eq(g, lanes->entry, t_or(g, only(g, width, own, yes), only(g, width, other, yes)));
  if (lanes->alone)
    right = t_and(g, right, t_and(g, lanes->alone, t_eq(g, own, other)));
  EACH (vote, lanes->votes) {
    Term here = vote->condition, there = lanes_value_at(m, here, other);
    if (vote->mask)
      right = t_and(g, right,
                    t_and(g, t_eq(g, bit_at(g, vote->mask, own), here),
                          t_eq(g, bit_at(g, vote->mask, other), there)));
    Term is_own = t_and(g, here, t_or(g, t_not(g, there), t_ult(g, own, other)));
    if (vote->first)
      right = t_and(g, right, t_eq(g, vote->first, t_ite(g, is_own, own, other)));
  }
  PUSH(m->arena, m->doubts, {t_not(g, right), "what the other lanes of the wave hold"});
}
