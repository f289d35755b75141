#include "smt/strategy/hard_cases.h"

#include "model/backend/evaluate.h"
#include "model/base/clock.h"
#include "model/term/primitives.h"
#include "model/term/primitives_random.h"
#include "smt/base/float_format.h"

#include <math.h>

enum { CASES = 256, TOP_DIVISORS = 16, SEEDS = 12, MAX_OPERATIONS = 4, MAX_DEPTH = 24 };

typedef struct {
  double operand[2];
} Case;
typedef LIST(Case) Cases;

static uint64_t inverse_of_odd(uint64_t odd) {
  uint64_t inverse = odd;
  for (unsigned i = 0; i < 5; i++)
    inverse *= 2 - odd * inverse;
  return inverse;
}

// n 2^shift = m d + k, for an odd m that has one bit more than a float.
static void add_quotient(Arena *arena, Cases *cases, uint32_t precision, uint64_t d, int64_t k) {
  for (uint32_t shift = precision; shift <= precision + 1; shift++) {
    uint64_t m = ((uint64_t)-k * inverse_of_odd(d) & word64_ones(shift)) | UINT64_C(1) << precision;
    Uint128 n = ((Uint128)m * d + (Uint128)(Int128)k) >> shift;
    if (!(n >> precision))
      PUSH(arena, *cases,
           {{ldexp((double)n, 1 - (int)precision), ldexp((double)d, 1 - (int)precision)}});
  }
}

// The greatest divisors leave the least room for error.
static Cases hard_quotients(Arena *arena, uint32_t precision) {
  Cases cases = {0};
  uint64_t state = 1, top = word64_ones(precision);
  for (unsigned i = 0; cases.count < CASES; i++) {
    uint64_t d = i < TOP_DIVISORS ? top - 2 * i : (top - (random_next(&state) & top >> 1)) | 1;
    add_quotient(arena, &cases, precision, d, 1);
    add_quotient(arena, &cases, precision, d, -1);
  }
  return cases;
}

// x 2^shift = m^2 - k. Only a k that is 1 modulo 8 has roots modulo a power of two.
static void add_roots(Arena *arena, Cases *cases, uint32_t precision, int64_t k) {
  uint64_t root = 1;
  for (unsigned bit = 3; bit <= precision + 2; bit++)
    root += ((root * root - (uint64_t)k) >> bit & 1) << (bit - 1);
  for (unsigned negated = 0; negated < 2; negated++) {
    uint64_t m = ((negated ? -root : root) & word64_ones(precision)) | UINT64_C(1) << precision;
    Uint128 square = (Uint128)m * m - (Uint128)(Int128)k;
    double x = (double)square;
    if ((Uint128)x == square && !((uint64_t)square & word64_ones(precision + 1)))
      PUSH(arena, *cases, {{ldexp(x, -2 * (int)precision)}});
  }
}

static Cases hard_roots(Arena *arena, uint32_t precision) {
  Cases cases = {0};
  for (int64_t i = 0; i < CASES / 2; i++) {
    add_roots(arena, &cases, precision, 1 + 8 * i);
    add_roots(arena, &cases, precision, -7 - 8 * i);
  }
  return cases;
}

typedef struct {
  Graph *g;
  Arena *arena;
  Witness *witness;
} Setter;

static Bits with_bits(Setter *s, Term t, uint32_t low, uint32_t width, uint64_t value) {
  Bits old = evaluate(s->arena, s->g, t, s->witness);
  uint64_t *limbs = arena_copy(s->arena, old.limbs, limb_count(old.width) * sizeof *limbs);
  for (uint32_t bit = low; bit < low + width; bit++)
    limbs[bit / 64] ^= (uint64_t)(bits_test(old, bit) ^ (value >> (bit - low) & 1)) << bit % 64;
  return (Bits){old.width, limbs};
}

// Tries to give bits of a term this value, where the term only moves those of the inputs.
static void set_bits(Setter *s, Term t, uint32_t low, uint32_t width, uint64_t value,
                     unsigned depth) {
  Node node = term_node(s->g, t);
  uint32_t border = term_width(s->g, node.arg[1]);
  if (!width || depth++ == MAX_DEPTH)
    return;
  switch (node.op) {
  case T_LEAF: witness_set_leaf(s->witness, node.aux, with_bits(s, t, low, width, value)); break;
  case T_APPLY:
    witness_set_point(s->witness, node.aux, evaluate(s->arena, s->g, node.arg[0], s->witness),
                      with_bits(s, t, low, width, value));
    break;
  case T_EXTRACT: set_bits(s, node.arg[0], low + node.aux, width, value, depth); break;
  case T_CONCAT: {
    uint32_t below = low >= border ? 0 : border - low < width ? border - low : width;
    set_bits(s, node.arg[1], low, below, value, depth);
    if (below < width)
      set_bits(s, node.arg[0], low + below - border, width - below, value >> below, depth);
    break;
  }
  case T_ITE:
    set_bits(s, node.arg[term_is_const(s->g, node.arg[2]) ? 1 : 2], low, width, value, depth);
    break;
  case T_FNAN:
  case T_FNEG:
  case T_FABS: set_bits(s, node.arg[0], low, width, value, depth); break;
  default: break;
  }
}

static Witness *at_case(Arena *arena, Graph *g, Node operation, Case hard) {
  Setter setter = {g, arena, witness_new(arena, 0)};
  for (unsigned i = 0; i < core_operands(operation.op); i++) {
    uint64_t bits =
        operation.width == 32 ? single_bits((float)hard.operand[i]) : double_bits(hard.operand[i]);
    set_bits(&setter, operation.arg[i], 0, operation.width, bits, 0);
  }
  return setter.witness;
}

static Witness *try_operation(Graph *g, Term goal, Node operation) {
  Arena *scratch = arena_new();
  uint32_t precision = float_layout(operation.width).precision;
  Cases cases = (operation.op == T_FDIV ? hard_quotients : hard_roots)(scratch, precision);
  Witness **inputs = NEW(scratch, Witness *, cases.count), *found = NULL;
  Evaluator *evaluator = evaluator_new(scratch, g, &goal, 1);
  for (uint64_t seed = 0; seed < SEEDS && !found; seed++)
    for (uint32_t i = 0; i < cases.count && !found; i++) {
      inputs[i] = seed ? inputs[i] : at_case(scratch, g, operation, cases.items[i]);
      inputs[i]->seed = seed;
      evaluator_run(evaluator, inputs[i]);
      if (!bits_is_zero(evaluator_value(evaluator, goal)))
        found = witness_copy(g->arena, inputs[i]);
    }
  arena_free(scratch);
  return found;
}

Witness *try_hard_cases(Graph *g, Term goal, double deadline) {
  Arena *scratch = arena_new();
  Terms cone = term_cone(g, scratch, &goal, 1);
  Witness *found = NULL;
  unsigned tried = 0;
  EACH (t, cone) {
    Node node = term_node(g, *t);
    if (!found && (node.op == T_FDIV || node.op == T_FSQRT) &&
        (node.width == 32 || node.width == 64) && tried++ < MAX_OPERATIONS &&
        clock_seconds() < deadline)
      found = try_operation(g, goal, node);
  }
  arena_free(scratch);
  return found;
}
