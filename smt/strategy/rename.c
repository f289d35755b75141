#include "smt/strategy/rename.h"

#include "model/backend/evaluate.h"
#include "model/term/primitives.h"
#include "model/term/primitives_random.h"
#include "smt/algebra/algebra.h"
#include "smt/strategy/abstraction.h"

#include <sys/param.h>

enum { SAMPLES = 24, MIN_SAMPLES = 8, MAX_DRAWS = 600, WORD = 32, MIN_WIDTH = 4, MAX_WIDTH = 128 };
enum { MAX_FAILURES = 12, CONFLICTS = 5000 };

typedef struct {
  const Layout *layout;
  Uint128 (*values)[SAMPLES]; // by position in the cone
  uint32_t count;
} Samples;

// Half the leaves are short, so that a premise which orders them is met often enough.
static void draw_row(const Layout *layout, uint64_t *state, uint64_t *row) {
  row[SEED_LIMB] = random_next(state);
  EACH (slot, layout->slots) {
    uint32_t width = slot->width, count = limb_count(width);
    uint32_t kept = random_below(state, 2) ? width : 1 + random_below(state, width);
    for (uint32_t i = 0; i < count; i++)
      row[slot->limb + i] = i < limb_count(kept) ? random_next(state) : 0;
    limbs_trim(row + slot->limb, kept);
  }
}

static Samples take_samples(Arena *arena, const Graph *g, Terms roots, Term premise) {
  Evaluator *evaluator = evaluator_new(arena, g, roots.items, roots.count);
  const Layout *layout = evaluator_layout(evaluator);
  Samples samples = {layout, arena_alloc(arena, layout->cone.count * sizeof *samples.values), 0};
  Bits *places = NEW(arena, Bits, layout->cone.count);
  for (uint32_t i = 0; i < layout->cone.count; i++)
    places[i] = evaluator_value(evaluator, layout->cone.items[i]);
  uint64_t *row = NEW(arena, uint64_t, layout->limbs), state = 1;
  for (unsigned draw = 0; draw < MAX_DRAWS && samples.count < SAMPLES; draw++) {
    draw_row(layout, &state, row);
    evaluator_run_row(evaluator, row);
    if (premise && bits_is_zero(evaluator_value(evaluator, premise)))
      continue;
    for (uint32_t i = 0; i < layout->cone.count; i++)
      samples.values[i][samples.count] = limbs_word(places[i].limbs, MIN(places[i].width, 128));
    samples.count++;
  }
  return samples;
}

static const Uint128 *values_of(const Samples *samples, Term t) {
  return samples->values[layout_position(samples->layout, t)];
}

// A term that is the same on all samples could be mistaken for too much.
static bool looks_like(const Samples *samples, Term t, Term value, uint32_t low, uint32_t width) {
  const Uint128 *own = values_of(samples, t), *whole = values_of(samples, value);
  bool varies = false;
  for (uint32_t i = 0; i < samples->count; i++) {
    if (own[i] != (whole[i] >> low & word128_ones(width)))
      return false;
    varies |= own[i] != own[0];
  }
  return varies;
}

typedef struct {
  Graph *g;
  Samples samples;
  Prover prover;
  unsigned failures;
} Renamer;

static bool confirmed(Renamer *r, Term t, Term other) {
  Term differ = t_ne(r->g, t, other);
  if (r->prover.premise)
    differ = t_and(r->g, r->prover.premise, differ);
  bool equal = term_is_zero(r->g, differ) || r->prover.equal(r->prover.context, r->g, differ);
  r->failures += !equal;
  return equal;
}

static Term name_at(Renamer *r, Term t, Naming naming, uint32_t low) {
  Graph *g = r->g;
  uint32_t width = term_width(g, t), room = MIN(width, term_width(g, naming.value) - low);
  for (uint32_t length = room; length; length = (length - 1) / WORD * WORD)
    if (looks_like(&r->samples, t, naming.value, low, length))
      return confirmed(r, t, t_zext(g, t_extract(g, naming.value, low, length), width))
                 ? t_zext(g, t_extract(g, naming.name, low, length), width)
                 : 0;
  return 0;
}

static Term name_of(Renamer *r, Term t, Naming naming) {
  Node node = term_node(r->g, t);
  uint32_t stride = node.op == T_EXTRACT ? 1 : WORD, end = term_width(r->g, naming.value);
  if (node.op == T_CONST || node.width > MAX_WIDTH || (node.width < MIN_WIDTH && stride > 1))
    return 0;
  Term name = 0;
  for (uint32_t low = 0; low < end && !name && r->failures < MAX_FAILURES; low += stride)
    name = name_at(r, t, naming, low);
  return name;
}

Term rename_slices(Graph *g, Term root, const Naming *namings, uint32_t count, Prover prover) {
  Arena *scratch = arena_new();
  Terms roots = {0}, from = {0}, to = {0};
  PUSH(scratch, roots, root);
  PUSH(scratch, roots, prover.premise ? prover.premise : root);
  for (uint32_t i = 0; i < count; i++)
    PUSH(scratch, roots, namings[i].value);
  Renamer r = {g, take_samples(scratch, g, roots, prover.premise), prover, 0};
  Terms cone = r.samples.layout->cone;
  bool *reached = NEW(scratch, bool, cone.items[cone.count - 1] + 1);
  reached[root] = r.samples.count >= MIN_SAMPLES;
  for (uint32_t at = cone.count; at-- && r.failures < MAX_FAILURES && !g->fault;) {
    Term t = cone.items[at], name = 0;
    for (uint32_t i = 0; reached[t] && i < count && !name; i++)
      name = name_of(&r, t, namings[i]);
    if (name) {
      PUSH(scratch, from, t);
      PUSH(scratch, to, name);
    }
    for (unsigned i = 0; reached[t] && !name && i < 3; i++)
      reached[term_node(g, t).arg[i]] = true;
  }
  term_substitute(g, &root, 1, from.items, to.items, from.count);
  arena_free(scratch);
  return root;
}

static bool equal_polynomials(void *context, Graph *g, Term differ) {
  (void)context;
  return term_is_zero(g, merge_polynomials(g, differ));
}

Prover by_algebra(void) { return (Prover){.equal = equal_polynomials}; }

static bool equal_by_search(void *deadline, Graph *g, Term differ) {
  return equal_polynomials(NULL, g, differ) ||
         impossible_in_abstract(g, differ, (SatLimits){CONFLICTS, *(double *)deadline});
}

Prover by_short_search(double *deadline) { return (Prover){equal_by_search, deadline, 0}; }
