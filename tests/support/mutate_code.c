#include "tests/support/mutate_code.h"

#include "model/term/primitives.h"
#include "model/term/primitives_random.h"

#include <glib.h>
#include <stdlib.h>

const char *const code_mutation_names[] = {
    "a dropped callee-save", "a wrong extension", "clobbered flags", "a dropped line",
    "swapped lines",         "another register",  "another number",  "another mnemonic"};

#define INSTRUCTION "^\\t[a-z].*\\n"

// Patterns and what replaces them.
static const struct {
  const char *triple;
  CodeMutation kind;
  const char *pattern, *replacement;
} edits[] = {
    {"riscv", CODE_DROPPED_SAVE, "^\\t[sl][dw]\\ts0, \\d+\\(sp\\).*\\n", ""},
    {"riscv", CODE_DROPPED_SAVE, "^\\t[sl][dw]\\ts1, \\d+\\(sp\\).*\\n", ""},
    {"aarch64", CODE_DROPPED_SAVE, "^\\t(stp|ldp)\\tx2\\d, x\\d+, \\[sp, #\\d+\\] .*\\n", ""},
    {"x86", CODE_DROPPED_SAVE, "(?s)\\tpushq\\t%rbx(.*)\\tpopq\\t%rbx",
     "\tpushq\t%rax\\1\tpopq\t%r11"},
    {"riscv", CODE_WRONG_EXTENSION, "\\tsrai\\t", "\tsrli\t"},
    {"riscv", CODE_WRONG_EXTENSION, "\\tlb\\t", "\tlbu\t"},
    {"riscv", CODE_WRONG_EXTENSION, "\\tlhu\\t", "\tlh\t"},
    {"riscv", CODE_WRONG_EXTENSION, "\\taddw\\t", "\tadd\t"},
    {"aarch64", CODE_WRONG_EXTENSION, "\\tsxtb\\t", "\tuxtb\t"},
    {"aarch64", CODE_WRONG_EXTENSION, "\\tldrsb\\t", "\tldrb\t"},
    {"x86", CODE_WRONG_EXTENSION, "\\tmovsbl\\t", "\tmovzbl\t"},
    {"x86", CODE_WRONG_EXTENSION, "\\tmovzwl\\t", "\tmovswl\t"},
    {"aarch64", CODE_CLOBBERED_FLAGS, "^\\t(cs|b\\.|adc|sbc)", "\tcmp\tx9, #0\n\\0"},
    {"x86", CODE_CLOBBERED_FLAGS, "^\\t(cmov|set|j[^m]|adc|sbb)", "\txorl\t%r11d, %r11d\n\\0"},
    {"thumb", CODE_DROPPED_SAVE, "^\\tv(push|pop)\\t.*\\n", ""},
    {"thumb", CODE_WRONG_EXTENSION, "\\tsxtb\\t", "\tuxtb\t"},
    {"thumb", CODE_CLOBBERED_FLAGS, "^\\t(cs|it|adc|sbc)", "\tcmp\tr3, #0\n\\0"},
    {"thumb", CODE_CLOBBERED_FLAGS, "^\\t(vpsel|vpst)", "\tvctp.8\tr3\n\\0"},
    {"", CODE_DROPPED_LINE, INSTRUCTION, ""},
    {"", CODE_SWAPPED_LINES, "(" INSTRUCTION ")(" INSTRUCTION ")", "\\2\\1"},
};

typedef struct {
  int start, end;
  const char *text, *replacement;
} Place;
typedef LIST(Place) Places;

static Places places_of(Arena *arena, const char *text, const char *pattern,
                        const char *replacement) {
  g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
  g_autoptr(GMatchInfo) match = NULL;
  Places places = {0};
  for (g_regex_match(regex, text, 0, &match); g_match_info_matches(match);
       g_match_info_next(match, NULL)) {
    Place place = {0};
    g_match_info_fetch_pos(match, 0, &place.start, &place.end);
    g_autofree char *expanded = g_match_info_expand_references(match, replacement, NULL);
    place.text = arena_strndup(arena, text + place.start, (size_t)(place.end - place.start));
    place.replacement = arena_strdup(arena, expanded);
    PUSH(arena, places, place);
  }
  return places;
}

static const char *replaced(Arena *arena, const char *text, Place place, const char *other) {
  return arena_printf(arena, "%.*s%s%s", place.start, text, other, text + place.end);
}

static const char *replaced_everywhere(Arena *arena, const char *text, Places places) {
  for (uint32_t i = places.count; i--;)
    text = replaced(arena, text, places.items[i], places.items[i].replacement);
  return text;
}

static Place any_of(Places places, uint64_t *random) {
  return places.items[random_below(random, places.count)];
}

static const char *by_table(Arena *arena, const char *triple, const char *text, CodeMutation kind,
                            uint64_t *random) {
  Strings options = {0};
  for (size_t i = 0; i < COUNT_OF(edits); i++) {
    if (edits[i].kind != kind || !g_str_has_prefix(triple, edits[i].triple))
      continue;
    Places places = places_of(arena, text, edits[i].pattern, edits[i].replacement);
    Place place = places.count ? any_of(places, random) : (Place){0};
    if (places.count)
      PUSH(arena, options,
           kind == CODE_DROPPED_SAVE ? replaced_everywhere(arena, text, places)
                                     : replaced(arena, text, place, place.replacement));
  }
  return options.count ? options.items[random_below(random, options.count)] : NULL;
}

// Only in instructions, and not in their comments.
static Places operands_like(Arena *arena, const char *text, const char *pattern) {
  Places all = places_of(arena, text, pattern, ""), kept = {0};
  EACH (place, all) {
    const char *line = g_strrstr_len(text, place->start, "\n");
    g_autofree char *ahead =
        line ? g_strndup(line + 1, (size_t)(text + place->start - line - 1)) : NULL;
    if (ahead && *ahead == '\t' && g_ascii_islower(ahead[1]) && strchr(ahead + 1, '\t') &&
        !strstr(ahead, "  "))
      PUSH(arena, kept, *place);
  }
  return kept;
}

static const char *other_register(Arena *arena, const char *text, uint64_t *random) {
  Places places =
      operands_like(arena, text, "%(?!hi|lo|rip)\\w+|\\b(f?[ast]\\d+|[wxsdqr]\\d+|[wx]zr|zero)\\b");
  if (!places.count)
    return NULL;
  Place place = any_of(places, random), other = any_of(places, random);
  for (int tries = 0;
       tries < 8 && (other.text[0] != place.text[0] || strlen(other.text) != strlen(place.text));
       tries++)
    other = any_of(places, random);
  return replaced(arena, text, place, other.text);
}

static const char *other_number(Arena *arena, const char *text, uint64_t *random) {
  Places places = operands_like(arena, text, "(?<![\\w.])-?(0x[0-9a-f]+|\\d+)\\b");
  if (!places.count)
    return NULL;
  Place place = any_of(places, random);
  long long n = strtoll(place.text, NULL, 0) % (1LL << 48);
  const long long others[] = {n + 1, n - 1, 2 * n, n / 2, -n, n + 8, n - 4, 0};
  return replaced(arena, text, place,
                  arena_printf(arena, "%lld", others[random_below(random, COUNT_OF(others))]));
}

static uint32_t commas_from(const char *text) {
  uint32_t count = 0;
  for (; *text && *text != '\n'; text++)
    count += *text == ',';
  return count;
}

// One with as many operands, and on x86-64 the same last letter, is more likely to assemble.
static const char *other_mnemonic(Arena *arena, const char *file, const char *text,
                                  uint64_t *random) {
  static const char pattern[] = "(?<=^\\t)[a-z][\\w.]*(?=\\t[^:\\n]*$)";
  Places places = places_of(arena, text, pattern, ""), all = places_of(arena, file, pattern, "");
  Place place = places.count ? any_of(places, random) : (Place){0};
  for (int tries = 0; places.count && tries < 50; tries++) {
    Place other = any_of(all, random);
    bool has_suffix = strstr(text, "%r") && place.text[0] != 'j';
    if (commas_from(file + other.end) == commas_from(text + place.end) &&
        (!has_suffix || file[other.end - 1] == text[place.end - 1]))
      return replaced(arena, text, place, other.text);
  }
  return NULL;
}

const char *mutate_code(Arena *arena, const char *triple, const char *file, const char *function,
                        CodeMutation kind, uint64_t *random) {
  switch (kind) {
  case CODE_OTHER_REGISTER: return other_register(arena, function, random);
  case CODE_OTHER_NUMBER: return other_number(arena, function, random);
  case CODE_OTHER_MNEMONIC: return other_mnemonic(arena, file, function, random);
  case CODE_WRONG_EXTENSION:
    return strstr(function, "sink") || !strstr(file, "sink")
               ? by_table(arena, triple, function, kind, random)
               : NULL;
  default: return by_table(arena, triple, function, kind, random);
  }
}

const char *renamed_code(Arena *arena, const char *function, const char *name, uint32_t number) {
  const char *pattern = arena_printf(arena, "\\.L\\w+|(?<![\\w.])(?<!^\\t)\\Q%s\\E\\b", name);
  return replaced_everywhere(
      arena, function, places_of(arena, function, pattern, arena_printf(arena, "\\0_%u", number)));
}
