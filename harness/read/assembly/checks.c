// A pattern that hides something becomes a character that no assembler takes. So it does no harm in
// a comment, and anywhere else makes its function unsupported.
#include "harness/read/assembly/checks.h"

#include "harness/read/assembly/reader.h"
#include "harness/read/text.h"

#define HIDDEN "`?`"

static const char partial[] = "its CHECK lines were not generated: they do not list a whole body";

typedef struct {
  Arena *arena;
  GHashTable *numbers; // of the functions by name, from 1
  bool mach_o;
  GString *text;
  CheckedAssembly result;
  CheckedFunction *open;
  bool at_start; // the open function has only its label so far
} Rebuilder;

// If the line is a directive of one of the prefixes, returns its suffix (`-NEXT: ...`, `: ...`).
static const char *directive_suffix(Strings prefixes, Line line) {
  const char *text = skip_blanks(line.start);
  if (*text != ';')
    return NULL;
  text = skip_blanks(text + strspn(text, ";"));
  EACH (prefix, prefixes) {
    const char *suffix = starts_with(text, *prefix) ? text + strlen(*prefix) : "";
    static const char *const kinds[] = {
        ":", "-NEXT:", "-LABEL:", "-SAME:", "-EMPTY:", "-NOT:", "-DAG:", "-COUNT-", "{LITERAL}:"};
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
      if (starts_with(suffix, kinds[i]))
        return suffix;
  }
  return NULL;
}

// What the scripts write so that one set of lines serves several targets, or NULL.
static const char *known_text(const Rebuilder *rebuilder, const char *regex, const char *before) {
  static const char *const blanks[] = {"$", "^", " *", " *$", "  $", " $", "_?", NULL};
  if (is_one_of(regex, blanks))
    return "";
  if (!strcmp(regex, "\\.?"))
    return rebuilder->mach_o ? "" : ".";
  if (!strcmp(regex, "[l|q]") && g_str_has_suffix(before, "ret"))
    return "";
  return starts_with(regex, "\\.?LCPI") ? rebuilder->mach_o ? "LCPI" : ".LCPI" : NULL;
}

static const char *plain_text(const Rebuilder *rebuilder, const char *at) {
  g_autoptr(GString) text = g_string_new(NULL);
  while (*at) {
    const char *end = starts_with(at, "{{") ? strstr(at, "}}") : NULL;
    if (end) {
      const char *regex = arena_strndup(rebuilder->arena, at + 2, end - at - 2);
      g_string_append(text, known_text(rebuilder, regex, text->str) ?: HIDDEN);
      at = end + 2;
    } else if (starts_with(at, "[[")) {
      g_string_append(text, HIDDEN);
      break;
    } else {
      g_string_append_c(text, *at++);
    }
  }
  // An assembler takes anything inside a string.
  bool in_string = strstr(text->str, HIDDEN) && strchr(text->str, '"');
  return in_string ? HIDDEN : arena_strdup(rebuilder->arena, text->str);
}

static void start_function(Rebuilder *rebuilder, const char *label) {
  const char *name = assembly_name(rebuilder->arena, &label) ?: "";
  uint32_t number = GPOINTER_TO_UINT(g_hash_table_lookup(rebuilder->numbers, name));
  if (!number && *name == '_')
    number = GPOINTER_TO_UINT(g_hash_table_lookup(rebuilder->numbers, ++name));
  rebuilder->open = number ? &rebuilder->result.functions[number - 1] : NULL;
  if (!rebuilder->open)
    return;
  if (rebuilder->open->labelled) {
    rebuilder->open->fault = "it has two sets of CHECK lines for these prefixes";
    rebuilder->open = NULL;
    return;
  }
  rebuilder->open->labelled = rebuilder->result.any = rebuilder->at_start = true;
  rebuilder->open->fault = strpbrk(name, "\"\\") ? partial : NULL;
  g_string_append_printf(rebuilder->text, "\"%s%s\":", rebuilder->mach_o ? "_" : "", name);
}

// The scripts skip from the label to the next line, which is never an instruction.
static bool opens_body(const char *text) {
  return strstr(text, "%bb.0:") || strstr(text, "BB#0:") || starts_with(text, ".cfi_startproc") ||
         starts_with(text, ".seh_proc") || starts_with(text, ".amd_kernel_code_t") ||
         starts_with(text, ".fnstart") || strstr(text, "func_begin") || strstr(text, "$local:");
}

static void add_directive(Rebuilder *rebuilder, const char *suffix, Line line) {
  const char *pattern = skip_blanks(suffix + strcspn(suffix, ":\n") + 1);
  pattern = MIN(pattern, line.end);
  const char *text =
      plain_text(rebuilder, arena_strndup(rebuilder->arena, pattern, line.end - pattern));
  if (starts_with(suffix, "-LABEL:")) {
    if (rebuilder->open && rebuilder->at_start)
      rebuilder->open->fault = partial;
    start_function(rebuilder, text);
    return;
  }
  if (!rebuilder->open || starts_with(suffix, "-EMPTY:"))
    return;
  if (starts_with(suffix, "-NEXT:") || (*suffix == ':' && rebuilder->at_start && opens_body(text)))
    g_string_append_printf(rebuilder->text, "\t%s", rebuilder->open->fault ? "" : text);
  else
    rebuilder->open->fault = partial;
  rebuilder->at_start = false;
}

CheckedAssembly assembly_from_checks(Arena *arena, const char *text, const Module *test,
                                     Strings prefixes, const char *triple) {
  g_autoptr(GHashTable) numbers = g_hash_table_new(g_str_hash, g_str_equal);
  g_autoptr(GString) assembly = g_string_new(NULL);
  for (uint32_t i = 0; i < test->functions.count; i++)
    g_hash_table_insert(numbers, (char *)test->functions.items[i].name, GUINT_TO_POINTER(i + 1));
  Rebuilder rebuilder = {arena, numbers, triple_is_mach_o(triple), assembly,
                         .result.functions = NEW(arena, CheckedFunction, test->functions.count)};
  for (Line line = first_line(text, 1); *line.start; line = next_line(line)) {
    const char *suffix = directive_suffix(prefixes, line);
    if (suffix)
      add_directive(&rebuilder, suffix, line);
    if (*line.start == '}' && rebuilder.open && rebuilder.at_start)
      rebuilder.open->fault = partial;
    if (*line.start == '}')
      rebuilder.open = NULL;
    g_string_append_c(assembly, '\n');
  }
  rebuilder.result.text = arena_strdup(arena, assembly->str);
  return rebuilder.result;
}

const char *assembly_checks_fault(const CheckedFunction *checked, const Function *read) {
  if (!checked->fault && read && read->unsupported && strstr(read->unsupported, HIDDEN))
    return "a CHECK line holds a regular expression";
  return checked->fault;
}
