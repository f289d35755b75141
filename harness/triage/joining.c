#include "harness/triage/joining.h"

#include "harness/read/text.h"
#include "harness/run/flags.h"

#include <glib.h>

enum { MOST_PROGRAMS = 100 };
static const char bare_opening[] = "---\nname: f\n";

const char *bare_program(Arena *arena, bool legalized, const char *body) {
  return arena_printf(arena, "%s%sbody: |\n%s...\n", bare_opening,
                      legalized ? "legalized: true\n" : "", body);
}

bool program_is_bare(const Program *program) {
  if (!starts_with(program->text, bare_opening) || strstr(program->text, "\n---"))
    return false;
  const char *rest = program->text + strlen(bare_opening);
  return starts_with(rest, "body:") || starts_with(rest, "legalized: true\nbody:");
}

// A program of IR as its one function, cut around the name, and the other lines.
typedef struct {
  const char *head, *tail; // NULL if it cannot be renamed
  Strings outside;
} Parts;

static Parts parts_of(Arena *arena, const Program *program) {
  const char *text = program->text, *name = arena_printf(arena, "@%s(", program->function ?: "");
  const char *at = strstr(text, name), *end = strstr(text, "\n}\n");
  Parts parts = {0};
  if (program->setup->compiler->tool != TOOL_LLC || !flags_reach_assembly(program->setup->flags) ||
      !at || !end || at > end || strstr(at + 1, name) || strstr(end + 1, "\n}\n") ||
      g_regex_match_simple("@f\\d+\\b|^@", text, G_REGEX_RAW | G_REGEX_MULTILINE, 0))
    return parts;
  const char *start = at;
  while (start > text && start[-1] != '\n')
    start--;
  for (Line line = first_line(text, 1); *line.start; line = next_line(line))
    if (line.start < start || line.start > end + 1)
      PUSH(arena, parts.outside, arena_strndup(arena, line.start, line.end - line.start));
  parts.head = arena_strndup(arena, start, at - start);
  parts.tail = arena_strndup(arena, at + strlen(name), end - at - strlen(name));
  return parts;
}

// Whether `lines` has the line, or it declares a function that they do not.
static bool fits(Strings lines, const char *line) {
  const char *symbol = starts_with(line, "declare") ? strchr(line, '@') : NULL;
  g_autofree char *name = symbol ? g_strndup(symbol, strcspn(symbol, "(") + 1) : NULL;
  EACH (other, lines)
    if (!strcmp(*other, line) || (name && strstr(*other, name)))
      return !strcmp(*other, line);
  return name;
}

static bool preambles_agree(Strings a, Strings b) {
  EACH (line, a)
    if (!fits(b, *line))
      return false;
  return true;
}

bool joined_add(Arena *arena, Joined *joined, Program *program) {
  bool bare = program_is_bare(program);
  Parts parts = bare || program_is_mir(program) ? (Parts){0} : parts_of(arena, program);
  if (joined->programs.count) {
    const Program *first = joined->programs.items[0];
    if (joined->programs.count == MOST_PROGRAMS || first->alone || program->alone ||
        bare != program_is_bare(first) ||
        !(bare || (parts.head && preambles_agree(parts.outside, joined->preamble) &&
                   preambles_agree(joined->preamble, parts.outside))))
      return false;
  }
  program->alone |= !bare && !parts.head;
  EACH (line, parts.outside)
    strings_add(arena, &joined->preamble, *line);
  PUSH(arena, joined->programs, program);
  return true;
}

const char *joined_text(Arena *arena, const Joined *joined) {
  if (joined->programs.count == 1)
    return joined->programs.items[0]->text;
  g_autoptr(GString) text = g_string_new("");
  EACH (line, joined->preamble)
    g_string_append_printf(text, "%s\n", *line);
  for (uint32_t i = 0; i < joined->programs.count; i++) {
    const Program *program = joined->programs.items[i];
    if (program_is_bare(program)) {
      g_string_append_printf(text, "---\nname: f%u\n%s", i, program->text + strlen(bare_opening));
    } else {
      Parts parts = parts_of(arena, program);
      g_string_append_printf(text, "%s@f%u(%s\n}\n", parts.head, i, parts.tail);
    }
  }
  return arena_strdup(arena, text->str);
}
