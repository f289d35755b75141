// A backward pass over the terms notes how each leaf is used. Each row then takes one mood, because
// a precondition often needs many leaves to be tame at once, and draws each leaf to suit its uses.
#include "model/backend/sampler.h"

#include "model/term/primitives_random.h"

enum {
  AS_FLOAT = 1,
  AS_AMOUNT = 2,
  AS_ADDRESS = 4,
  AS_HIGH_HALF = 8,
  AS_HALVES = 16,
  AS_SINGLES = 32
};
enum { MAX_CONSTANTS = 256, HISTORY = 8, MAX_ALIGNMENT_BITS = 12 };

typedef enum { MIXED, UNIFORM, RELATED, FLOATS, SMALL, SPARSE } Mood;

// A leaf, or two leaves of 32 bits that are drawn as one value.
typedef struct {
  const LeafSlot *slot, *high;
  uint8_t uses;
} Field;
typedef LIST(Field) Fields;

typedef struct {
  uint64_t value;
  uint32_t width;
} Word;

struct Sampler {
  uint64_t state;
  Fields separate, paired;
  uint32_t paired_odds; // of 8
  LIST(Word) constants;
  Mood mood;
  bool aligned;
  uint64_t history[HISTORY]; // the row's latest values
  uint32_t drawn;
};

// Whether the node tests that a few low bits are zero, as an alignment precondition does.
static bool tests_alignment(const Graph *g, Node node, unsigned operand) {
  Node tested = term_node(g, node.arg[operand]);
  return node.op == T_EQ && term_is_zero(g, node.arg[1 - operand]) && tested.op == T_EXTRACT &&
         tested.aux == 0 && tested.width <= MAX_ALIGNMENT_BITS;
}

static uint8_t operand_uses(const Graph *g, Node node, unsigned operand, uint8_t uses) {
  uint32_t width = term_width(g, node.arg[operand]);
  uint8_t as_float = AS_FLOAT | (width == 16 ? AS_HALVES : width == 32 ? AS_SINGLES : 0);
  switch (node.op) {
  case T_APPLY: return AS_ADDRESS;
  case T_SHL:
  case T_LSHR:
  case T_ASHR: return operand ? AS_AMOUNT : uses;
  case T_EQ: return tests_alignment(g, node, operand) ? AS_ADDRESS : 0;
  case T_ITE: return operand ? uses : 0;
  case T_FNUDGE:
  case T_FLDEXP: return operand ? AS_AMOUNT : as_float;
  case T_FROM_UINT:
  case T_FROM_SINT: return 0;
  default: return node.op >= T_FNEG ? as_float : uses;
  }
}

// By position in the cone.
static uint8_t *find_uses(Arena *arena, const Graph *g, const Layout *layout) {
  uint8_t *uses = NEW(arena, uint8_t, layout->cone.count);
  for (uint32_t i = layout->cone.count; i--;) {
    Node node = term_node(g, layout->cone.items[i]);
    for (unsigned k = 0; k < core_operands(node.op); k++) {
      uint8_t passed = operand_uses(g, node, k, uses[i]);
      if (passed)
        uses[layout_position(layout, node.arg[k])] |= passed;
    }
  }
  return uses;
}

static Field *field_of(Fields fields, Term leaf) {
  EACH (field, fields)
    if (field->slot->term == leaf)
      return field;
  return NULL;
}

static bool pair_up(Field *low, Field *high) {
  bool free = low && high && low != high && low->slot->width == 32 && high->slot->width == 32 &&
              !low->high && !high->high && !((low->uses | high->uses) & AS_HIGH_HALF);
  if (free) {
    low->high = high->slot;
    high->uses |= AS_HIGH_HALF;
  }
  return free;
}

// Pairs the leaves that the terms join, and then neighbours, as in a pair of registers.
static void find_pairs(Arena *arena, Sampler *sampler, const Graph *g, const Layout *layout) {
  Fields fields = {0};
  EACH (field, sampler->separate)
    PUSH(arena, fields, *field);
  sampler->paired_odds = 2;
  EACH (t, layout->cone) {
    Node node = term_node(g, *t);
    if (node.op == T_CONCAT && node.width == 64 && term_op(g, node.arg[0]) == T_LEAF &&
        term_op(g, node.arg[1]) == T_LEAF &&
        pair_up(field_of(fields, node.arg[1]), field_of(fields, node.arg[0])))
      sampler->paired_odds = 6;
  }
  Field *previous = NULL;
  EACH (field, fields)
    if (field->slot->width == 32) {
      pair_up(previous, field);
      previous = field;
    }
  EACH (field, fields)
    if (!(field->uses & AS_HIGH_HALF))
      PUSH(arena, sampler->paired, *field);
}

static void find_constants(Arena *arena, Sampler *sampler, const Graph *g, const Layout *layout) {
  EACH (t, layout->cone) {
    Node node = term_node(g, *t);
    if (node.op != T_CONST || node.width < 4)
      continue;
    for (uint32_t i = 0; i < limb_count(node.width); i++)
      if (node.limbs[i] && sampler->constants.count < MAX_CONSTANTS)
        PUSH(arena, sampler->constants, {node.limbs[i], node.width < 64 ? node.width : 64});
  }
}

Sampler *sampler_new(Arena *arena, const Graph *g, const Layout *layout, uint64_t seed) {
  Sampler *sampler = NEW(arena, Sampler, 1);
  sampler->state = random_next(&seed);
  const uint8_t *uses = find_uses(arena, g, layout);
  EACH (slot, layout->slots)
    PUSH(arena, sampler->separate, {slot, NULL, uses[layout_position(layout, slot->term)]});
  find_pairs(arena, sampler, g, layout);
  find_constants(arena, sampler, g, layout);
  return sampler;
}

static bool one_in(Sampler *sampler, uint32_t count) {
  return !random_below(&sampler->state, count);
}

// A narrower constant may be compared with any aligned part of the leaf, or with its top.
static uint64_t near_constant(Sampler *sampler, uint32_t width) {
  uint64_t *state = &sampler->state;
  Word constant = sampler->constants.items[random_below(state, sampler->constants.count)];
  uint64_t value = (one_in(sampler, 8) ? -constant.value : constant.value) + random_nudge(state);
  if (constant.width > width)
    return one_in(sampler, 2) ? value : value >> (constant.width - width);
  if (constant.width == width || one_in(sampler, 3))
    return value;
  uint32_t low = one_in(sampler, 2) ? width - constant.width - one_in(sampler, 4)
                                    : random_below(state, width / constant.width) * constant.width;
  uint64_t mask = word64_ones(constant.width) << low;
  return (value << low & mask) | (boundary_integer(state, width) & ~mask);
}

// Equal and opposite operands, sums and products that just overflow, and exact quotients.
static uint64_t near_earlier(Sampler *sampler, uint32_t width) {
  uint64_t *state = &sampler->state;
  uint32_t known = sampler->drawn < HISTORY ? sampler->drawn : HISTORY;
  uint64_t other = sampler->history[random_below(state, known)];
  uint64_t top = UINT64_C(1) << (width - 1), nudge = random_nudge(state);
  switch (random_below(state, 9)) {
  case 0: return other;
  case 1: return other + nudge;
  case 2: return -other + nudge;
  case 3: return (other ^ top) + nudge;
  case 4: return top - other + nudge;
  case 5: return other ^ UINT64_C(1) << random_below(state, width);
  case 6: return other * (boundary_integer(state, width) >> random_below(state, width)) + nudge;
  case 7: return other / (boundary_integer(state, width) | 1) + nudge;
  default: return (word64_ones(width) >> one_in(sampler, 2)) / (other ? other : 1) + nudge;
  }
}

// Floats of the width that the terms take from this leaf, or else any boundary value.
static uint64_t draw_floats(Sampler *sampler, uint32_t width, uint8_t uses) {
  uint32_t element = uses & AS_HALVES ? 16 : uses & AS_SINGLES ? 32 : 0;
  if (!element || width % element || one_in(sampler, 3))
    return boundary_value(&sampler->state, width, 7);
  uint64_t value = 0;
  for (uint32_t low = 0; low < width; low += element)
    value |= boundary_float(&sampler->state, element) << low;
  return value;
}

static uint64_t draw_mixed(Sampler *sampler, uint32_t width, uint8_t uses) {
  uint32_t kind = random_below(&sampler->state, 16);
  if (kind < 3 && sampler->constants.count)
    return near_constant(sampler, width);
  if (kind >= 3 && kind < 6 && sampler->drawn)
    return near_earlier(sampler, width);
  if (kind >= (uses & AS_AMOUNT ? 9 : 15))
    return boundary_amount(&sampler->state, width);
  return uses & AS_FLOAT ? draw_floats(sampler, width, uses)
                         : boundary_value(&sampler->state, width, 1);
}

static uint64_t draw_in_mood(Sampler *sampler, uint32_t width, uint8_t uses) {
  uint64_t *state = &sampler->state;
  switch (sampler->mood) {
  case UNIFORM:
    return uses & AS_AMOUNT && one_in(sampler, 2) ? boundary_amount(state, width)
                                                  : random_next(state);
  case RELATED: return sampler->drawn ? near_earlier(sampler, width) : random_next(state);
  case FLOATS: return draw_floats(sampler, width, uses);
  case SMALL: return one_in(sampler, 2) ? random_below(state, 4) : boundary_amount(state, width);
  case SPARSE: return one_in(sampler, 3) ? draw_mixed(sampler, width, uses) : 0;
  default: return draw_mixed(sampler, width, uses);
  }
}

static uint64_t draw_word(Sampler *sampler, uint32_t width, uint8_t uses) {
  if (width == 1) // mostly a poison flag, which hides everything else while it is set
    return one_in(sampler, sampler->mood == UNIFORM || sampler->mood == SMALL ? 2 : 8);
  uint64_t value = draw_in_mood(sampler, width, uses) & word64_ones(width);
  if (uses & AS_ADDRESS && sampler->aligned && width > MAX_ALIGNMENT_BITS) {
    value &= ~word64_ones(2 + random_below(&sampler->state, MAX_ALIGNMENT_BITS - 1));
    value &= one_in(sampler, 4) ? ~UINT64_C(0) : word64_ones(width - 1) & ~UINT64_C(0xff);
  }
  sampler->history[sampler->drawn++ % HISTORY] = value;
  return value;
}

static void draw_limbs(Sampler *sampler, uint64_t *out, uint32_t width, uint8_t uses) {
  uint64_t *state = &sampler->state;
  uint32_t count = limb_count(width);
  for (uint32_t i = 0; i < count; i++)
    out[i] = draw_word(sampler, width - i * 64 < 64 ? width - i * 64 : 64, uses);
  if (sampler->mood == UNIFORM)
    return;
  if (width == 128 && uses & AS_FLOAT && one_in(sampler, 2)) {
    out[0] = one_in(sampler, 2) ? random_nudge(state) : out[0];
    out[1] = boundary_float(state, 128);
  } else if (uses & AS_AMOUNT && one_in(sampler, 2)) {
    limbs_from_word(out, width, random_below(state, width + 2));
  } else if (one_in(sampler, 3)) { // a short number or a power of two, of either sign
    uint32_t bit = random_below(state, width);
    if (one_in(sampler, 2))
      limbs_fill(out, width, 0);
    memset(out + bit / 64 + 1, 0, (count - bit / 64 - 1) * sizeof *out);
    out[bit / 64] = (out[bit / 64] & word64_ones(bit % 64 + 1)) | UINT64_C(1) << bit % 64;
    limbs_negate_if(out, out, width, one_in(sampler, 2));
    for (uint32_t i = 0, invert = one_in(sampler, 2); invert && i < count; i++)
      out[i] = ~out[i];
    limbs_trim(out, width);
  }
}

void sampler_next(Sampler *sampler, uint64_t *row) {
  static const Mood moods[] = {MIXED,   MIXED,   MIXED,   MIXED,   MIXED,  MIXED,  MIXED, MIXED,
                               RELATED, RELATED, UNIFORM, UNIFORM, FLOATS, FLOATS, SMALL, SPARSE};
  uint64_t dice = random_next(&sampler->state);
  sampler->mood = moods[dice % COUNT_OF(moods)];
  sampler->aligned = (dice >> 8) % 4 != 0;
  sampler->drawn = 0;
  row[SEED_LIMB] = dice >> 32;
  const Fields *fields =
      (dice >> 16) % 8 < sampler->paired_odds ? &sampler->paired : &sampler->separate;
  // Relations run from earlier leaves to later ones, so each order finds different ones.
  bool backward = dice >> 24 & 1;
  for (uint32_t i = 0; i < fields->count; i++) {
    const Field *field = &fields->items[backward ? fields->count - 1 - i : i];
    const LeafSlot *slot = field->slot;
    if (field->high) {
      uint64_t value = draw_word(sampler, 64, field->uses);
      row[slot->limb] = (uint32_t)value;
      row[field->high->limb] = value >> 32;
    } else if (slot->width <= 64) {
      row[slot->limb] = draw_word(sampler, slot->width, field->uses);
    } else {
      draw_limbs(sampler, row + slot->limb, slot->width, field->uses);
    }
  }
}
