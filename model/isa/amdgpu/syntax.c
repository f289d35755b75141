#include "model/isa/amdgpu/syntax.h"

#include <ctype.h>
#include <stdlib.h>

bool starts_with_any(const char *name, const char *starts) {
  for (size_t length; *starts; starts += length + (starts[length] == ' ')) {
    length = strcspn(starts, " ");
    if (!strncmp(name, starts, length))
      return true;
  }
  return false;
}

static bool numbered(const char *text, const char *prefix, uint32_t unit, uint32_t limit,
                     Bitfield *field) {
  if (!starts_with(text, prefix))
    return false;
  text += strlen(prefix);
  bool is_range = *text == '[';
  if (!isdigit((unsigned char)text[is_range]))
    return false;
  char *rest;
  uint64_t first = strtoull(text + is_range, &rest, 10);
  uint64_t last = is_range && *rest == ':' ? strtoull(rest + 1, &rest, 10) : first;
  *field = registers_at(unit + (uint32_t)first, (uint32_t)(last - first + 1));
  if (!strcmp(rest, ".l") || !strcmp(rest, ".h"))
    *field = (Bitfield){.unit = field->unit, .low = rest[1] == 'h' ? 16 : 0, .width = 16};
  else if (strcmp(rest, is_range ? "]" : "") != 0)
    return false;
  return first <= last && last < limit;
}

bool register_named(const char *text, Bitfield *field) {
  static const struct {
    const char *name;
    uint32_t unit, count;
  } special[] = {
      {"vcc", VCC, 2}, {"exec", EXEC, 2}, {"flat_scratch", FLAT_SCRATCH, 2}, {"m0", M0, 1}};
  for (size_t i = 0; i < COUNT_OF(special); i++) {
    const char *rest = starts_with(text, special[i].name) ? text + strlen(special[i].name) : "?";
    bool is_half = special[i].count == 2 && (!strcmp(rest, "_lo") || !strcmp(rest, "_hi"));
    *field =
        registers_at(special[i].unit + (is_half && rest[1] == 'h'), is_half ? 1 : special[i].count);
    if (is_half || !*rest)
      return true;
  }
  *field = (Bitfield){.width = 32, .is_zero = true};
  return !strcmp(text, "null") || numbered(text, "v", V0, 256, field) ||
         numbered(text, "s", 0, VCC, field) || numbered(text, "a", A0, 256, field) ||
         numbered(text, "ttmp", TTMP0, 16, field);
}

static bool unwrap(char **text, const char *open, char close) {
  size_t length = strlen(*text);
  if (!starts_with(*text, open) || length <= strlen(open) || (*text)[length - 1] != close)
    return false;
  (*text)[length - 1] = 0;
  *text += strlen(open);
  return true;
}

static Word word_of(char *text) {
  Word word = {.kind = A_OTHER};
  word.negated = *text == '-' && !isdigit((unsigned char)text[1]);
  text += word.negated;
  word.negated |= unwrap(&text, "neg(", ')');
  word.absolute = unwrap(&text, "|", '|');
  word.sign_extended = unwrap(&text, "sext(", ')');
  unwrap(&text, "lit(", ')');
  word.text = text;
  char *rest = text;
  if (isdigit((unsigned char)text[*text == '-'])) {
    word.is_literal = strchr(text, 'x');
    word.kind = strchr(text, '.') ? A_FLOAT : A_INTEGER;
    if (word.kind == A_FLOAT)
      word.real = strtod(text, &rest);
    else
      word.integer = (int64_t)strtoull(text, &rest, 0);
    word.kind = *rest ? A_OTHER : word.kind;
  } else if (register_named(text, &word.field)) {
    word.kind = A_REGISTER;
  } else if (!strcmp(text, "off")) {
    word.kind = A_OFF;
  } else if (unwrap(&text, "[", ']')) {
    word = (Word){.kind = A_LIST, .text = text};
  }
  return word;
}

static size_t token_length(const char *text) {
  size_t length = 0;
  for (int depth = 0; text[length] && (depth || !strchr(" \t,", text[length])); length++)
    depth += !!strchr("([", text[length]) - !!strchr(")]", text[length]);
  return length;
}

static void read_words(Arena *arena, Syntax *syntax, const char *text) {
  // No comma follows the target of an export, and a cache control has modifiers only.
  bool is_export = starts_with(syntax->mnemonic, "exp");
  bool expects_word = !starts_with_any(syntax->mnemonic, "buffer_inv buffer_wb");
  while (*(text += strspn(text, " \t"))) {
    if (*text == ',') {
      expects_word = true;
      text++;
      continue;
    }
    char *token = arena_strndup(arena, text, token_length(text));
    text += strlen(token);
    size_t name = strcspn(token, ":[(");
    if (!strcmp(token, "::")) {
      syntax->partner = syntax_of(arena, text + strspn(text, " \t"));
      return;
    }
    Word word = word_of(arena_strdup(arena, token));
    if (token[name] != ':' && (expects_word || (is_export && syntax->words.count == 1)))
      PUSH(arena, syntax->words, word);
    else
      PUSH(arena, syntax->modifiers,
           {arena_strndup(arena, token, name), token + name + (token[name] == ':')});
    expects_word = false;
  }
}

static bool drop_suffix(char *text, const char *suffix) {
  size_t length = strlen(text), size = strlen(suffix);
  if (length < size || strcmp(text + length - size, suffix) != 0)
    return false;
  text[length - size] = 0;
  return true;
}

const Syntax *syntax_of(Arena *arena, const char *text) {
  Syntax *syntax = NEW(arena, Syntax, 1);
  char *mnemonic = arena_strndup(arena, text, strcspn(text, " \t"));
  syntax->mnemonic = mnemonic;
  read_words(arena, syntax, text + strlen(mnemonic));
  syntax->is_sdwa = drop_suffix(mnemonic, "_sdwa");
  syntax->is_dpp = drop_suffix(mnemonic, "_dpp");
  drop_suffix(mnemonic, "_e32");
  drop_suffix(mnemonic, "_e64");
  return syntax;
}

Syntax syntax_of_list(Arena *arena, const Word *list) {
  Syntax syntax = {.mnemonic = ""};
  read_words(arena, &syntax, list->text);
  return syntax;
}
