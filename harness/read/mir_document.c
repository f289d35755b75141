// Finds documents and bodies by their markers and indentation.
#include "harness/read/mir_document.h"

#include <glib.h>

enum { TAB_WIDTH = 4 };

static bool is_marker(Line line, const char *marker) {
  return starts_with(line.start, marker) && (line.start + 3 == line.end || is_blank(line.start[3]));
}

static bool is_empty_from(const char *text) {
  char first = *skip_blanks(text);
  return !first || first == '\n' || first == '#';
}

static size_t indentation(Line line) {
  size_t width = 0;
  for (const char *c = line.start; is_blank(*c); c++)
    width += *c == '\t' ? TAB_WIDTH : 1;
  return width;
}

static bool is_body_key(Line line) {
  const char *text = skip_blanks(line.start);
  if (!starts_with(text, "body"))
    return false;
  text = skip_blanks(text + 4);
  return *text == ':' && *skip_blanks(text + 1) == '|';
}

// Returns whether the document holds anything.
static bool cut_document(Line *cursor, MirDocument *document) {
  Line line = *cursor;
  *document = (MirDocument){.first = line};
  bool filled = false;
  if (is_marker(line, "---")) {
    filled = !is_empty_from(line.start + 3);
    document->is_ir = *skip_blanks(line.start + 3) == '|';
    line = next_line(line);
  }
  size_t key_indentation = 0;
  for (; *line.start && !is_marker(line, "---") && !is_marker(line, "...");
       line = next_line(line)) {
    if (document->is_ir || is_empty_from(line.start))
      continue;
    filled = true;
    if (!document->body.start && is_body_key(line)) {
      document->body = next_line(line);
      key_indentation = indentation(line);
    } else if (document->body.start && !document->body_end &&
               indentation(line) <= key_indentation && *skip_blanks(line.start) != ';') {
      document->body_end = line.start;
    }
  }
  document->content_end = line.start;
  if (!document->body_end)
    document->body_end = line.start;
  *cursor = is_marker(line, "...") ? next_line(line) : line;
  document->end = cursor->start;
  return filled;
}

bool next_mir_document(Line *line, MirDocument *document) {
  while (*line->start)
    if (cut_document(line, document))
      return true;
  return false;
}

// libyaml takes most of the time to read llc's output, and most of that output is of no use here:
// most of the frame's flags, switches that are off, empty lists, and the hints of each register.
static bool is_boilerplate(Line line, bool *in_frame_info) {
  size_t length = line.end - line.start;
  if (!is_blank(*line.start))
    *in_frame_info = starts_with(line.start, "frameInfo:\n");
  const char *key = skip_blanks(line.start);
  if (*in_frame_info)
    return key != line.start && !starts_with(key, "stackSize") &&
           !starts_with(key, "stackProtector") && !starts_with(key, "isCalleeSavedInfoValid");
  if (!g_ascii_isalpha(*line.start) || starts_with(key, "name:") ||
      starts_with(key, "calleeSavedRegisters:"))
    return false;
  const char *colon = memchr(line.start, ':', length);
  const char *value = colon ? skip_blanks(colon + 1) : "";
  return starts_with(value, "false\n") || starts_with(value, "[]\n");
}

static void append_line(GString *shell, Line line) {
  static const char hints[] = ", preferred-register: '', flags: [  ] }";
  for (size_t width = indentation(line); width; width--)
    g_string_append_c(shell, ' ');
  const char *text = skip_blanks(line.start);
  size_t length = line.end - text;
  bool has_hints = length > strlen(hints) && starts_with(line.end - strlen(hints), hints);
  g_string_append_len(shell, text, (gssize)(has_hints ? length - strlen(hints) : length));
  if (has_hints)
    g_string_append_c(shell, '}');
}

const char *mir_document_shell(Arena *arena, const MirDocument *document) {
  g_autoptr(GString) shell = g_string_new(NULL);
  const char *body = document->body.start;
  const char *end =
      body && document->body_end == document->content_end ? body : document->content_end;
  bool in_frame_info = false;
  for (Line line = document->first; line.start < end; line = next_line(line)) {
    bool in_body = body && line.start >= body && line.start < document->body_end;
    if (!in_body && !is_empty_from(line.start) && !is_boilerplate(line, &in_frame_info))
      append_line(shell, line);
    g_string_append_c(shell, '\n');
  }
  g_autofree char *valid = g_utf8_make_valid(shell->str, (gssize)shell->len);
  return arena_strdup(arena, valid);
}

const char *mir_document_ir(Arena *arena, const MirDocument *document) {
  Line line = next_line(document->first);
  char *ir = arena_alloc(arena, document->content_end - line.start + 2), *out = ir;
  size_t margin = SIZE_MAX;
  for (; line.start < document->content_end; line = next_line(line)) {
    size_t blanks = skip_blanks(line.start) - line.start;
    if (margin == SIZE_MAX && !is_empty_from(line.start))
      margin = blanks;
    const char *text = line.start + MIN(blanks, margin);
    if (*text != '#' || blanks >= margin)
      out = mempcpy(out, text, line.end - text);
    *out++ = '\n';
  }
  return ir;
}
