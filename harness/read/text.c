// Turns a file as people save it into clean text, and points at places in that text.
#include "harness/read/text.h"

#include "harness/read/input_limits.h"
#include "harness/read/read.h"

#include <errno.h>
#include <glib.h>
#include <stdio.h>

// A longer line is of no use under a caret.
enum { LONGEST_SHOWN_LINE = 1000 };

bool is_one_of(const char *word, const char *const *list) {
  for (; *list; list++)
    if (*word == **list && !strcmp(word, *list))
      return true;
  return false;
}

const char *read_quoted(Arena *arena, const char **cursor, size_t *length) {
  const char *start = *cursor + 1, *end = start + strcspn(start, "\"\n");
  if (*end != '"')
    return NULL;
  char *text = arena_alloc(arena, end - start + 1), *out = text;
  for (const char *in = start; in < end; in++) {
    if (in[0] == '\\' && g_ascii_isxdigit(in[1]) && g_ascii_isxdigit(in[2])) {
      *out++ = (char)(g_ascii_xdigit_value(in[1]) * 16 + g_ascii_xdigit_value(in[2]));
      in += 2;
    } else {
      *out++ = *in;
      in += in[0] == '\\' && in[1] == '\\';
    }
  }
  if (length)
    *length = out - text;
  *cursor = end + 1;
  return text;
}

Diagnostic diagnostic_at(Arena *arena, const char *path, Line line, const char *at,
                         const char *message) {
  size_t length = line.end - line.start;
  bool shown = at && length <= LONGEST_SHOWN_LINE;
  return (Diagnostic){.path = path,
                      .line = line.number,
                      .column = at ? at - line.start + 1 : 0,
                      .message = message,
                      .source_line = shown ? arena_strndup(arena, line.start, length) : NULL};
}

static bool check_text_size(Arena *arena, const char *path, size_t size, Diagnostic *error) {
  if (size <= LIMIT_FILE_BYTES)
    return true;
  *error =
      (Diagnostic){.path = path,
                   .message = arena_printf(arena, "the file is larger than the limit of %d MiB",
                                           LIMIT_FILE_BYTES >> 20)};
  return false;
}

const char *type_limit_message(Arena *arena, uint64_t bits, uint64_t lanes) {
  if (bits > LIMIT_ELEMENT_BITS)
    return arena_printf(arena, "a type is wider than the limit of %d bits", LIMIT_ELEMENT_BITS);
  if (lanes > LIMIT_LANES)
    return arena_printf(arena, "a vector is longer than the limit of %d elements", LIMIT_LANES);
  if (bits * lanes > LIMIT_TYPE_BITS)
    return arena_printf(arena, "a vector is larger than the limit of %d bits", LIMIT_TYPE_BITS);
  return NULL;
}

const char *item_limit_message(Arena *arena, uint64_t in_function, uint64_t in_file) {
  bool function = in_function > LIMIT_FUNCTION_ITEMS;
  if (!function && in_file <= LIMIT_FILE_ITEMS)
    return NULL;
  return arena_printf(arena, "the %s is past the limit of %d instructions and operands",
                      function ? "function" : "file",
                      function ? LIMIT_FUNCTION_ITEMS : LIMIT_FILE_ITEMS);
}

// Outside comments, each line and each comma stands for about one item.
bool check_text_limits(Arena *arena, const char *path, const char *text, Diagnostic *error) {
  if (!check_text_size(arena, path, strlen(text), error))
    return false;
  uint64_t in_function = 0, in_file = 0, starts[2] = {0}, nodes = 0;
  for (Line line = first_line(text, 1); *line.start; line = next_line(line)) {
    const char *start = skip_blanks(line.start);
    if (start == line.end || *start == ';' || *start == '#')
      continue;
    bool is_document = starts_with(line.start, "---");
    if (is_document || (starts_with(start, "define") && is_blank(start[6]))) {
      starts[is_document]++;
      in_function = 0;
    }
    uint64_t items = 1;
    for (const char *c = start; c < line.end; c++)
      items += *c == ',';
    const char *excess = item_limit_message(arena, in_function += items, in_file += items);
    if (MAX(starts[0], starts[1]) > LIMIT_FUNCTIONS)
      excess = arena_printf(arena, "the file is past the limit of %d functions", LIMIT_FUNCTIONS);
    nodes += *start == '!' || starts_with(start, "attributes");
    if (nodes > LIMIT_METADATA)
      excess = arena_printf(arena,
                            "the file is past the limit of %d metadata nodes and attribute groups",
                            LIMIT_METADATA);
    if (excess) {
      *error = diagnostic_at(arena, path, line, NULL, excess);
      return false;
    }
  }
  return true;
}

// Stops soon after the limit, since a pipe or device may never end. Returns errno's value, or 0.
static int append_file(const char *path, GString *bytes) {
  FILE *file = strcmp(path, "-") ? fopen(path, "rbe") : stdin;
  if (!file)
    return errno;
  char buffer[1 << 16];
  size_t count;
  while (bytes->len <= LIMIT_FILE_BYTES && (count = fread(buffer, 1, sizeof buffer, file)))
    g_string_append_len(bytes, buffer, (gssize)count);
  int problem = ferror(file) ? errno : 0;
  if (file != stdin)
    fclose(file);
  return problem;
}

static const char *why_not_text(const char *bytes, size_t size) {
  if (starts_with(bytes, "\xFF\xFE") || starts_with(bytes, "\xFE\xFF"))
    return "the file is encoded as UTF-16; save it as UTF-8";
  if (strlen(bytes) != size)
    return "the file holds a NUL byte, so it is not UTF-8 text";
  return NULL;
}

static void normalise_line_ends(char *text) {
  char *out = strchr(text, '\r');
  if (!out)
    return;
  for (const char *in = out; *in; in++)
    if (*in != '\r')
      *out++ = *in;
    else if (in[1] != '\n')
      *out++ = '\n';
  *out = 0;
}

char *read_bytes(Arena *arena, const char *path, size_t *size, Diagnostic *error) {
  g_autoptr(GString) bytes = g_string_new(NULL);
  int problem = append_file(path, bytes);
  if (!check_text_size(arena, path, bytes->len, error))
    return NULL;
  if (problem)
    *error = (Diagnostic){
        path, .message = arena_printf(arena, "cannot read the file: %s", g_strerror(problem))};
  *size = bytes->len;
  return problem ? NULL : arena_copy(arena, bytes->str, bytes->len + 1);
}

const char *text_from_bytes(const char *path, char *bytes, size_t size, Diagnostic *error) {
  if (why_not_text(bytes, size)) {
    *error = (Diagnostic){.path = path, .message = why_not_text(bytes, size)};
    return NULL;
  }
  normalise_line_ends(bytes);
  return bytes + (starts_with(bytes, "\xEF\xBB\xBF") ? 3 : 0);
}

const char *read_text(Arena *arena, const char *path, Diagnostic *error) {
  size_t size;
  char *bytes = read_bytes(arena, path, &size, error);
  return bytes ? text_from_bytes(path, bytes, size, error) : NULL;
}

// MIR starts with a YAML document marker, comment or key, none of which can start IR.
bool text_is_mir(const char *text) {
  for (Line line = first_line(text, 1); *line.start; line = next_line(line)) {
    const char *start = skip_blanks(line.start);
    if (start < line.end && *start != ';')
      return *start == '#' || starts_with(start, "---") || starts_with(start, "...") ||
             (g_ascii_isalpha(*start) && start[strcspn(start, ": \t\n")] == ':');
  }
  return false;
}

bool text_is_assembly(const char *path, const char *text) {
  const char *suffix = strrchr(path, '.') ?: "";
  if (is_one_of(suffix, (const char *const[]){".s", ".S", ".asm", ".ll", ".mir", ".bc", NULL}))
    return strchr("sSa", suffix[1]);
  bool has_label = false;
  for (Line line = first_line(text, 1); *line.start; line = next_line(line)) {
    const char *start = skip_blanks(line.start);
    if (starts_with(start, ".text") || starts_with(start, ".globl") ||
        starts_with(start, ".section"))
      return true;
    if (starts_with(start, "define ") || starts_with(start, "---") || starts_with(start, "name:"))
      return false;
    has_label |= start[strcspn(start, ": \t\n")] == ':';
  }
  return has_label;
}
