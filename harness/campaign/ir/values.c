#include "harness/campaign/ir/values.h"

#include "harness/campaign/generate/literal.h"
#include "harness/run/process.h"

#include <glib.h>

enum { WIDEST = 256, NEAR_MISS_ONE_IN = 16 };

Taste taste_random(Generator *g) {
  static const uint32_t odds[] = {0, 0, 0, 1, 4, 12};
  return (Taste){.odd = PICK_FROM(g, odds), .amount = 1};
}

static bool is_odd_turn(Generator *g, const Taste *taste) { return pick(g, 16) < taste->odd; }

Type ir_integer_random(Generator *g, const Taste *taste) {
  static const uint32_t usual[] = {8, 8, 16, 16, 32, 32, 32, 32, 64, 64, 64};
  static const uint32_t odd[] = {1,  1,  2,  3,  4,  7,  9,  12, 15,  17,  24,  24, 31,
                                 33, 40, 48, 56, 63, 65, 72, 96, 128, 128, 128, 128};
  if (!is_odd_turn(g, taste))
    return (Type){PICK_FROM(g, usual)};
  return (Type){one_in(g, 4) ? 2 + pick(g, 70) : PICK_FROM(g, odd)};
}

Type ir_float_random(Generator *g, const Taste *taste) {
  static const uint32_t usual[] = {16, 32, 32, 32, 64, 64};
  if (!is_odd_turn(g, taste) || one_in(g, 2))
    return (Type){PICK_FROM(g, usual), .floating = true};
  return one_in(g, 3) ? (Type){128, .floating = true} : (Type){16, .floating = true, .brain = true};
}

Type ir_vector_random(Generator *g, const Taste *taste, Type element) {
  static const uint32_t odd[] = {1, 2, 2, 3, 3, 4, 5, 6, 7, 8};
  static const uint32_t sizes[] = {32, 64, 64, 128, 128, 128, 128, 256};
  uint32_t size = PICK_FROM(g, sizes), whole = 1U << g_bit_storage(element.bits - 1);
  element.lanes = element.bits == 1 ? 2U << pick(g, 4) : CLAMP(size / whole, 2, 16);
  if (is_odd_turn(g, taste))
    element.lanes = PICK_FROM(g, odd);
  return element;
}

static Type resized(Generator *g, const Taste *taste, Type type, bool wider) {
  for (int attempt = 0; attempt < 8; attempt++) {
    Type other = type.floating ? ir_float_random(g, taste) : ir_integer_random(g, taste);
    if (!type.floating && !one_in(g, 3) && (wider ? type.bits > 1 : type.bits >= 16))
      other.bits = wider ? 2 * type.bits : type.bits / 2;
    if (!type.floating && !wider && attempt == 7)
      other.bits = 1;
    other.lanes = type.lanes;
    if (wider ? other.bits > type.bits && other.bits <= (type.lanes ? 128 : WIDEST)
              : other.bits < type.bits)
      return other;
  }
  return (Type){0};
}

Type ir_wider(Generator *g, const Taste *taste, Type type) { return resized(g, taste, type, true); }

Type ir_narrower(Generator *g, const Taste *taste, Type type) {
  return resized(g, taste, type, false);
}

Type ir_same_size(Generator *g, Type type) {
  uint32_t size = type_size(type);
  for (int attempt = 0; attempt < 8; attempt++) {
    const uint32_t widths[] = {size, size, size / 2, 1, 8, 16, 32, 64};
    Type other = {PICK_FROM(g, widths)};
    if (!other.bits || other.bits > WIDEST || size % other.bits || size / other.bits > 16)
      continue;
    other.lanes = size == other.bits ? 0 : size / other.bits;
    other.floating = (other.bits == 16 || other.bits == 32 || other.bits == 64) && one_in(g, 3);
    if (!ir_same_type(other, type))
      return other;
  }
  return (Type){0};
}

// 2^power + addend, or its negative.
static Bits near_power(Arena *arena, uint32_t width, uint32_t power, int addend, bool negate) {
  mpz_t value;
  mpz_init_set_si(value, 1);
  mpz_mul_2exp(value, value, power);
  mpz_sub_ui(value, value, -addend);
  if (negate)
    mpz_neg(value, value);
  Bits bits = bits_from_mpz(arena, width, value);
  mpz_clear(value);
  return bits;
}

static Bits number(Arena *arena, uint32_t width, int64_t value) {
  mpz_t wide;
  mpz_init_set_si(wide, value);
  Bits bits = bits_from_mpz(arena, width, wide);
  mpz_clear(wide);
  return bits;
}

static uint32_t new_amount(Generator *g, Taste *taste, uint32_t width) {
  const uint32_t amounts[] = {1,         1 + pick(g, 4), 8 * (1 + pick(g, 4)), width / 2,
                              width - 1, pick(g, width), pick(g, width),       taste->amount};
  return taste->amount = PICK_FROM(g, amounts) % width;
}

static Bits any_integer(Generator *g, Taste *taste, uint32_t width) {
  Bits bits = taste->constants.count && one_in(g, 3)
                  ? constant_related(g, width, PICK_ITEM(g, taste->constants))
                  : constant_random(g, width, false);
  PUSH(g->arena, taste->constants, bits);
  return bits;
}

static Bits whole_bytes(Generator *g, uint32_t width) {
  uint64_t *limbs = NEW(g->arena, uint64_t, limb_count(width)), pattern = 0;
  for (int byte = 0; byte < 8; byte++)
    pattern |= (uint64_t)(one_in(g, 3) ? 0xff : 0) << 8 * byte;
  pattern = one_in(g, 2) ? pattern : UINT64_C(0x00ff00ff00ff00ff) << 8 * pick(g, 2);
  for (uint32_t i = 0; i < limb_count(width); i++)
    limbs[i] = pattern;
  return bits_from_limbs(g->arena, width, limbs);
}

static int64_t small_number(Generator *g, Taste *taste, char kind, uint32_t width, Type main) {
  static const int offsets[] = {1,  2,   3,   4,   5,    8,    9,    16,   -1,  -2,
                                -8, 255, 256, 257, -256, 2047, 2048, 4095, 4096};
  switch (kind) {
  case 'o': return 1;
  case 'a': return -1;
  case '8': return 8;
  case 't': return width - 1;
  case 'h': return width / 2;
  case 'W': return width;
  case 's': return new_amount(g, taste, width);
  case 'r': return taste->amount % width;
  case 'w': return (width - taste->amount % width) % width;
  case 'e': return pick(g, main.bits);
  case 'l': return main.lanes;
  case 'n': return -(int64_t)main.lanes;
  case 'f': return main.lanes - 1;
  case 'g': return main.bits / 8;
  case 'd': return PICK_FROM(g, offsets);
  case 'q': return 1 + pick(g, one_in(g, 2) ? 9 : 40);
  case 'v': return pick(g, 1024);
  default: return 0;
  }
}

static Bits integer_of_kind(Generator *g, Taste *taste, char kind, uint32_t width, Type main) {
  Arena *arena = g->arena;
  Bits bits;
  switch (kind) {
  case 'c': return any_integer(g, taste, width);
  case 'B': bits = whole_bytes(g, width); break;
  case 'm': bits = near_power(arena, width, new_amount(g, taste, width) ?: 1, -1, false); break;
  case 'p': bits = near_power(arena, width, new_amount(g, taste, width), 0, one_in(g, 6)); break;
  case 'x': bits = near_power(arena, width, main.bits - 1, -1, false); break;
  case 'y': bits = near_power(arena, width, main.bits - 1, 0, true); break;
  case 'u': bits = near_power(arena, width, main.bits, -1, false); break;
  default: bits = number(arena, width, small_number(g, taste, kind, width, main)); break;
  }
  PUSH(arena, taste->constants, bits);
  return strchr("Bmpxyu", kind) && one_in(g, NEAR_MISS_ONE_IN) ? constant_related(g, width, bits)
                                                               : bits;
}

// A bfloat is the upper half of a float.
static const char *float_of_kind(Generator *g, char kind, Type type) {
  if (type.bits == 80)
    return "0xK3FFF8000000000000000";
  uint32_t width = type.brain ? 32 : type.bits;
  Bits bits = constant_random(g, width, true);
  if (kind != 'c') {
    uint32_t places = float_fraction_width(width);
    uint64_t exponent = word64_ones(width - 2 - places) + (kind == 'p' ? pick(g, 15) : 0);
    uint64_t top = kind == 'z' ? 0 : exponent << places % 64;
    bits = bits_from_limbs(g->arena, width, (uint64_t[]){width == 128 ? 0 : top, top});
  }
  if (type.brain)
    return arena_printf(g->arena, "0xR%04X", (unsigned)(bits.limbs[0] >> 16));
  return strchr(constant_text(g->arena, bits, true), ' ') + 1;
}

static const char *element_of_kind(Generator *g, Taste *taste, char kind, Type type, Type main) {
  if (type.pointer)
    return "null";
  if (type.floating)
    return float_of_kind(g, kind, type);
  Bits bits = integer_of_kind(g, taste, kind, type.bits, main);
  return strchr(constant_text(g->arena, bits, false), ' ') + 1;
}

static const char *vector_of(Arena *arena, Type type, Strings elements) {
  type.lanes = 0;
  EACH (element, elements)
    *element = arena_printf(arena, "%s %s", ir_type_name(arena, type), *element);
  return arena_printf(arena, "<%s>", words_join(arena, elements, ", "));
}

const char *ir_constant(Generator *g, Taste *taste, char kind, const Statement *s, Type type,
                        Type main) {
  Arena *arena = g->arena;
  uint32_t source_lanes = s->operands.count ? type_elements(s->operands.items->type) : 1;
  if (kind == 'i')
    return arena_printf(arena, "%u", pick(g, source_lanes));
  if (kind == 'k') {
    const char *mask = strchr(mask_random(g, source_lanes, type.lanes), '(');
    return vector_of(arena, type, ir_split(arena, mask + 1, strchr(mask, ')')));
  }
  if (!type.lanes)
    return element_of_kind(g, taste, kind, type, main);
  if (kind == 'z')
    return "zeroinitializer";
  bool varies = strchr("csp", kind) && one_in(g, 3), has_holes = varies && one_in(g, 6);
  Strings elements = {0};
  const char *element = NULL;
  for (uint32_t lane = 0; lane < type.lanes; lane++) {
    if (!element || (varies && !one_in(g, 3)))
      element = element_of_kind(g, taste, kind, type, main);
    PUSH(arena, elements, has_holes && one_in(g, 4) ? "poison" : element);
  }
  return vector_of(arena, type, elements);
}

void taste_learn(Generator *g, Taste *taste, const Statement *s) {
  EACH (operand, s->operands) {
    const char *last = strrchr(operand->text, ' ');
    const char *text =
        last ? arena_strndup(g->arena, last + 1, strcspn(last + 1, ">")) : operand->text;
    Bits bits;
    if (!operand->type.floating && !operand->is_fixed &&
        bits_parse(g->arena, operand->type.bits, text, &bits))
      PUSH(g->arena, taste->constants, bits);
  }
}
