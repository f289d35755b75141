// Names, strings and expressions, as llvm-mc prints them. A relocation is written %hi(a), :lo12:a,
// a@PAGE or a(GOT), as the target has it.
#include "harness/read/assembly/reader.h"
#include "harness/read/input_limits.h"
#include "harness/read/text.h"

#include <stdlib.h>

#define WORD_CHARACTERS G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_"

bool assembly_string(const char **cursor, GByteArray *bytes) {
  static const char letters[] = "bfnrt", meanings[] = "\b\f\n\r\t";
  const char *at = *cursor;
  if (*at++ != '"')
    return false;
  while (*at && *at != '"') {
    guint8 byte = *at++;
    if (byte == '\\' && g_ascii_isdigit(*at)) {
      byte = 0;
      for (int i = 0; i < 3 && g_ascii_isdigit(*at); i++)
        byte = byte * 8 + (*at++ - '0');
    } else if (byte == '\\' && *at) {
      const char *letter = strchr(letters, *at);
      byte = letter ? meanings[letter - letters] : *at;
      at++;
    }
    g_byte_array_append(bytes, &byte, 1);
  }
  *cursor = at + (*at != 0);
  return *at;
}

const char *assembly_name(Arena *arena, const char **cursor) {
  const char *start = *cursor;
  if (*start == '"') {
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    if (!assembly_string(cursor, bytes) || !bytes->len)
      return NULL;
    return arena_strndup(arena, (const char *)bytes->data, bytes->len);
  }
  // COFF names a constant after its value, with an @ that starts no relocation.
  bool is_constant =
      starts_with(start, "__real@") || starts_with(start, "__xmm@") || starts_with(start, "__ymm@");
  *cursor += strspn(start, is_constant ? WORD_CHARACTERS "@" : WORD_CHARACTERS ".$");
  return *cursor > start ? arena_strndup(arena, start, *cursor - start) : NULL;
}

typedef struct {
  Reader *reader;
  const char *at;
  int depth;
} Parser;

static bool accept(Parser *parser, const char *token) {
  parser->at = skip_blanks(parser->at);
  if (!starts_with(parser->at, token))
    return false;
  parser->at += strlen(token);
  return true;
}

static const char *read_relocation(Parser *parser, const char *characters) {
  size_t length = strspn(parser->at, characters);
  g_autofree char *name = g_ascii_strdown(parser->at, (gssize)length);
  parser->at += length;
  return arena_strdup(parser->reader->arena, name);
}

static bool is_number(const Expression *value) {
  return !value->symbol && !value->minus && !value->relocation;
}

static bool negate(Expression *value) {
  *value = (Expression){value->minus, value->symbol, value->relocation,
                        (int64_t) - (uint64_t)value->addend, value->shift};
  return !value->relocation && !value->shift;
}

static bool add(Expression *sum, const Expression *term) {
  if ((sum->symbol && term->symbol) || (sum->minus && term->minus) || sum->shift || term->shift)
    return false;
  *sum = (Expression){sum->symbol ?: term->symbol, sum->minus ?: term->minus,
                      sum->relocation ?: term->relocation,
                      (int64_t)((uint64_t)sum->addend + (uint64_t)term->addend), 0};
  return true;
}

static bool read_sum(Parser *parser, Expression *out);

static bool read_symbol(Parser *parser, Expression *out) {
  *out = (Expression){.symbol = assembly_name(parser->reader->arena, &parser->at)};
  if (!out->symbol)
    return false;
  if (accept(parser, "@")) {
    out->relocation = read_relocation(parser, WORD_CHARACTERS "@");
  } else if (accept(parser, "(")) {
    out->relocation = read_relocation(parser, WORD_CHARACTERS);
    return accept(parser, ")");
  } else {
    const Symbol *symbol = reader_symbol(parser->reader, out->symbol);
    if (symbol->value && !symbol->fault)
      *out = *symbol->value;
  }
  return true;
}

static bool read_term(Parser *parser, Expression *out) {
  if (++parser->depth > LIMIT_NESTING)
    return false;
  bool read = true;
  if (accept(parser, "(")) {
    read = read_sum(parser, out) && accept(parser, ")");
  } else if (accept(parser, "-")) {
    read = read_term(parser, out) && negate(out);
  } else if (g_ascii_isdigit(*parser->at)) {
    char *end;
    *out = (Expression){.addend = (int64_t)strtoull(parser->at, &end, 0)};
    parser->at = end;
  } else {
    read = read_symbol(parser, out);
  }
  parser->depth--;
  return read;
}

// What may follow a difference of labels: a scale for a jump table, or the half that an instruction
// holds.
static bool read_scale(Parser *parser, Expression *out) {
  bool divides = accept(parser, "/"), masks = !divides && accept(parser, "&");
  if (!divides && !masks && !accept(parser, ">>"))
    return true;
  Expression by;
  if (!read_term(parser, &by) || !is_number(&by) || !out->minus || out->shift || out->relocation)
    return false;
  if (masks) {
    out->relocation = "lo32";
    return by.addend == UINT32_MAX && !*parser->at;
  }
  if (by.addend <= 0 || by.addend >= 64 || (divides && (by.addend & (by.addend - 1))))
    return false;
  out->shift = divides ? __builtin_ctzll(by.addend) : by.addend;
  return true;
}

static bool read_sum(Parser *parser, Expression *out) {
  if (!read_term(parser, out) || !read_scale(parser, out))
    return false;
  for (bool subtracts; (subtracts = accept(parser, "-")) || accept(parser, "+");) {
    Expression term;
    if (!read_term(parser, &term) || (subtracts && !negate(&term)) || !add(out, &term))
      return false;
  }
  return true;
}

bool assembly_expression(Reader *reader, const char *text, Expression *out) {
  Parser parser = {reader, text, 0};
  bool encloses = accept(&parser, "%");
  const char *relocation = NULL;
  if (encloses || accept(&parser, ":")) {
    relocation = read_relocation(&parser, WORD_CHARACTERS);
    if (!accept(&parser, encloses ? "(" : ":"))
      return false;
  }
  if (!read_sum(&parser, out) || (encloses && !accept(&parser, ")")) || *skip_blanks(parser.at) ||
      (relocation && (out->relocation || out->shift)))
    return false;
  out->relocation = out->relocation ?: relocation;
  return out->symbol || is_number(out);
}
