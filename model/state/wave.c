// Masks, and the moves between the observed lane and the others.
#include "model/state/wave.h"

#include "model/state/spread.h"

#include <string.h>

static Term lane_bit(Graph *g, uint32_t width, Term condition, Term lane) {
  return t_binary(g, T_SHL, t_zext(g, condition, width), t_zext(g, lane, width));
}

Term mask_has(Graph *g, Term mask, Term lane) {
  return t_extract(g, t_binary(g, T_LSHR, mask, t_zext(g, lane, term_width(g, mask))), 0, 1);
}

static void choose_few_members(Machine *m, uint32_t count) {
  Graph *g = m->g;
  Wave *w = m->wave;
  Term mask = t_zero(g, w->width);
  for (uint32_t i = 0; i < count; i++) {
    const char *name = arena_printf(m->arena, WAVE_LANE ".%u", i);
    Term lane = i ? term_leaf(g, ROLE_INPUT, name, term_width(g, w->lane)) : w->lane;
    PUSH(m->arena, w->members, lane);
    mask = t_or(g, mask, lane_bit(g, w->width, t_bool(g, true), lane));
  }
  w->entry = mask;
}

void wave_begin(Machine *m, uint32_t width, bool banked, uint32_t few) {
  Graph *g = m->g;
  uint32_t lane_bits = (uint32_t)__builtin_ctz(width);
  Wave *w = m->wave = NEW(m->arena, Wave, 1);
  *w = (Wave){.width = width,
              .lane = term_leaf(g, ROLE_INPUT, WAVE_LANE, lane_bits),
              .entry = machine_leaf(m, WAVE_EXEC, width),
              .trespass = t_bool(g, false),
              .shares_private = t_bool(g, false),
              .banked = banked};
  if (few)
    choose_few_members(m, few);
  for (uint32_t lane = 0; !few && lane < width; lane++)
    if (!term_is_zero(g, t_extract(g, w->entry, lane, 1)))
      PUSH(m->arena, w->members, t_const(g, lane_bits, lane));
  w->exec = w->exit = w->entry;
  machine_note_input(m, (Input){WAVE_EXEC, w->entry, 0, NO_REGISTER});
  machine_note_input(m, (Input){WAVE_LANE, w->lane, 0, NO_REGISTER});
}

// Leaving out the undefined behaviour of other lanes is safe for a proof. A counterexample has a
// known entry mask, and must be defined in every lane.
void wave_end(Machine *m) {
  Graph *g = m->g;
  Wave *w = m->wave;
  m->possible = t_and(g, m->possible, mask_has(g, w->entry, w->lane));
  Term undefined = caveats_any(g, m->undefined);
  if (m->side != ROLE_BEFORE || !term_is_const(g, w->entry) || !wave_diverges(m, undefined))
    return;
  Term elsewhere = t_bool(g, false);
  EACH (lane, w->members)
    elsewhere =
        t_or(g, elsewhere, t_and(g, t_ne(g, *lane, w->lane), wave_at_lane(m, undefined, *lane)));
  m->path = t_bool(g, true);
  machine_undefined(m, elsewhere, "undefined behaviour in another lane");
}

bool is_lane_register(const char *name) {
  return starts_with(name, "$vgpr") || starts_with(name, "$agpr");
}

Term wave_free_value(Machine *m, const char *name, uint32_t width) {
  return term_apply(m->g, name, false, width, m->wave->lane);
}

// Each lane has its own private memory, and its own answers from calls and atomics.
static bool is_own_function(const char *name) {
  return starts_with(name, "memory5") || starts_with(name, "call.") ||
         starts_with(name, "atomic.") || starts_with(name, "interference") ||
         strstr(name, "after-effect");
}

static bool is_own_leaf(Leaf leaf) {
  return leaf.role != ROLE_INPUT ||
         (starts_with(leaf.name, "poison(") && is_lane_register(leaf.name + strlen("poison(")));
}

static bool is_divergent_source(const Machine *m, Term t) {
  Node node = term_node(m->g, t);
  if (node.op == T_LEAF)
    return t == m->wave->lane || is_own_leaf(m->g->leaves.items[node.aux]);
  return node.op == T_APPLY && is_own_function(m->g->functions.items[node.aux].name);
}

static Variance *variance_of(Machine *m, Term t) {
  Wave *w = m->wave;
  while (w->variance.count <= t) {
    Term next = w->variance.count;
    Node node = term_node(m->g, next);
    bool divergent = next && is_divergent_source(m, next);
    for (int i = 0; i < 3 && node.arg[i]; i++)
      divergent |= w->variance.items[node.arg[i]] == DIVERGENT;
    PUSH(m->arena, w->variance, divergent ? DIVERGENT : UNIFORM);
    PUSH(m->arena, w->images, 0);
  }
  return &w->variance.items[t];
}

bool wave_diverges(Machine *m, Term t) { return *variance_of(m, t) == DIVERGENT; }

void wave_share_choices(Machine *m, uint32_t first_leaf) {
  for (uint32_t i = first_leaf; m->wave->view != VIEW_ALONE && i < m->g->leaves.count; i++)
    if (m->g->leaves.items[i].role != ROLE_INPUT)
      *variance_of(m, m->g->leaves.items[i].term) = UNIFORM;
}

// A source that the observed lane has as a leaf, or as a function that ignores the lane, becomes a
// function of the lane, which agrees with it there. `before` cannot choose a whole function, so it
// makes one choice for both lanes.
static Term source_at(Machine *m, Term t, Term argument, Term lane) {
  Graph *g = m->g;
  Node node = term_node(g, t);
  Term own = m->wave->lane;
  if (node.op == T_LEAF && g->leaves.items[node.aux].role == ROLE_BEFORE) {
    machine_doubt(m, t_ne(g, lane, own), "undefined bits that one lane reads from another");
    machine_assume(m, "undefined bits of one lane may differ for each lane that reads them");
    return t;
  }
  const char *source =
      node.op == T_LEAF ? g->leaves.items[node.aux].name : g->functions.items[node.aux].name;
  // Under a name that is no source in turn.
  char *name = arena_printf(m->arena, "lanes.%s", source);
  for (char *dash = strchr(name, '-'); dash; dash = strchr(dash, '-'))
    *dash = '_';
  Term here = term_apply(g, name, false, node.width, t_concat(g, own, node.arg[0]));
  m->possible = t_and(g, m->possible, t_eq(g, t, here));
  return term_apply(g, name, false, node.width, t_concat(g, lane, argument));
}

static Term image_of(Machine *m, Term t) {
  return t && wave_diverges(m, t) ? m->wave->images.items[t] : t;
}

static Term rebuilt_at(Machine *m, Term t, Term lane) {
  Node node = term_node(m->g, t);
  Term a = image_of(m, node.arg[0]), b = image_of(m, node.arg[1]), c = image_of(m, node.arg[2]);
  if (t == m->wave->lane)
    return lane;
  if (is_divergent_source(m, t))
    return source_at(m, t, a, lane);
  return term_make(m->g, node.op, node.width, node.aux, a, b, c);
}

static Term first_pending_operand(Machine *m, Term t) {
  Node node = term_node(m->g, t);
  for (int i = 0; i < 3 && node.arg[i]; i++)
    if (!image_of(m, node.arg[i]))
      return node.arg[i];
  return 0;
}

// Visits only divergent terms, so the masks of earlier trips cost nothing.
Term wave_at_lane(Machine *m, Term t, Term lane) {
  Wave *w = m->wave;
  if (!wave_diverges(m, t))
    return t;
  w->crossed = true;
  if (w->view == VIEW_ALONE || lane == w->lane)
    return t;
  Arena *scratch = arena_new();
  Terms stack = {0}, done = {0};
  PUSH(scratch, stack, t);
  while (stack.count && !m->g->fault) {
    Term top = stack.items[stack.count - 1], pending = first_pending_operand(m, top);
    if (pending) {
      PUSH(scratch, stack, pending);
      continue;
    }
    Term image = rebuilt_at(m, top, lane);
    w->images.items[top] = image;
    PUSH(scratch, done, top);
    stack.count--;
  }
  Term result = m->g->fault ? t : image_of(m, t);
  EACH (visited, done)
    w->images.items[*visited] = 0;
  arena_free(scratch);
  return result;
}

Value wave_value_at(Machine *m, Value value, Term lane) {
  Terms terms = value_terms(m->g, value);
  EACH (t, terms)
    *t = wave_at_lane(m, *t, lane);
  return value_from_terms(m->g, value, terms.items);
}

Term wave_first_lane(Machine *m, Term mask) {
  return t_zext(m->g, t_unary(m->g, T_CTTZ, mask), term_width(m->g, m->wave->lane));
}

static bool value_diverges(Machine *m, Value value) {
  for (uint32_t i = 0; i < value.count; i++)
    if (wave_diverges(m, value.at[i].bits) || wave_diverges(m, value.at[i].poison))
      return true;
  return false;
}

// With no lane active, lane 0 is read, which may never have been written.
Value wave_first(Machine *m, Value value) {
  Graph *g = m->g;
  Wave *w = m->wave;
  if (!value_diverges(m, value))
    return value;
  wave_run_lanes(m);
  Value first = wave_value_at(m, value, wave_first_lane(m, w->exec));
  if (w->exec == w->entry || w->view == VIEW_ALONE)
    return first;
  Term unwritten = t_and(g, t_is_zero(g, w->exec), t_not(g, t_extract(g, w->entry, 0, 1)));
  for (uint32_t i = 0; i < first.count; i++) {
    Term bits = first.at[i].bits;
    const char *name = arena_printf(m->arena, "unwritten.s%u", term_width(g, bits));
    first.at[i].bits =
        t_ite(g, unwritten, term_apply(g, name, false, term_width(g, bits), bits), bits);
  }
  return first;
}

static Term vote(Machine *m, Term condition, Term lane) {
  return t_and(m->g, mask_has(m->g, m->wave->exec, lane), wave_at_lane(m, condition, lane));
}

static Term sketch_ballot(Machine *m, Term condition) {
  Graph *g = m->g;
  Wave *w = m->wave;
  const char *name = arena_printf(m->arena, "ballot.%u.%u", m->side, w->sketches++);
  Term ballot = t_and(g, term_leaf(g, ROLE_INPUT, name, w->width), w->exec);
  Term known[] = {w->lane, wave_first_lane(m, w->exec)};
  for (size_t i = 0; i < COUNT_OF(known); i++) {
    Term agrees = t_eq(g, mask_has(g, ballot, known[i]), vote(m, condition, known[i]));
    m->possible = t_and(g, m->possible, agrees);
  }
  return ballot;
}

Term wave_ballot(Machine *m, Term condition) {
  Graph *g = m->g;
  Wave *w = m->wave;
  w->crossed = true;
  wave_run_lanes(m);
  if (w->view == VIEW_ALONE || !wave_diverges(m, condition))
    return t_and(g, t_sext(g, condition, w->width), w->exec);
  if (w->view == VIEW_SKETCH)
    return sketch_ballot(m, condition);
  Term ballot = 0;
  uint64_t number;
  EACH (lane, w->members) {
    Term bit = vote(m, condition, *lane);
    if (term_as_u64(g, *lane, &number))
      ballot = t_concat(g, bit,
                        ballot   ? t_zext(g, ballot, number)
                        : number ? t_zero(g, number)
                                 : 0);
    else
      ballot = t_or(g, ballot ? ballot : t_zero(g, w->width), lane_bit(g, w->width, bit, *lane));
  }
  return ballot ? t_zext(g, ballot, w->width) : t_zero(g, w->width);
}

Term wave_is_active(Machine *m) {
  Wave *w = m->wave;
  if (w->exec == w->entry || w->view == VIEW_ALONE)
    return t_bool(m->g, true);
  return mask_has(m->g, w->exec, w->lane);
}

void wave_run_lanes(Machine *m) {
  Graph *g = m->g;
  Wave *w = m->wave;
  if (w->exec == w->entry || w->view == VIEW_ALONE)
    return;
  Term strays = t_not(g, t_is_zero(g, t_and(g, w->exec, t_not(g, w->entry))));
  w->trespass = t_or(g, w->trespass, t_and(g, m->path, strays));
}

// A jump carries the mask that its block ends with.
void wave_set_exec(Machine *m, Term exec) {
  if (m->jumps.count)
    machine_fail(m, "a write to the exec mask after a branch");
  m->wave->crossed = true;
  m->wave->exec = exec;
}
