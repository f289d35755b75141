#include "smt/local/samples.h"

#include "model/term/fold.h"
#include "model/term/index.h"
#include "smt/local/names.h"

enum { TAME_RUNS = 3, RUNS = 6 };

struct Samples {
  Graph *g;
  LIST(uint64_t *) values; // by term: the limbs of one run after another, or NULL
  Terms stack;
};

Samples *samples_new(Graph *g) {
  Samples *samples = NEW(g->arena, Samples, 1);
  samples->g = g;
  return samples;
}

static Bits value_in(const Samples *samples, Term t, unsigned run) {
  uint32_t width = term_width(samples->g, t);
  return (Bits){width, samples->values.items[t] + (size_t)run * limb_count(width)};
}

// Of a byte of memory: each aligned word is small, and yet no byte is zero in every run.
static uint64_t small_byte(uint64_t hash, uint64_t address, unsigned run) {
  if (run == 2)
    return address % 4 == 3 ? hash % 2 : hash % 8;
  return address % 4 <= run ? 4 * (hash % 30 + 1) : 0;
}

static void invent(const Samples *samples, Node node, unsigned run, uint64_t *out) {
  uint64_t hash = hash_mix(hash_mix(node.op, node.aux), run + 1);
  Bits argument = node.arg[0] ? value_in(samples, node.arg[0], run) : (Bits){0};
  for (uint32_t i = 0; i < limb_count(argument.width); i++)
    hash = hash_mix(hash, argument.limbs[i]);
  for (uint32_t i = 0; i < limb_count(node.width); i++)
    out[i] = hash = hash_mix(hash, i);
  if (run >= TAME_RUNS && node.width == 8 && argument.width)
    *out = argument.limbs[0] % 4 || hash >> 8 & 1 ? 0 : (hash >> 9) % 4;
  else if (run >= TAME_RUNS && node.width > 1 && node.width <= 64)
    *out = hash >> 8 & 1 ? 0 : (hash >> 9) % 4;
  else if (node.width == 8 && argument.width)
    *out = small_byte(hash >> 8, argument.limbs[0], run);
  else if (node.width > 8 && node.width <= 64)
    *out = 16 * ((hash >> 8) % 1000 + 1);
  if (node.width % 64)
    out[node.width / 64] &= (UINT64_C(1) << node.width % 64) - 1;
}

static void compute_term(Samples *samples, Term t) {
  Node node = term_node(samples->g, t);
  uint32_t limbs = limb_count(node.width);
  uint64_t *out = samples->values.items[t] = NEW(samples->g->arena, uint64_t, RUNS * limbs);
  for (unsigned run = 0; run < RUNS; run++, out += limbs) {
    Bits operands[3] = {0};
    for (unsigned i = 0; i < core_operands(node.op); i++)
      operands[i] = value_in(samples, node.arg[i], run);
    if (node.op == T_CONST)
      memcpy(out, node.limbs, limbs * sizeof *out);
    else if (operands->limbs && is_name(samples->g, node))
      memcpy(out, operands->limbs, limbs * sizeof *out);
    else if (node.op == T_LEAF || node.op == T_APPLY)
      invent(samples, node, run, out);
    else
      evaluate_operation(&node, operands, out);
  }
}

static void need(Samples *samples, Term root) {
  Graph *g = samples->g;
  while (samples->values.count <= root)
    PUSH(g->arena, samples->values, NULL);
  PUSH(g->arena, samples->stack, root);
  while (samples->stack.count) {
    uint32_t depth = samples->stack.count;
    Term t = samples->stack.items[depth - 1];
    Node node = term_node(g, t);
    for (unsigned i = 0; i < 3 && node.arg[i]; i++)
      if (!samples->values.items[node.arg[i]])
        PUSH(g->arena, samples->stack, node.arg[i]);
    if (samples->stack.count > depth)
      continue;
    if (!samples->values.items[t])
      compute_term(samples, t);
    samples->stack.count--;
  }
}

static bool agree_in(Samples *samples, Term a, Term b, uint32_t runs) {
  if (a == b || samples->g->fault || term_width(samples->g, a) != term_width(samples->g, b))
    return a == b;
  need(samples, a);
  need(samples, b);
  return !memcmp(samples->values.items[a], samples->values.items[b],
                 sizeof(uint64_t) * runs * limb_count(term_width(samples->g, a)));
}

bool samples_agree(Samples *samples, Term a, Term b) { return agree_in(samples, a, b, TAME_RUNS); }

bool samples_always_agree(Samples *samples, Term a, Term b) {
  return agree_in(samples, a, b, RUNS);
}

uint64_t samples_hash(Samples *samples, Term t) {
  uint64_t hash = term_width(samples->g, t);
  need(samples, t);
  for (uint32_t i = 0; i < RUNS * limb_count(term_width(samples->g, t)); i++)
    hash = hash_mix(hash, samples->values.items[t][i]);
  return hash;
}

uint32_t samples_holding(Samples *samples, Term t) {
  uint32_t runs = 0;
  need(samples, t);
  for (unsigned run = 0; run < RUNS; run++)
    runs |= (uint32_t)bits_test(value_in(samples, t, run), 0) << run;
  return runs;
}

Term samples_constant(Samples *samples, Term t) {
  if (samples->g->fault)
    return 0;
  need(samples, t);
  for (unsigned run = 1; run < TAME_RUNS; run++)
    if (!bits_equal(value_in(samples, t, 0), value_in(samples, t, run)))
      return 0;
  return term_constant(samples->g, value_in(samples, t, 0));
}
