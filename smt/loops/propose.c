// Guesses invariants by watching the phis of the first few trips on random inputs: which bits of
// the two sides are equal, and which phis are counters. Whether a trip really happens is ignored,
// since its values can be computed either way. A wrong guess only costs the proof.
#include "model/backend/evaluate.h"
#include "model/exec/banks.h"
#include "model/state/wave.h"
#include "model/term/primitives_random.h"
#include "smt/loops/proof.h"

#include <string.h>

enum { SAMPLES = 24, COUNTED_TRIPS = 3, NARROWEST_COUNTER = 8 };

// What one phi held, each time that it ran.
typedef struct {
  const Instruction *phi;
  const char *name;
  LIST(Value) values;
  bool *taken; // by bit: a link has it
} History;
typedef LIST(History) Histories;

typedef struct {
  Graph *g;
  const Machine *sides[SIDES];
  Histories histories[SIDES];
  Evaluator *samples[SAMPLES];
  LoopPair *pair;
} Watch;

typedef LIST(uint32_t) Headers;

static Headers ordinary_loops(Arena *arena, const Function *function, const Target *target) {
  Flow flow = flow_of(arena, function);
  Headers headers = {0};
  EACH (loop, flow.loops)
    if (!is_waterfall(function, target, &flow, loop))
      PUSH(arena, headers, loop->header);
  return headers;
}

bool has_ordinary_loops(Arena *arena, const Function *function, const Target *target) {
  return ordinary_loops(arena, function, target).count;
}

static Histories histories_of(const Machine *m, uint32_t header, Terms *roots) {
  Histories all = {0};
  for (uint32_t i = 0; i < phi_count(m->function, header); i++) {
    History history = {.phi = &m->function->blocks.items[header].instructions.items[i]};
    EACH (executed, m->trace)
      if (executed->instruction == history.phi)
        PUSH(m->arena, history.values, executed->results[0]);
    EACH (value, history.values)
      for (uint32_t j = 0; j < value->count; j++) {
        PUSH(m->arena, *roots, value->at[j].bits);
        PUSH(m->arena, *roots, value->at[j].poison);
      }
    if (history.values.count) {
      history.name = m->function->registers.items[history.phi->defs.items[0].index].name;
      history.taken = NEW(m->arena, bool, value_width(m->g, history.values.items[0]));
    }
    PUSH(m->arena, all, history);
  }
  return all;
}

// No input is poison and every choice is zero, so that the two sides choose alike.
static Witness *random_inputs(Graph *g, uint64_t seed) {
  Witness *witness = witness_new(g->arena, seed);
  for (uint32_t i = 0; i < g->leaves.count; i++) {
    Leaf leaf = g->leaves.items[i];
    if (leaf.role != ROLE_INPUT || starts_with(leaf.name, "poison(") ||
        !strcmp(leaf.name, WAVE_LANE))
      continue;
    uint32_t width = term_width(g, leaf.term);
    uint64_t *limbs = NEW(g->arena, uint64_t, limb_count(width));
    for (uint32_t j = 0; j < limb_count(width); j++)
      limbs[j] = random_next(&seed);
    witness_set_leaf(witness, i, bits_from_limbs(g->arena, width, limbs));
  }
  return witness;
}

static const History *history_of(const Watch *w, int side, Field field) {
  return &w->histories[side].items[field.phi];
}

static bool always_equal(const Watch *w, Link link) {
  Field mine = link.field[BEFORE], theirs = link.field[AFTER];
  const History *before = history_of(w, BEFORE, mine), *after = history_of(w, AFTER, theirs);
  for (uint32_t time = 0; time < before->values.count && time < after->values.count; time++)
    for (int i = 0; i < SAMPLES; i++) {
      Element a = before->values.items[time].at[mine.element];
      Element b = after->values.items[time].at[theirs.element];
      if (!bits_is_zero(evaluator_value(w->samples[i], a.poison)))
        continue;
      Bits x = evaluator_value(w->samples[i], a.bits), y = evaluator_value(w->samples[i], b.bits);
      for (uint32_t bit = 0; bit < link.width; bit++)
        if (bits_test(x, mine.low + bit) != bits_test(y, theirs.low + bit))
          return false;
    }
  return true;
}

// Zero for a phi that never ran, or has no type to divide it by.
static Type type_of(const History *history) {
  return history->values.count ? history->values.items[0].type : (Type){0};
}

static bool *taken_bits(const Watch *w, int side, Field field) {
  const History *history = history_of(w, side, field);
  return history->taken + field.element * type_of(history).bits + field.low;
}

static void try_link(Watch *w, Link link) {
  for (int side = 0; side < SIDES; side++)
    if (memchr(taken_bits(w, side, link.field[side]), true, link.width))
      return;
  if (!always_equal(w, link))
    return;
  for (int side = 0; side < SIDES; side++)
    memset(taken_bits(w, side, link.field[side]), true, link.width);
  const Instruction *phi = history_of(w, AFTER, link.field[AFTER])->phi;
  link.uniform = is_scalar_register(w->sides[AFTER]->function, phi->defs.items);
  PUSH(w->g->arena, w->pair->links, link);
}

// The narrower element may be any part of the wider one, as after splitting or packing.
static void link_elements(Watch *w, Field mine, Field theirs) {
  uint32_t a = type_of(history_of(w, BEFORE, mine)).bits;
  uint32_t b = type_of(history_of(w, AFTER, theirs)).bits;
  uint32_t narrow = a < b ? a : b, wide = a < b ? b : a;
  for (uint32_t low = 0; low < wide; low += narrow) {
    (a < b ? &theirs : &mine)->low = low;
    if (a >= b || low + narrow <= wide)
      try_link(w, (Link){{mine, theirs}, low + narrow <= wide ? narrow : wide - low, false});
  }
}

static void link_phis(Watch *w, uint32_t mine, uint32_t theirs, bool namesakes) {
  const History *a = &w->histories[BEFORE].items[mine], *b = &w->histories[AFTER].items[theirs];
  if (!type_of(a).bits || !type_of(b).bits || (namesakes && strcmp(a->name, b->name) != 0))
    return;
  for (uint32_t i = 0; i < type_elements(type_of(a)); i++)
    for (uint32_t j = 0; j < type_elements(type_of(b)); j++)
      if (!namesakes || i == j)
        link_elements(w, (Field){mine, i, 0}, (Field){theirs, j, 0});
}

static bool has_constant_step(const Watch *w, const History *history, uint64_t *step) {
  uint64_t mask = UINT64_MAX >> (64 - type_of(history).bits);
  for (uint32_t time = 1; time < history->values.count && time < COUNTED_TRIPS; time++)
    for (int i = 0; i < SAMPLES; i++) {
      const Value *values = history->values.items;
      uint64_t rise = evaluator_value(w->samples[i], values[time].at[0].bits).limbs[0] -
                      evaluator_value(w->samples[i], values[time - 1].at[0].bits).limbs[0];
      if ((time > 1 || i) && (rise & mask) != *step)
        return false;
      *step = rise & mask;
    }
  return history->values.count > 1;
}

// A phi of `after` that has a link takes its value from there.
static void find_counters(Watch *w, int side) {
  for (uint32_t phi = 0; phi < w->histories[side].count; phi++) {
    const History *history = &w->histories[side].items[phi];
    Type type = type_of(history);
    uint64_t step = 0;
    if (type.lanes || type.bits < NARROWEST_COUNTER || type.bits > 64 ||
        (side == AFTER && memchr(history->taken, true, type.bits)) ||
        !has_constant_step(w, history, &step))
      continue;
    PUSH(w->g->arena, w->pair->counters[side], {.phi = phi, .step = step});
    if (type.bits > w->pair->trip_width)
      w->pair->trip_width = type.bits;
  }
}

static void propose_for(LoopPair *pair, const Machine *before, const Machine *after) {
  Graph *g = before->g;
  Watch w = {.g = g, .sides = {before, after}, .pair = pair};
  Terms roots = {0};
  for (int side = 0; side < SIDES; side++)
    w.histories[side] = histories_of(w.sides[side], pair->header[side], &roots);
  if (!roots.count)
    return;
  for (int i = 0; i < SAMPLES; i++) {
    w.samples[i] = evaluator_new(g->arena, g, roots.items, roots.count);
    evaluator_run(w.samples[i], random_inputs(g, (uint64_t)i + 1));
  }
  for (int namesakes = 1; namesakes >= 0; namesakes--)
    for (uint32_t mine = 0; mine < w.histories[BEFORE].count; mine++)
      for (uint32_t theirs = 0; theirs < w.histories[AFTER].count; theirs++)
        link_phis(&w, mine, theirs, namesakes);
  for (int side = 0; side < SIDES; side++)
    find_counters(&w, side);
}

void induction_propose(Induction *induction, const Machine *before, const Machine *after) {
  const Target *target = before->setting->target;
  Headers mine = ordinary_loops(induction->arena, before->function, target);
  Headers theirs = ordinary_loops(induction->arena, after->function, target);
  for (uint32_t i = 0; mine.count == theirs.count && i < mine.count; i++) {
    LoopPair pair = {.header = {mine.items[i], theirs.items[i]}, .trip_width = 32};
    propose_for(&pair, before, after);
    PUSH(induction->arena, induction->pairs, pair);
  }
}
