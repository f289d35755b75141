// Takes the functions out of a module's text, each with all that it needs written into it. Groups
// of attributes are dropped, and all metadata but ranges.
#include "harness/campaign/ir/sketch.h"

#include <glib.h>

enum { DEEPEST_TYPE = 4, LONGEST_LINE = 2000, MOST_ARGUMENTS = 32 };

typedef struct {
  Arena *arena;
  GHashTable *definitions; // by name: the rest of the line that defines a type, variable or node
  uint32_t depth;
  Sketch *sketch;
} Reader;

static const char *last_char(const char *text) { return text + strlen(text) - (*text != 0); }

// Without comments and empty lines, and with a switch on one line.
static Strings plain_lines(Arena *arena, const char *text) {
  Strings lines = {0};
  int open = 0;
  for (const char *at = text; *at; at += strcspn(at, "\n"), at += *at == '\n') {
    char *line = g_strstrip(arena_strndup(arena, at, strcspn(at, ";\n")));
    if (open > 0 && lines.count && strlen(lines.items[lines.count - 1]) < LONGEST_LINE)
      lines.items[lines.count - 1] =
          arena_printf(arena, "%s %s", lines.items[lines.count - 1], line);
    else if (*line)
      PUSH(arena, lines, line);
    open = starts_with(line, "switch ") || open > 0 ? !strchr(line, ']') : 0;
  }
  return lines;
}

static const char *written_out(void *context, const char *name) {
  Reader *reader = context;
  const char *definition = g_hash_table_lookup(reader->definitions, name);
  if (*name == '#')
    return "";
  if (!definition || reader->depth == DEEPEST_TYPE || strlen(definition) > LONGEST_LINE)
    return NULL;
  reader->depth++;
  definition += starts_with(definition, "type ") ? strlen("type ") : 0;
  definition = ir_rename(reader->arena, definition, "%", written_out, reader);
  reader->depth--;
  return definition;
}

// Only recent releases read `splat`.
static const char *without_splats(Arena *arena, const char *text) {
  for (const char *splat; (splat = strstr(text, "splat (")) && strlen(text) < LONGEST_LINE;) {
    const char *open = splat + strlen("splat "), *end = ir_token_end(open);
    Type type = {0};
    for (const char *at = splat; at >= text && !type.lanes; at--)
      if (*at == '<')
        ir_read_type(at, &type);
    g_autoptr(GString) lanes = g_string_new("");
    for (uint32_t i = 0; i < type.lanes && end > open + 1; i++)
      g_string_append_printf(lanes, "%s%.*s", i ? ", " : "", (int)(end - open - 2), open + 1);
    text = arena_printf(arena, "%.*s<%s>%s", (int)(splat - text), text, lanes->str, end);
  }
  return text;
}

static const char *self_contained(Reader *reader, const char *line) {
  Arena *arena = reader->arena;
  const char *nodes = strstr(line, ", !"), *range = strstr(line, ", !range ");
  if (nodes) {
    const char *kept = range ? ir_split(arena, range + 1, range + strlen(range)).items[0] : NULL;
    line = arena_printf(arena, "%.*s%s%s", (int)(nodes - line), line, kept ? ", " : "", kept ?: "");
  }
  return without_splats(arena, ir_rename(arena, line, "%!#", written_out, reader));
}

static const char *note_global(void *context, const char *name) {
  Reader *reader = context;
  const char *definition = g_hash_table_lookup(reader->definitions, name);
  if (!definition)
    return NULL;
  Strings *globals = &reader->sketch->globals;
  const char *line =
      arena_printf(reader->arena, "%s = %s", name, self_contained(reader, definition));
  uint32_t count = globals->count;
  strings_add(reader->arena, globals, line);
  if (globals->count > count && count < MOST_ARGUMENTS)
    ir_rename(reader->arena, definition, "@", note_global, reader);
  return NULL;
}

// Arguments and the entry block may go without names, and then have numbers. Returns the next.
static uint32_t read_arguments(Arena *arena, Sketch *sketch, Strings arguments) {
  uint32_t number = 0;
  EACH (argument, arguments) {
    if (!strcmp(*argument, "...")) {
      sketch->is_variadic = true;
      continue;
    }
    const char *name = strrchr(*argument, '%');
    Statement s = {name ?: arena_printf(arena, "%%%u", number), .opcode = "argument"};
    s.text = g_strchomp(
        arena_strndup(arena, *argument, name ? (size_t)(name - *argument) : strlen(*argument)));
    ir_read_type(s.text, &s.type);
    number += g_ascii_isdigit(s.name[1]);
    PUSH(arena, sketch->arguments, s);
  }
  return number;
}

static bool read_header(Arena *arena, Sketch *sketch, const char *line, uint32_t *number) {
  const char *at = line + strlen("define "), *name = strchr(at, '@'), *end = NULL;
  Type type;
  for (; name && at < name && !(end = ir_read_type(at, &type)); at = ir_token_end(at)) {
    const char *word = arena_strndup(arena, at, ir_token_end(at) - at);
    if (has_word("signext zeroext noundef", word) || g_str_has_suffix(word, "cc") ||
        starts_with(word, "amdgpu_"))
      sketch->head = arena_printf(arena, "%s%s ", sketch->head, word);
  }
  const char *open = end ? ir_token_end(name) : "", *close = ir_token_end(open);
  if (*open != '(')
    return false;
  sketch->result = arena_strndup(arena, at, end - at);
  *number = read_arguments(arena, sketch, ir_split(arena, open + 1, close - 1));
  for (at = close; *at; at = ir_token_end(at)) {
    const char *word = arena_strndup(arena, at, ir_token_end(at) - at);
    if (has_word("nounwind optsize minsize", word) || starts_with(word, "\"frame-pointer"))
      sketch->tail =
          arena_printf(arena, "%s %s%s", sketch->tail, word, *word == '"' ? "=\"all\"" : "");
  }
  return sketch->arguments.count <= MOST_ARGUMENTS;
}

// What needs attributes, metadata or control flow that a sketch does not keep.
static bool is_beyond_sketch(const char *line) {
  static const char *const signs[] = {"<vscale",      "invoke ",   "callbr ",
                                      "blockaddress", "metadata ", "indirectbr",
                                      "comdat",       "?",         "[ \""};
  for (size_t i = 0; i < COUNT_OF(signs); i++)
    if (strstr(line, signs[i]))
      return true;
  return strlen(line) >= LONGEST_LINE;
}

// `lines` runs from `define` to the line ahead of the closing brace.
static bool read_function(Reader *reader, Strings lines) {
  Arena *arena = reader->arena;
  Sketch *sketch = reader->sketch;
  const char *header = self_contained(reader, lines.items[0]);
  uint32_t number;
  if (lines.count >= SKETCH_MOST_LINES || is_beyond_sketch(header) ||
      !read_header(arena, sketch, header, &number))
    return false;
  for (uint32_t i = 1; i < lines.count; i++) {
    const char *text = self_contained(reader, lines.items[i]);
    if (is_beyond_sketch(text))
      return false;
    Statement line = statement_read(arena, text);
    if (!sketch->lines.count && !statement_is(&line, "label"))
      PUSH(arena, sketch->lines, statement_new(arena, arena_printf(arena, "%%%u", number), ""));
    if (!line.name && (!*line.text || statement_is(&line, "phi") || statement_is(&line, "label")))
      return false;
    PUSH(arena, sketch->lines, line);
    ir_rename(arena, text, "@", note_global, reader);
  }
  EACH (global, sketch->globals)
    if (is_beyond_sketch(*global))
      return false;
  return sketch->lines.count > 2;
}

Sketches sketches_read(Arena *arena, const char *text) {
  g_autoptr(GHashTable) definitions = g_hash_table_new(g_str_hash, g_str_equal);
  Strings lines = plain_lines(arena, text);
  EACH (line, lines) {
    const char *end = ir_token_end(*line);
    if (starts_with(end, **line == '%' ? " = type " : " = "))
      g_hash_table_insert(definitions, arena_strndup(arena, *line, end - *line), (char *)end + 3);
  }
  Sketches sketches = {0};
  const char **start = NULL;
  EACH (line, lines)
    if (starts_with(*line, "define ") && *last_char(*line) == '{') {
      start = line;
    } else if (start && **line == '}') {
      Sketch sketch = {"", "", ""};
      if (read_function(&(Reader){arena, definitions, 0, &sketch},
                        (Strings){.items = start, .count = line - start}))
        PUSH(arena, sketches, sketch);
      start = NULL;
    }
  return sketches;
}
