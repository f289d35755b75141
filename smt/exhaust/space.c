#include "smt/exhaust/space.h"

#include "model/backend/evaluate.h"
#include "model/term/primitives_random.h"

enum { WITNESS_ATTEMPTS = 8 };

static void mark_range(uint64_t *mask, uint32_t low, uint32_t end) {
  if (low < end) {
    uint64_t above = end % 64 ? mask[end / 64] & ~word64_ones(end % 64) : 0;
    limbs_set_from(mask, end, low);
    mask[(end - 1) / 64] |= above;
  }
}

// Marks bit i of an operand if bit i + shift of the result is used.
static void mark_shifted(uint64_t *mask, uint32_t width, Bits used, int64_t shift) {
  for (uint32_t i = 0; i < limb_count(width); i++)
    mask[i] |= limbs_window(used.limbs, used.width, shift + (int64_t)i * 64);
  limbs_trim(mask, width);
}

// Marks the bits of one operand that can change the `used` bits of a node.
static void mark_operand(const Graph *g, Node node, Bits used, unsigned operand, uint64_t *mask) {
  uint32_t width = term_width(g, node.arg[operand]);
  Node other = term_node(g, node.arg[operand ? 0 : 1]);
  uint64_t amount = 0;
  bool is_shift = node.op == T_SHL || node.op == T_LSHR;
  if ((node.op == T_AND || node.op == T_OR) && other.op == T_CONST) {
    for (uint32_t i = 0; i < limb_count(width); i++)
      mask[i] |= used.limbs[i] & (node.op == T_AND ? other.limbs[i] : ~other.limbs[i]);
  } else if (is_shift && !operand && term_as_u64(g, node.arg[1], &amount) && amount < width) {
    mark_shifted(mask, width, used, node.op == T_SHL ? (int64_t)amount : -(int64_t)amount);
  } else if (node.op == T_NOT || node.op == T_AND || node.op == T_OR || node.op == T_XOR ||
             node.op == T_FNEG || node.op == T_FABS || (node.op == T_ITE && operand)) {
    mark_shifted(mask, width, used, 0);
  } else if (node.op == T_EXTRACT) {
    mark_shifted(mask, width, used, -(int64_t)node.aux);
  } else if (node.op == T_CONCAT) {
    mark_shifted(mask, width, used, operand ? 0 : other.width);
  } else if (node.op == T_SEXT) {
    mark_shifted(mask, width, used, 0);
    mark_range(mask, width - 1, limbs_length(used.limbs, used.width) > width ? width : 0);
  } else if (node.op == T_ADD || node.op == T_SUB || node.op == T_MUL ||
             (node.op == T_SHL && !operand)) {
    mark_range(mask, 0, limbs_length(used.limbs, used.width));
  } else {
    mark_range(mask, 0, width);
  }
}

Space space_measure(Arena *arena, const Graph *g, const Term *roots, uint32_t count) {
  Layout layout = layout_new(arena, g, roots, count);
  Terms cone = layout.cone;
  uint64_t **masks = NEW(arena, uint64_t *, cone.count);
  bool *needed = NEW(arena, bool, cone.count);
  for (uint32_t i = 0; i < cone.count; i++)
    masks[i] = NEW(arena, uint64_t, limb_count(term_width(g, cone.items[i])));
  for (uint32_t i = 0; i < count; i++) {
    uint32_t at = layout_position(&layout, roots[i]);
    mark_range(masks[at], 0, term_width(g, roots[i]));
    needed[at] = true;
  }
  for (uint32_t i = cone.count; i--;) {
    Node node = term_node(g, cone.items[i]);
    Bits used = {node.width, masks[i]};
    needed[i] = needed[i] && !bits_is_zero(used);
    for (unsigned k = 0; needed[i] && node.op != T_APPLY && k < core_operands(node.op); k++) {
      uint32_t at = layout_position(&layout, node.arg[k]);
      mark_operand(g, node, used, k, masks[at]);
      needed[at] = true;
    }
  }
  Space space = {0};
  for (uint32_t i = 0; i < cone.count; i++) {
    Node node = term_node(g, cone.items[i]);
    if (needed[i])
      PUSH(arena, space.terms, cone.items[i]);
    if (needed[i] && (node.op == T_LEAF || node.op == T_APPLY)) {
      PUSH(arena, space.inputs, {cone.items[i], 0, {node.width, masks[i]}});
      uint64_t bits = (uint64_t)space.bits + limbs_population(masks[i], node.width);
      space.bits = bits < UINT32_MAX ? (uint32_t)bits : UINT32_MAX;
    }
  }
  return space;
}

static Term zeros(Graph *g, uint32_t width) {
  return term_constant(g, bits_from_u64(g->arena, width, 0));
}

// Spreads the number's bits, from `*next` on, over the used bits of an input.
static Term spread_number(const Space *space, Bits used, uint32_t *next) {
  Graph *g = space->graph;
  Term value = 0;
  for (uint32_t low = 0, length; low < used.width; low += length) {
    bool is_used = bits_test(used, low), in_position = *next < POSITION_BITS;
    uint32_t longest = is_used && in_position ? POSITION_BITS - *next : used.width;
    for (length = 1; length < longest && low + length < used.width; length++)
      if (bits_test(used, low + length) != is_used)
        break;
    Term piece = !is_used ? zeros(g, length)
                 : in_position
                     ? term_intern(g, T_EXTRACT, length, *next, space->position, 0, 0)
                     : term_intern(g, T_EXTRACT, length, *next - POSITION_BITS, space->chunk, 0, 0);
    *next += is_used ? length : 0;
    value = value ? term_intern(g, T_CONCAT, low + length, 0, piece, value, 0) : piece;
  }
  return value;
}

void space_build(Arena *arena, Space *space, const Graph *g, const Term *roots, uint32_t count) {
  Graph *copy = space->graph = graph_new(arena);
  space->position = term_leaf(copy, ROLE_INPUT, "position", 32);
  space->chunk = term_leaf(copy, ROLE_INPUT, "chunk", CHUNK_BITS);
  Term *image = NEW(arena, Term, g->nodes.count);
  uint32_t next = 0;
  EACH (input, space->inputs)
    image[input->original] = input->copy = spread_number(space, input->used, &next);
  EACH (t, space->terms) {
    Node node = term_node(g, *t);
    if (image[*t])
      continue;
    Term arg[3] = {0};
    for (unsigned k = 0; k < core_operands(node.op); k++) // any value will do for an unused one
      arg[k] = image[node.arg[k]] ? image[node.arg[k]] : zeros(copy, term_width(g, node.arg[k]));
    image[*t] = node.op == T_CONST
                    ? term_constant(copy, term_bits(g, *t))
                    : term_intern(copy, node.op, node.width, node.aux, arg[0], arg[1], arg[2]);
  }
  space->roots = NEW(arena, Term, count);
  for (uint32_t i = 0; i < count; i++)
    space->roots[i] = image[roots[i]];
}

// After the first attempt, bits outside the space are random, which moves arguments apart.
static Witness *attempt_witness(Arena *arena, const Space *space, const Graph *g,
                                const Witness *number, uint64_t attempt) {
  Witness *witness = witness_new(arena, 0);
  uint64_t state = attempt;
  for (uint32_t leaf = 0; attempt && leaf < g->leaves.count; leaf++) {
    uint32_t width = term_width(g, g->leaves.items[leaf].term);
    witness_set_leaf(witness, leaf, bits_from_u64(arena, width, random_next(&state)));
  }
  for (int applications = 0; applications < 2; applications++)
    EACH (input, space->inputs) {
      Node node = term_node(g, input->original);
      if ((node.op == T_APPLY) != applications)
        continue;
      Bits value = evaluate(arena, space->graph, input->copy, number);
      Bits old = evaluate(arena, g, input->original, witness);
      uint64_t *merged = NEW(arena, uint64_t, limb_count(node.width));
      for (uint32_t i = 0; i < limb_count(node.width); i++)
        merged[i] = value.limbs[i] | (old.limbs[i] & ~input->used.limbs[i]);
      value.limbs = merged;
      if (applications)
        witness_set_point(witness, node.aux, evaluate(arena, g, node.arg[0], witness), value);
      else
        witness_set_leaf(witness, node.aux, value);
    }
  return witness;
}

Witness *space_witness(const Space *space, const Graph *g, Term goal, uint64_t number) {
  Arena *scratch = arena_new();
  Witness *parts = witness_new(scratch, 0), *confirmed = NULL;
  witness_set_leaf(parts, term_node(space->graph, space->position).aux,
                   bits_from_u64(scratch, 32, number & word64_ones(POSITION_BITS)));
  witness_set_leaf(parts, term_node(space->graph, space->chunk).aux,
                   bits_from_u64(scratch, CHUNK_BITS, number >> POSITION_BITS));
  for (uint64_t attempt = 0; attempt < WITNESS_ATTEMPTS && !confirmed; attempt++) {
    Witness *witness = attempt_witness(scratch, space, g, parts, attempt);
    if (!bits_is_zero(evaluate(scratch, g, goal, witness)))
      confirmed = witness_copy(g->arena, witness);
  }
  arena_free(scratch);
  return confirmed;
}
