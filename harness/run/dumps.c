#include "harness/run/dumps.h"

#include "harness/read/text.h"
#include "harness/run/flags.h"
#include "harness/run/process.h"

#include <glib.h>
#include <stdlib.h>

// `# *** IR Dump After Title (name) ***:`, where IR has neither the # nor the colon.
static bool read_header(Arena *arena, Line line, Dump *dump) {
  const char *at =
      line.start + (starts_with(line.start, "# ") || starts_with(line.start, "; ") ? 2 : 0);
  if (!starts_with(at, "*** IR Dump "))
    return false;
  char *title = arena_strndup(arena, at, line.end - at) + strlen("*** IR Dump ");
  char *end = g_strrstr(title, ") ***"),
       *name = end ? g_strrstr_len(title, end - title, " (") : NULL;
  if (!name)
    return false;
  *end = *name = 0;
  *dump = (Dump){.pass = name + 2, .title = title + strcspn(title, " ") + 1};
  return true;
}

static bool ends_code(const char *line) {
  return starts_with(line, "# End machine code") || starts_with(line, "PLEASE submit") ||
         starts_with(line, "Stack dump:") || starts_with(line, "LLVM ERROR") ||
         starts_with(line, "BISECT: ");
}

// Leaves out what comes and goes with the analyses: slot numbers, and the function's properties.
static void add_code_line(GString *code, Line line) {
  const char *at = line.start + strspn(line.start, G_CSET_DIGITS);
  at = at > line.start && starts_with(at, "B\t") ? at + 2 : line.start + (*line.start == '\t');
  if (at < line.end && !starts_with(at, "# Machine code for") &&
      !starts_with(at, "; Function Attrs"))
    g_string_append_c(g_string_append_len(code, at, line.end - at), '\n');
}

// A pass over loops prints once for each, and is one step of the pipeline.
static void add_dump(Arena *arena, Dumps *dumps, GHashTable *runs, Dump dump) {
  Dump *last = dumps->count ? &dumps->items[dumps->count - 1] : NULL;
  if (last && !strcmp(last->title, dump.title)) {
    last->code = dump.code;
    last->optional = MAX(last->optional, dump.optional);
    return;
  }
  unsigned earlier = GPOINTER_TO_UINT(g_hash_table_lookup(runs, dump.pass));
  g_hash_table_insert(runs, (char *)dump.pass, GUINT_TO_POINTER(earlier + 1));
  if (earlier)
    dump.pass = arena_printf(arena, "%s,%u", dump.pass, earlier);
  PUSH(arena, *dumps, dump);
}

static Dumps read_dumps(Arena *arena, const char *log, const char *function) {
  static const char bisect[] = "BISECT: running pass (";
  const char *ours = arena_printf(arena, " on function (%s)", function);
  g_autoptr(GHashTable) runs = g_hash_table_new(g_str_hash, g_str_equal);
  g_autoptr(GString) code = g_string_new(NULL);
  Dumps dumps = {0};
  Dump open = {0}, next;
  uint32_t optional = 0;
  for (Line line = first_line(log, 1);; line = next_line(line)) {
    bool is_header = read_header(arena, line, &next);
    if (open.pass && (is_header || !*line.start || ends_code(line.start))) {
      open.code = arena_strdup(arena, code->str);
      add_dump(arena, &dumps, runs, open);
      open.pass = NULL;
    }
    if (!*line.start)
      return dumps;
    size_t length = line.end - line.start;
    if (is_header) {
      open = next;
      open.optional = optional;
      optional = 0;
      g_string_truncate(code, 0);
    } else if (open.pass) {
      add_code_line(code, line);
    } else if (starts_with(line.start, bisect) &&
               (memmem(line.start, length, ours, strlen(ours)) ||
                !g_strstr_len(line.start, (gssize)length, " on function ("))) {
      optional = strtoul(line.start + strlen(bisect), NULL, 10);
    }
  }
}

Dumps compile_dumps(Arena *arena, const Compilation *compilation, DumpSide side) {
  Arena *scratch = arena_new();
  Strings words = WORDS(scratch, side == DUMP_BEFORE ? "-print-before-all" : "-print-after-all",
                        arena_printf(scratch, "-filter-print-funcs=%s", compilation->only));
  if (!flags_value(compilation->flags, "opt-bisect-limit"))
    PUSH(scratch, words, "-opt-bisect-limit=-1");
  Dumps dumps = read_dumps(arena, compile_log(scratch, compilation, words), compilation->only);
  arena_free(scratch);
  return dumps;
}
