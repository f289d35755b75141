// Faults, limits and the tokens of MIR's instruction syntax.
#include "harness/read/mir/parser.h"

#include <errno.h>
#include <stdlib.h>

void mir_begin_function(MirParser *parser, Function *function) {
  *parser = (MirParser){.arena = parser->arena,
                        .path = parser->path,
                        .outline = parser->outline,
                        .file_items = parser->file_items,
                        .function = function,
                        .scratch = arena_new(),
                        .numbers = g_hash_table_new(g_str_hash, g_str_equal),
                        .nodes = g_hash_table_new(g_str_hash, g_str_equal),
                        .words = g_hash_table_new(g_str_hash, g_str_equal),
                        .line = first_line("", function->line)};
}

void mir_end_function(MirParser *parser) {
  g_hash_table_destroy(parser->numbers);
  g_hash_table_destroy(parser->nodes);
  g_hash_table_destroy(parser->words);
  arena_free(parser->scratch);
}

void mir_begin_line(MirParser *parser, Line line) {
  const char *start = skip_blanks(line.start), *end = start;
  for (bool quoted = false; end < line.end && (quoted || *end != ';'); end++)
    quoted ^= *end == '"';
  while (end > start && is_blank(end[-1]))
    end--;
  parser->line = line;
  parser->text = parser->at = end > start ? arena_strndup(parser->arena, start, end - start) : "";
}

void mir_fail(MirParser *parser, const char *format, ...) {
  if (!mir_failed(parser)) {
    va_list arguments;
    va_start(arguments, format);
    const char *message = arena_vprintf(parser->arena, format, arguments);
    va_end(arguments);
    const char *at =
        parser->text ? skip_blanks(parser->line.start) + (parser->at - parser->text) : NULL;
    parser->function->malformed =
        diagnostic_at(parser->arena, parser->path, parser->line, at, message);
  }
  parser->at = "";
}

void mir_refuse(MirParser *parser, const char *message) {
  bool first = !mir_failed(parser);
  mir_fail(parser, "%s", message);
  if (first)
    parser->refusal = parser->function->malformed;
}

void mir_spend(MirParser *parser, uint64_t items) {
  parser->function_items += items;
  parser->file_items += items;
  const char *excess =
      item_limit_message(parser->scratch, parser->function_items, parser->file_items);
  if (excess)
    mir_refuse(parser, excess);
}

void mir_note_once(MirParser *parser, const char *kind) {
  strings_add(parser->scratch, &parser->noted, kind);
}

int64_t mir_lookup(const MirParser *parser, const char *name) {
  return (int64_t)GPOINTER_TO_UINT(g_hash_table_lookup(parser->numbers, name)) - 1;
}

void mir_declare(MirParser *parser, const char *name, uint32_t index) {
  if (!g_hash_table_insert(parser->numbers, (char *)name, GUINT_TO_POINTER(index + 1)))
    mir_fail(parser, "%s is declared twice", name);
  mir_spend(parser, 1);
}

static void advance(MirParser *parser, size_t length) {
  parser->at = skip_blanks(parser->at + length);
  while (starts_with(parser->at, "/*")) {
    const char *end = strstr(parser->at + 2, "*/");
    if (!end)
      mir_fail(parser, "this comment is not closed");
    else
      parser->at = skip_blanks(end + 2);
  }
}

bool mir_accept(MirParser *parser, const char *token) {
  if (!starts_with(parser->at, token))
    return false;
  advance(parser, strlen(token));
  return true;
}

bool mir_accept_word(MirParser *parser, const char *word) {
  return starts_with(parser->at, word) && !mir_word_length(parser->at + strlen(word)) &&
         mir_accept(parser, word);
}

void mir_expect(MirParser *parser, const char *token) {
  if (!mir_accept(parser, token))
    mir_fail(parser, "expected '%s'", token);
}

size_t mir_word_length(const char *text) {
  const char *end = text;
  while (g_ascii_isalnum(*end) || *end == '_' || *end == '-' || *end == '.' || *end == '$')
    end++;
  return end - text;
}

const char *mir_word(MirParser *parser, const char *what) {
  size_t length = mir_word_length(parser->at);
  if (!length)
    mir_fail(parser, "expected %s", what);
  const char *word = arena_strndup(parser->arena, parser->at, length);
  advance(parser, length);
  return word;
}

const char *mir_name(MirParser *parser) {
  if (*parser->at != '"')
    return mir_word(parser, "a name");
  const char *name = read_quoted(parser->arena, &parser->at, NULL);
  if (!name)
    mir_fail(parser, "this string is not closed");
  advance(parser, 0);
  return name ? name : "";
}

uint64_t mir_unsigned(MirParser *parser) {
  if (!g_ascii_isdigit(*parser->at)) {
    mir_fail(parser, "expected a number");
    return 0;
  }
  char *end;
  errno = 0;
  uint64_t value = strtoull(parser->at, &end, starts_with(parser->at, "0x") ? 16 : 10);
  if (errno)
    mir_fail(parser, "this number does not fit 64 bits");
  else
    advance(parser, end - parser->at);
  return value;
}

uint64_t mir_size(MirParser *parser) {
  size_t digits = strspn(parser->at, "0123456789");
  if (digits < 20)
    return mir_unsigned(parser);
  advance(parser, digits);
  return UINT64_MAX;
}

int64_t mir_integer(MirParser *parser) {
  bool negative = mir_accept(parser, "-");
  uint64_t magnitude = mir_unsigned(parser);
  return (int64_t)(negative ? -magnitude : magnitude);
}

int64_t mir_offset(MirParser *parser) {
  return mir_accept(parser, "+") || *parser->at == '-' ? mir_integer(parser) : 0;
}

const char *mir_balanced(MirParser *parser) {
  const char *start = parser->at, *end = start;
  int depth = 0;
  bool quoted = false;
  for (; *end; end++) {
    quoted ^= *end == '"';
    if (quoted)
      continue;
    bool closes = strchr(")>}]", *end);
    if (!depth && (closes || *end == ',' || starts_with(end, "::")))
      break;
    depth += (strchr("(<{[", *end) != NULL) - closes;
  }
  if (depth || quoted) {
    mir_fail(parser, "a bracket or string is not closed");
    return "";
  }
  advance(parser, end - start);
  return g_strchomp(arena_strndup(parser->arena, start, end - start));
}

static uint64_t element_type(MirParser *parser, Type *type) {
  char kind = *parser->at;
  if ((kind != 's' && kind != 'p') || !g_ascii_isdigit(parser->at[1])) {
    mir_fail(parser, "expected a type such as s32, p0 or <2 x s16>");
    return 0;
  }
  parser->at++;
  uint64_t number = mir_size(parser);
  if (kind == 's')
    return number;
  if (number >> 24)
    mir_fail(parser, "an address space has at most 24 bits");
  type->pointer = true;
  type->address_space = number;
  return outline_pointer_bits(parser->outline, type->address_space);
}

Type mir_type(MirParser *parser) {
  const char *start = parser->at;
  Type type = {0};
  uint64_t lanes = 0;
  bool vector = mir_accept(parser, "<");
  if (vector) {
    type.scalable = mir_accept_word(parser, "vscale");
    if (type.scalable)
      mir_expect(parser, "x");
    lanes = mir_size(parser);
    if (!lanes)
      mir_fail(parser, "a vector needs at least one element");
    mir_expect(parser, "x");
  }
  uint64_t bits = element_type(parser, &type);
  if (vector)
    mir_expect(parser, ">");
  const char *excess = type_limit_message(parser->scratch, bits, lanes);
  if (excess && !mir_failed(parser)) {
    parser->at = start;
    mir_refuse(parser, excess);
  }
  if (mir_failed(parser))
    return (Type){0};
  if (!bits)
    parser->function->unsupported = "the token type s0";
  type.bits = bits;
  type.lanes = lanes;
  return type;
}
