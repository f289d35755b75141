#include "harness/cases/steps.h"

#include "harness/read/input_limits.h"
#include "harness/read/text.h"

#include <glib.h>

// A part starts at `;--- name`, where any one character or // may stand for the semicolon.
static const char *part_name(Arena *arena, Line line) {
  const char *mark = line.start + (starts_with(line.start, "//") ? 2 : 1);
  if (mark > line.end || !starts_with(mark, "--- "))
    return NULL;
  return g_strstrip(arena_strndup(arena, mark + 4, line.end - mark - 4));
}

Strings split_file_parts(Arena *arena, const char *text) {
  Strings names = {0};
  for (Line line = first_line(text, 1); *line.start; line = next_line(line)) {
    const char *name = part_name(arena, line);
    if (name)
      PUSH(arena, names, name);
  }
  return names;
}

static const char *keep_part(Arena *arena, const char *text, const char *wanted) {
  g_autoptr(GString) kept = g_string_new(NULL);
  bool inside = false;
  for (Line line = first_line(text, 1); *line.start; line = next_line(line)) {
    const char *name = part_name(arena, line);
    if (name)
      inside = !strcmp(name, wanted);
    else if (inside)
      g_string_append_len(kept, line.start, line.end - line.start);
    g_string_append_c(kept, '\n');
  }
  return arena_strdup(arena, kept->str);
}

bool steps_from_sed(Arena *arena, const char *script, InputSteps *steps) {
  while (*(script += strspn(script, "; \t"))) {
    char delimiter = script[1];
    const char *middle = *script == 's' && delimiter ? strchr(script + 2, delimiter) : NULL;
    const char *end = middle ? strchr(middle + 1, delimiter) : NULL;
    if (!end)
      return false;
    InputStep step = {.kind = STEP_REPLACE,
                      .text = arena_strndup(arena, script + 2, middle - script - 2),
                      .replacement = arena_strndup(arena, middle + 1, end - middle - 1),
                      .everywhere = end[1] == 'g'};
    script = end + 1 + step.everywhere;
    if (!*step.text || strpbrk(step.text, ".[]*^$\\+?(){}|") || strpbrk(step.replacement, "&\\") ||
        !strchr("; \t", *script))
      return false;
    PUSH(arena, *steps, step);
  }
  return true;
}

// NULL if the result is past the limit on a file.
static const char *replace(Arena *arena, const char *text, const InputStep *step) {
  g_autoptr(GString) result = g_string_new(NULL);
  for (const char *found; (found = strstr(text, step->text));) {
    g_string_append(g_string_append_len(result, text, found - text), step->replacement);
    if (result->len > LIMIT_FILE_BYTES)
      return NULL;
    text = found + strlen(step->text);
    const char *resume = step->everywhere ? text : strchrnul(text, '\n');
    g_string_append_len(result, text, resume - text);
    text = resume;
  }
  return arena_strdup(arena, g_string_append(result, text)->str);
}

const char *steps_apply(Arena *arena, InputSteps steps, const char *text, const Compilation *how,
                        Compiled *failure) {
  EACH (step, steps) {
    if (!text || (step->kind == STEP_COMPILE && !how))
      break;
    if (step->kind == STEP_PART) {
      text = keep_part(arena, text, step->text);
    } else if (step->kind == STEP_REPLACE) {
      if (!(text = replace(arena, text, step)))
        *failure = (Compiled){.fate = FATE_REJECTED,
                              .message = "sed makes the file larger than the limit"};
    } else {
      Compilation compilation = *how;
      compilation.compiler = step->compiler;
      compilation.flags = step->flags;
      compilation.text = text;
      text = compile_text(arena, &compilation, failure);
    }
  }
  return text;
}

bool steps_compile(InputSteps steps) {
  EACH (step, steps)
    if (step->kind == STEP_COMPILE)
      return true;
  return false;
}
