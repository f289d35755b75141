// Last edits of a reduced program: its needless lines, and the widths of IR's types.
#include "harness/read/text.h"
#include "harness/run/flags.h"
#include "harness/run/process.h"
#include "harness/triage/edits.h"

#include <glib.h>
#include <stdlib.h>

// A line that starts at the margin, with the indented lines after it.
static Strings items_of(Arena *arena, const char *text) {
  Strings items = {0};
  for (Line line = first_line(text, 1); *line.start;) {
    const char *start = line.start;
    do
      line = next_line(line);
    while (is_blank(*line.start));
    PUSH(arena, items, arena_strndup(arena, start, line.start - start));
  }
  return items;
}

static bool is_needless(const Program *program, const char *item) {
  if (program_is_mir(program))
    return g_ascii_isalpha(*item) && !starts_with(item, "name:") && !starts_with(item, "body:");
  return starts_with(item, "source_filename") || starts_with(item, "target datalayout") ||
         (starts_with(item, "target triple") && flags_value(program->setup->flags, "mtriple"));
}

// Without one item, or if that is NULL, without all that do not switch something on.
static const char *text_without(Arena *arena, const Program *program, Strings items,
                                const char *dropped) {
  Strings kept = {0};
  EACH (item, items)
    if (dropped ? *item != dropped
                : !is_needless(program, *item) || g_str_has_suffix(*item, " true\n"))
      PUSH(arena, kept, *item);
  return words_join(arena, kept, "");
}

Strings drop_fields(Arena *arena, const Program *program) {
  Strings items = items_of(arena, program->text), edits = {0};
  PUSH(arena, edits, text_without(arena, program, items, NULL));
  EACH (item, items)
    if (is_needless(program, *item))
      PUSH(arena, edits, text_without(arena, program, items, *item));
  if (items.count > 2 && starts_with(items.items[0], "--- |") && starts_with(items.items[1], "..."))
    PUSH(arena, edits, words_join(arena, (Strings){items.items + 2, items.count - 2, 0}, ""));
  return edits;
}

static const char *lines_without(Arena *arena, const char *text, Line first, Line last) {
  return arena_printf(arena, "%.*s%s", (int)(first.start - text), text, next_line(last).start);
}

// Only newer releases take a call of an intrinsic that is not declared.
static bool declares_in_vain(const char *text, Line line) {
  const char *symbol = starts_with(line.start, "declare") ? strchr(line.start, '@') : NULL;
  g_autofree char *name = symbol ? g_strndup(symbol, strcspn(symbol, "(") + 1) : NULL;
  return name && strstr(text, name) == symbol && !strstr(line.end, name);
}

// From the end, where nothing uses what a line defines.
Strings drop_lines(Arena *arena, const Program *program) {
  enum { MOST_BYTES = 20000 };
  const char *text = program->text;
  LIST(Line) lines = {0};
  for (Line line = first_line(text, 1); *line.start; line = next_line(line))
    if (is_blank(*line.start) || strchr("!@", *line.start) ||
        starts_with(line.start, "attributes") || declares_in_vain(text, line))
      PUSH(arena, lines, line);
  Strings edits = {0};
  for (uint32_t i = strlen(text) > MOST_BYTES ? 0 : lines.count; i--;) {
    Line line = lines.items[i];
    // A jump of IR goes together with the label after it.
    bool jumps = starts_with(skip_blanks(line.start), "br label");
    PUSH(arena, edits, lines_without(arena, text, line, jumps ? next_line(line) : line));
  }
  return edits;
}

static const char *replaced(Arena *arena, const char *text, const char *pattern, const char *with) {
  g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
  g_autofree char *result = g_regex_replace(regex, text, -1, 0, with, 0, NULL);
  return arena_strdup(arena, result ?: text);
}

// A type is also spelled in the names of intrinsics: llvm.abs.v4i32.
static const char *with_width(Arena *arena, const char *text, uint32_t from, uint32_t to) {
  return replaced(arena, text, arena_printf(arena, "([ (<,{]|\\.(?:v\\d+)?)i%u\\b", from),
                  arena_printf(arena, "\\g<1>i%u", to));
}

static const char *with_length(Arena *arena, const char *text, uint32_t from, uint32_t to) {
  text = replaced(arena, text, arena_printf(arena, "<%u x (\\w+)>", from),
                  to ? arena_printf(arena, "<%u x \\1>", to) : "\\1");
  return replaced(arena, text, arena_printf(arena, "\\.v%u(?=[a-z])", from),
                  to ? arena_printf(arena, ".v%u", to) : ".");
}

Strings narrow_ir_types(Arena *arena, const Program *program) {
  const Function *before = program->item.before;
  Strings edits = {0}, seen = {0};
  for (uint32_t i = 0; before && !program_is_mir(program) && i < before->registers.count; i++) {
    Type type = before->registers.items[i].type;
    uint32_t count = seen.count;
    strings_add(arena, &seen, arena_printf(arena, "%s %d", type_name(arena, type), type.floating));
    if (seen.count == count)
      continue;
    for (uint32_t lanes = 0; lanes < type.lanes; lanes = lanes ? 2 * lanes : 2)
      strings_add(arena, &edits, with_length(arena, program->text, type.lanes, lanes));
    for (uint32_t bits = 8; !type.pointer && !type.floating && bits < type.bits; bits *= 2)
      strings_add(arena, &edits, with_width(arena, program->text, type.bits, bits));
  }
  return edits;
}
