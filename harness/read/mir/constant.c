// Constants in LLVM IR's spelling, as MIR holds them in operands, constant pools and ranges.
#include "harness/read/input_limits.h"
#include "harness/read/mir/parser.h"

#include <math.h>

typedef struct {
  const char *name;
  uint32_t width, fraction;
  char letter; // after the 0x of the format's own hexadecimal form; 0 if it has none
} FloatSpelling;

static const FloatSpelling float_spellings[] = {
    {"half", 16, 10, 'H'},       {"bfloat", 16, 7, 'R'},   {"float", 32, 23, 0},
    {"double", 64, 52, 0},       {"fp128", 128, 112, 'L'}, {"x86_fp80", 80, 64, 'K'},
    {"ppc_fp128", 128, 104, 'M'}};

static const FloatSpelling *float_spelling(const char *text) {
  for (size_t i = 0; i < COUNT_OF(float_spellings); i++) {
    const char *name = float_spellings[i].name;
    if (starts_with(text, name) && !mir_word_length(text + strlen(name)))
      return &float_spellings[i];
  }
  return NULL;
}

static bool is_integer_type(const char *text) {
  return *text == 'i' && g_ascii_isdigit(text[1]) &&
         mir_word_length(text) == 1 + strspn(text + 1, "0123456789");
}

bool mir_at_constant(const MirParser *parser) {
  return is_integer_type(parser->at) || float_spelling(parser->at);
}

// The width of the scalar type that is next; 0 after a fault.
static uint32_t scalar_width(MirParser *parser) {
  const FloatSpelling *spelling = float_spelling(parser->at);
  if (spelling) {
    mir_accept(parser, spelling->name);
    return spelling->width;
  }
  mir_expect(parser, "i");
  uint64_t width = mir_size(parser);
  const char *excess = type_limit_message(parser->scratch, width, 0);
  if (excess)
    mir_refuse(parser, excess);
  else if (!width)
    mir_fail(parser, "an integer needs at least one bit");
  return mir_failed(parser) ? 0 : width;
}

// As in llc, a number too large for its type is truncated.
static Bits integer_value(MirParser *parser, uint32_t width) {
  bool truth = mir_accept_word(parser, "true");
  if (truth || mir_accept_word(parser, "false"))
    return bits_from_u64(parser->arena, width, truth);
  int base = mir_accept(parser, "u0x") ? 16 : 10;
  size_t length = mir_word_length(parser->at);
  const char *digits = arena_strndup(parser->scratch, parser->at, length);
  Bits bits = {0};
  mpz_t value;
  mpz_init(value);
  if (length > LIMIT_ELEMENT_BITS || mpz_set_str(value, digits, base)) {
    mir_fail(parser, "expected an integer");
  } else {
    bits = bits_from_mpz(parser->arena, width, value);
    mir_accept(parser, digits);
  }
  mpz_clear(value);
  return bits;
}

// Encodes the double with these bits in a narrower format. Fails unless that loses nothing.
static bool narrow_double(uint64_t wide, const FloatSpelling *format, uint64_t *out) {
  uint32_t dropped = 52 - format->fraction;
  int all_ones = (1 << (format->width - 1 - format->fraction)) - 1, bias = all_ones / 2;
  double value;
  memcpy(&value, &wide, sizeof value);
  uint64_t sign = wide >> 63 << (format->width - 1), fraction = wide & ((1ULL << 52) - 1);
  int exponent = isfinite(value) ? (int)(wide >> 52 & 0x7FF) - 1023 + bias : all_ones;
  if (exponent <= 0) {
    double units = ldexp(fabs(value), bias - 1 + (int)format->fraction);
    *out = sign | (uint64_t)units;
    return units == floor(units);
  }
  *out = sign | (uint64_t)exponent << format->fraction | fraction >> dropped;
  return (exponent < all_ones || !isfinite(value)) && !(fraction & ((1ULL << dropped) - 1));
}

static bool float_bits(Arena *arena, const FloatSpelling *format, const char *text, Bits *out) {
  if (format->letter && starts_with(text, "0x") && text[2] == format->letter) {
    if (!bits_parse(arena, format->width, arena_printf(arena, "0x%s", text + 3), out))
      return false;
    // The 128-bit forms spell the low half first.
    if (format->width == 128)
      *out = bits_from_limbs(arena, 128, (uint64_t[]){out->limbs[1], out->limbs[0]});
    return format->width != 128 || strlen(text) == 3 + 32;
  }
  // Every other form, in hexadecimal too, spells the double of equal value.
  uint64_t bits;
  if (starts_with(text, "0x")) {
    if (!bits_parse(arena, 64, text, out))
      return false;
    bits = out->limbs[0];
  } else {
    char *end;
    double value = g_ascii_strtod(text, &end);
    if (*end || !strchr(text, '.'))
      return false;
    memcpy(&bits, &value, sizeof bits);
  }
  if (format->width > 64 || (format->width < 64 && !narrow_double(bits, format, &bits)))
    return false;
  *out = bits_from_u64(arena, format->width, bits);
  return true;
}

Bits mir_constant(MirParser *parser) {
  const FloatSpelling *format = float_spelling(parser->at);
  uint32_t width = scalar_width(parser);
  mir_spend(parser, width / 64);
  if (mir_failed(parser))
    return (Bits){0};
  if (!format)
    return integer_value(parser, width);
  const char *text = arena_strndup(parser->scratch, parser->at, strcspn(parser->at, ",)>]} \t\r"));
  Bits bits = {0};
  if (float_bits(parser->arena, format, text, &bits))
    mir_accept(parser, text);
  else
    mir_fail(parser, "expected a constant that is exact as a %s", format->name);
  return bits;
}

static void place_element(mpz_t whole, uint64_t index, Bits element) {
  for (uint32_t bit = 0; bit < element.width; bit++)
    if (bits_test(element, bit))
      mpz_setbit(whole, index * element.width + bit);
}

// The printer fills an undefined element with zeros.
static Bits pool_element(MirParser *parser) {
  const char *start = parser->at;
  uint32_t width = scalar_width(parser);
  if (!mir_failed(parser) &&
      (mir_accept_word(parser, "undef") || mir_accept_word(parser, "poison")))
    return bits_from_u64(parser->scratch, width, 0);
  parser->at = mir_failed(parser) ? parser->at : start;
  return mir_constant(parser);
}

static void aggregate_elements(MirParser *parser, uint64_t count, uint32_t width, mpz_t whole) {
  if (mir_accept_word(parser, "zeroinitializer"))
    return;
  if (starts_with(parser->at, "c\"")) {
    parser->at++;
    size_t length = 0;
    const char *bytes = read_quoted(parser->scratch, &parser->at, &length);
    if (bytes && length == count && width == 8)
      mpz_import(whole, length, -1, 1, 0, 0, bytes);
    else
      mir_fail(parser, "expected a string of the array's length");
    return;
  }
  bool splat = mir_accept_word(parser, "splat");
  if (!mir_accept(parser, "<") && !mir_accept(parser, "["))
    mir_expect(parser, "(");
  Bits element = {0};
  for (uint64_t i = 0; i < count && !mir_failed(parser); i++) {
    if (i && !splat)
      mir_expect(parser, ",");
    if (!i || !splat)
      element = pool_element(parser);
    if (element.width != width)
      mir_fail(parser, "expected an element of the same type");
    place_element(whole, i, element);
  }
}

static Bits aggregate_value(MirParser *parser) {
  bool array = mir_accept(parser, "[");
  if (!array)
    mir_expect(parser, "<");
  uint64_t count = mir_unsigned(parser);
  mir_expect(parser, "x");
  uint32_t width = scalar_width(parser);
  mir_expect(parser, array ? "]" : ">");
  bool padded = array && (width < 8 || (width & (width - 1)));
  if (mir_failed(parser) || !count || padded || type_limit_message(parser->scratch, width, count))
    return (Bits){0};
  mir_spend(parser, count * width / 64);
  mpz_t whole;
  mpz_init(whole);
  aggregate_elements(parser, count, width, whole);
  Bits bits = bits_from_mpz(parser->arena, count * width, whole);
  mpz_clear(whole);
  return bits;
}

// A parser for text from outside the body, whose faults go to `stand_in` and not to the function.
static MirParser parser_for(const MirParser *parser, const char *text, Function *stand_in) {
  MirParser inner = *parser;
  inner.function = stand_in;
  inner.text = NULL;
  inner.at = skip_blanks(text);
  return inner;
}

Bits mir_pool_value(MirParser *parser, const char *text) {
  Function stand_in = {0};
  MirParser inner = parser_for(parser, text, &stand_in);
  Bits bits = mir_at_constant(&inner) ? mir_constant(&inner) : aggregate_value(&inner);
  mir_spend(parser, inner.function_items - parser->function_items);
  return mir_failed(&inner) ? (Bits){0} : bits;
}

void mir_range(MirParser *parser, const char *text, MemoryOperand *memory) {
  Function stand_in = {0};
  MirParser inner = parser_for(parser, text, &stand_in);
  mir_expect(&inner, "!{");
  do {
    mir_spend(&inner, 1);
    PUSH(parser->arena, memory->range, mir_constant(&inner));
  } while (mir_accept(&inner, ","));
  mir_expect(&inner, "}");
  mir_spend(parser, inner.function_items - parser->function_items);
  if (mir_failed(&inner) || memory->range.count % 2) {
    memory->range.count = 0;
    parser->function->unsupported = "!range metadata that the file does not spell out";
  }
}
