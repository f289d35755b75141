// Edits of a short function of IR: those with which a campaign makes its own findings small.
#include "harness/campaign/ir/vary.h"
#include "harness/read/read.h"
#include "harness/read/text.h"
#include "harness/triage/cause.h"
#include "harness/triage/edits.h"

#include <glib.h>

static const char sketch_entry[] = " {\nb0:\n";

bool text_is_sketch(const char *text) { return strstr(text, sketch_entry) && strstr(text, " @f("); }

Strings simplify_ir(Arena *arena, const Program *program) {
  Strings edits = {0};
  const char *target = "";
  uint32_t functions = 0;
  for (Line line = first_line(program->text, 1); *line.start; line = next_line(line)) {
    functions += starts_with(line.start, "define");
    if (starts_with(line.start, "target "))
      target = arena_printf(arena, "%s%.*s\n", target, (int)(line.end - line.start), line.start);
  }
  Sketches sketches =
      functions == 1 && program->function ? sketches_read(arena, program->text) : (Sketches){0};
  Sketches simpler = sketches.count ? sketch_shrinks(arena, sketches.items) : sketches;
  EACH (sketch, simpler)
    strings_add(arena, &edits, arena_printf(arena, "%s%s", target, sketch_text(arena, sketch, "")));
  return edits;
}

Strings straighten_ir(Arena *arena, const Program *program) {
  Strings all = simplify_ir(arena, program), straight = {0};
  EACH (text, all) {
    Diagnostic error = {0};
    const Module *module = read_module(arena, "", *text, program->item.options.triple, &error);
    const Function *function = module ? module_function(module, "f") : NULL;
    if (function && !function->malformed.message && !has_loop(function))
      PUSH(arena, straight, *text);
  }
  return straight;
}
