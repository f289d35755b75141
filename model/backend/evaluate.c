// Turns terms into a flat list of steps over one array of limbs, and runs them with the primitives.
#include "model/backend/evaluate.h"

#include "model/term/compute.h"
#include "model/term/primitives_random.h"

#include <assert.h>

typedef struct {
  Computation how;
  uint32_t out, arg[3]; // offsets in Evaluator.values
} Step;

struct Evaluator {
  const Graph *g;
  Layout layout;
  LIST(Step) steps;
  uint32_t *offsets; // of each term of the cone, in `values`
  uint64_t *values;  // starts with the row of inputs
};

static uint32_t offset_of(const Evaluator *evaluator, Term t) {
  return evaluator->offsets[layout_position(&evaluator->layout, t)];
}

static void place_values(Arena *arena, Evaluator *evaluator) {
  const Layout *layout = &evaluator->layout;
  const LeafSlot *slot = layout->slots.items;
  size_t size = layout->limbs;
  evaluator->offsets = NEW(arena, uint32_t, layout->cone.count);
  for (uint32_t i = 0; i < layout->cone.count; i++) {
    Node node = term_node(evaluator->g, layout->cone.items[i]);
    evaluator->offsets[i] = node.op == T_LEAF ? slot++->limb : (uint32_t)size;
    size += node.op == T_LEAF ? 0 : limb_count(node.width);
  }
  assert(size <= UINT32_MAX);
  evaluator->values = NEW(arena, uint64_t, size);
}

Evaluator *evaluator_new(Arena *arena, const Graph *g, const Term *roots, uint32_t count) {
  Evaluator *evaluator = NEW(arena, Evaluator, 1);
  evaluator->g = g;
  evaluator->layout = layout_new(arena, g, roots, count);
  place_values(arena, evaluator);
  Terms cone = evaluator->layout.cone;
  evaluator->steps.items = NEW(arena, Step, cone.count);
  for (uint32_t i = 0; i < cone.count; i++) {
    Node node = term_node(g, cone.items[i]);
    if (node.op == T_CONST)
      limbs_copy(evaluator->values + evaluator->offsets[i], node.limbs, node.width);
    if (node.op == T_CONST || node.op == T_LEAF)
      continue;
    uint32_t widths[] = {term_width(g, node.arg[0]), term_width(g, node.arg[1]),
                         term_width(g, node.arg[2])};
    Step step = {.how = computation_for(&node, widths), .out = evaluator->offsets[i]};
    for (unsigned k = 0; k < 3 && node.arg[k]; k++)
      step.arg[k] = offset_of(evaluator, node.arg[k]);
    evaluator->steps.items[evaluator->steps.count++] = step;
  }
  return evaluator;
}

static void apply_function(const Step *step, uint64_t *values, const Witness *points) {
  Bits argument = {step->how.shape.operand_width, values + step->arg[0]};
  const Bits *listed = points ? witness_point(points, step->how.shape.aux, argument) : NULL;
  if (listed)
    limbs_copy(values + step->out, listed->limbs, step->how.shape.width);
  else
    free_function_value(values + step->out, step->how.shape.width, values[SEED_LIMB],
                        step->how.shape.aux, argument.limbs, argument.width);
}

static void run_steps(Evaluator *evaluator, const Witness *points) {
  uint64_t *values = evaluator->values;
  const Step *end = evaluator->steps.items + evaluator->steps.count;
  for (const Step *step = evaluator->steps.items; step < end; step++)
    if (step->how.method == BY_FUNCTION)
      apply_function(step, values, points);
    else
      compute(&step->how, values + step->out, values + step->arg[0], values + step->arg[1],
              values + step->arg[2]);
}

void evaluator_run(Evaluator *evaluator, const Witness *witness) {
  layout_row(&evaluator->layout, witness, evaluator->values);
  run_steps(evaluator, witness);
}

const Layout *evaluator_layout(const Evaluator *evaluator) { return &evaluator->layout; }

void evaluator_run_row(Evaluator *evaluator, const uint64_t *row) {
  memcpy(evaluator->values, row, evaluator->layout.limbs * sizeof *row);
  run_steps(evaluator, NULL);
}

Bits evaluator_value(const Evaluator *evaluator, Term t) {
  // A root that is built again after a fault is a placeholder, which lies outside the cone.
  if (evaluator->g->fault && term_is_const(evaluator->g, t))
    return term_bits(evaluator->g, t);
  return (Bits){term_width(evaluator->g, t), evaluator->values + offset_of(evaluator, t)};
}

Bits evaluate(Arena *arena, const Graph *g, Term t, const Witness *witness) {
  Arena *scratch = arena_new();
  Evaluator *evaluator = evaluator_new(scratch, g, &t, 1);
  evaluator_run(evaluator, witness);
  Bits value = bits_from_limbs(arena, term_width(g, t), evaluator_value(evaluator, t).limbs);
  arena_free(scratch);
  return value;
}
