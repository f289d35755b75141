#include "harness/output/terminal.h"

#include "harness/read/spelling.h"
#include "harness/run/flags.h"
#include "harness/run/process.h"

#include <glib.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// A longer list shows its start and its end. The JSON and the replay command have all of it.
enum {
  FEW_OUTPUTS = 8,
  BYTES_PER_LINE = 16,
  MOST_LINES = 48,
  MOST_FRAMES = 6,
  TRACE_COLUMN = 64,
  LONGEST_SOURCE_LINE = 400
};

#define RED "\033[1;31m"
#define GREEN "\033[1;32m"
#define YELLOW "\033[1;33m"
#define PLAIN "\033[0m"

static bool output_has_color(FILE *out) {
  const char *refusal = g_getenv("NO_COLOR");
  return !(refusal && *refusal) && g_strcmp0(g_getenv("TERM"), "dumb") && isatty(fileno(out));
}

const char *printable(Arena *arena, const char *text) {
  g_autofree char *valid = spelled_as_utf8(text);
  g_autoptr(GString) shown = g_string_new("");
  for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
    gunichar character = g_utf8_get_char(at);
    // XML forbids U+FFFE and U+FFFF.
    if ((g_unichar_iscntrl(character) && character != '\t') || (character | 1) == 0xffff)
      g_string_append_printf(shown, "\\%02X", character);
    else
      g_string_append_unichar(shown, character);
  }
  return arena_strdup(arena, shown->str);
}

// Prints one line, on which no text from an input can move the cursor or start another.
__attribute__((format(printf, 2, 3))) static void print_line(FILE *out, const char *format, ...) {
  Arena *arena = arena_new();
  va_list values;
  va_start(values, format);
  fprintf(out, "%s\n", printable(arena, arena_vprintf(arena, format, values)));
  va_end(values);
  arena_free(arena);
}

static void print_colored(FILE *out, const char *color, const char *word) {
  if (*color && output_has_color(out))
    fprintf(out, "%s%s" PLAIN, color, word);
  else
    fputs(word, out);
}

static void print_caret(FILE *out, const char *line, uint32_t column) {
  print_line(out, "%s", line);
  // Tabs are repeated, and the later bytes of a UTF-8 character take no room.
  for (uint32_t i = 0; i + 1 < column && line[i]; i++)
    if ((line[i] & 0xc0) != 0x80)
      fputc(line[i] == '\t' ? '\t' : ' ', out);
  print_colored(out, GREEN, "^");
  fputc('\n', out);
}

void print_diagnostic(FILE *out, const Diagnostic *diagnostic) {
  Arena *arena = arena_new();
  const char *path = diagnostic->path ? diagnostic->path : "lowproof";
  fputs(printable(arena, strcmp(path, "-") ? path : "<stdin>"), out);
  if (diagnostic->path && diagnostic->line)
    fprintf(out, ":%u:%u", diagnostic->line, MAX(diagnostic->column, 1));
  fputs(": ", out);
  print_colored(out, RED, "error:");
  g_auto(GStrv) lines = g_strsplit(*diagnostic->message ? diagnostic->message : " ", "\n", -1);
  for (char **line = lines; *line; line++)
    print_line(out, " %s", *line);
  if (diagnostic->source_line && strlen(diagnostic->source_line) <= LONGEST_SOURCE_LINE)
    print_caret(out, diagnostic->source_line, diagnostic->column);
  arena_free(arena);
}

// Whether the line at `index` is left out of a long list. Prints the gap at the first such line.
static bool is_elided(FILE *out, uint32_t index, uint32_t count, const char *indent) {
  if (count <= MOST_LINES || index < MOST_LINES / 2 || index >= count - MOST_LINES / 2 + 1)
    return false;
  if (index == MOST_LINES / 2)
    fprintf(out, "%s... %u more\n", indent, count - MOST_LINES + 1);
  return true;
}

// The length of `memoryN[` if the binding is a byte of memory, and then its address; else 0.
static int memory_byte(const Binding *binding, uint64_t *address) {
  const char *bracket = strchr(binding->name, '[');
  if (!g_str_has_prefix(binding->name, "memory") || !bracket ||
      !g_str_has_prefix(binding->value, "0x"))
    return 0;
  char *end;
  *address = strtoull(bracket + 1, &end, 16);
  return strcmp(end, "]") ? 0 : (int)(bracket + 1 - binding->name);
}

// How many bindings, from this one on, are consecutive bytes of one memory that fit a line.
static uint32_t run_of_bytes(const Binding *first, uint32_t available) {
  uint64_t start = 0, address = 0;
  int prefix = memory_byte(first, &start);
  uint32_t count = 1;
  while (prefix && count < MIN(available, BYTES_PER_LINE) && memory_byte(first + count, &address) &&
         !strncmp(first->name, first[count].name, prefix) && address == start + count)
    count++;
  return count;
}

// Consecutive bytes become one binding, lowest address first: memory0[0x10..0x12] = 01 ff 00.
static Bindings merge_bytes(Arena *arena, Bindings bindings) {
  Bindings merged = {0};
  for (uint32_t at = 0, count; at < bindings.count; at += count) {
    const Binding *first = &bindings.items[at];
    PUSH(arena, merged, *first);
    count = run_of_bytes(first, bindings.count - at);
    if (count == 1)
      continue;
    Strings bytes = {0};
    for (uint32_t i = 0; i < count; i++)
      PUSH(arena, bytes, arena_printf(arena, "%02lx", strtoul(first[i].value, NULL, 16)));
    merged.items[merged.count - 1] = (Binding){
        .name = arena_printf(arena, "%.*s..%s", (int)strlen(first->name) - 1, first->name,
                             strchr(first[count - 1].name, '[') + 1),
        .value = words_join(arena, bytes, " "),
    };
  }
  return merged;
}

void print_bindings(FILE *out, const char *label, Bindings bindings) {
  Arena *arena = arena_new();
  bindings = merge_bytes(arena, bindings);
  EACH (binding, bindings) {
    if (is_elided(out, binding - bindings.items, bindings.count, "            "))
      continue;
    if (binding->note)
      print_line(out, "  %-9s %s = %s  (%s)", label, binding->name, binding->value, binding->note);
    else
      print_line(out, "  %-9s %s = %s", label, binding->name, binding->value);
  }
  arena_free(arena);
}

void print_trace(FILE *out, const char *label, Trace trace) {
  if (trace.count)
    fprintf(out, "  %s:\n", label);
  int width = 0;
  EACH (line, trace)
    width = MAX(width, MIN((int)strlen(line->text), TRACE_COLUMN));
  EACH (line, trace) {
    if (is_elided(out, line - trace.items, trace.count, "    "))
      continue;
    if (line->value && *line->value)
      print_line(out, "    %-*s  %s", width, line->text, line->value);
    else
      print_line(out, "    %s", line->text);
  }
}

// Of many outputs, those that agree would only hide those that do not.
static void print_outputs(FILE *out, Bindings expected, Bindings actual) {
  Arena *arena = arena_new();
  Bindings differing[2] = {0};
  for (uint32_t i = 0; i < expected.count && expected.count == actual.count; i++) {
    if (!strcmp(expected.items[i].name, actual.items[i].name) &&
        !strcmp(expected.items[i].value, actual.items[i].value))
      continue;
    PUSH(arena, differing[0], expected.items[i]);
    PUSH(arena, differing[1], actual.items[i]);
  }
  bool shorten = expected.count > FEW_OUTPUTS && differing[0].count;
  print_bindings(out, "expected", shorten ? differing[0] : expected);
  print_bindings(out, "actual", shorten ? differing[1] : actual);
  if (shorten && differing[0].count < expected.count)
    fprintf(out, "            and %u more that agree\n", expected.count - differing[0].count);
  arena_free(arena);
}

// Machine code has every register as an input. One that is zero goes without saying, and one that
// carries an argument is shown with that in it.
static void print_inputs(FILE *out, const Counterexample *counterexample) {
  Arena *arena = arena_new();
  Bindings inputs = {0};
  EACH (input, counterexample->inputs) {
    bool needless =
        counterexample->passed.count && strchr("$&", *input->name) && !strcmp(input->value, "0x0");
    EACH (carrier, counterexample->passed)
      needless |= !strcmp(carrier->name, input->name);
    if (!needless)
      PUSH(arena, inputs, *input);
  }
  print_bindings(out, "input", inputs);
  print_bindings(out, "passed", counterexample->passed);
  arena_free(arena);
}

void print_counterexample(FILE *out, const Counterexample *counterexample) {
  print_inputs(out, counterexample);
  print_bindings(out, "choice", counterexample->choices);
  print_bindings(out, "memory", counterexample->memory);
  print_bindings(out, "function", counterexample->functions);
  print_outputs(out, counterexample->expected, counterexample->actual);
  EACH (remark, counterexample->remarks)
    print_line(out, "  %s", *remark);
  print_trace(out, "after", counterexample->after);
}

static void print_lines(FILE *out, const char *side, const char *pass, char **lines,
                        uint32_t count) {
  print_line(out, "  %s %s:", side, pass);
  for (uint32_t i = 0; i < count; i++)
    if (!is_elided(out, i, count, "    ") && *lines[i])
      print_line(out, "    %s", lines[i] + (starts_with(lines[i], "  ") ? 2 : 0));
}

// Of a long function, only the part that the pass changed.
void print_blame(FILE *out, const Blame *blame, bool with_after) {
  enum { CONTEXT = 3 };
  if (!blame->pass)
    return;
  print_line(out, "  pass      %s%s%s%s", blame->pass, blame->title ? "  (" : "",
             blame->title ?: "", blame->title ? ")" : "");
  g_auto(GStrv) before = g_strsplit(blame->before ?: "", "\n", -1);
  g_auto(GStrv) after = g_strsplit(blame->after ?: "", "\n", -1);
  uint32_t counts[] = {g_strv_length(before), g_strv_length(after)}, head = 0, tail = 0;
  uint32_t shorter = MAX(counts[0], counts[1]) > MOST_LINES ? MIN(counts[0], counts[1]) : 0;
  while (head < shorter && !strcmp(before[head], after[head]))
    head++;
  while (head + tail < shorter &&
         !strcmp(before[counts[0] - tail - 1], after[counts[1] - tail - 1]))
    tail++;
  head -= MIN(head, CONTEXT);
  tail -= MIN(tail, CONTEXT);
  if (counts[0])
    print_lines(out, "before", blame->pass, before + head, counts[0] - head - tail);
  if (counts[1] && with_after)
    print_lines(out, "after", blame->pass, after + head, counts[1] - head - tail);
}

// The flags that tell one RUN line from another, and last the passes.
static Strings telling_flags(Arena *arena, Strings flags) {
  static const char *const routine[] = {"verify-machineinstrs",
                                        "global-isel",
                                        "global-isel-abort",
                                        "pass-remarks-missed",
                                        "simplify-mir",
                                        "S",
                                        "x"};
  static const char *const passes[] = {"run-pass", "stop-after", "passes", "p"};
  for (size_t i = 0; i < COUNT_OF(routine); i++)
    flags = flags_without(arena, flags, routine[i]);
  if (flags_value(flags, "mcpu"))
    flags = flags_without(arena, flags_without(arena, flags, "mtriple"), "march");
  Strings names = {0};
  for (size_t i = 0; i < COUNT_OF(passes); i++) {
    EACH (flag, flags) {
      const char *pass = flags_value((Strings){flag, 1, 1}, passes[i]);
      if (pass)
        PUSH(arena, names, pass);
    }
    flags = flags_without(arena, flags, passes[i]);
  }
  Strings parts = flags.count ? WORDS(arena, words_join(arena, flags, " ")) : flags;
  words_append(arena, &parts, names);
  return parts;
}

static const char *origin(Arena *arena, const Case *item) {
  Strings parts = {0};
  if (item->lowering)
    PUSH(arena, parts, item->lowering);
  if (item->compiler) {
    PUSH(arena, parts, item->compiler->label);
    words_append(arena, &parts, telling_flags(arena, item->flags));
  } else if (*item->config) {
    PUSH(arena, parts, item->config);
  }
  return parts.count ? arena_printf(arena, "  (%s)", words_join(arena, parts, ", ")) : "";
}

static const char *detail(Arena *arena, const Result *result, bool known) {
  Strings parts = {0};
  if (known)
    PUSH(arena, parts, "known");
  if (result->verdict == VERDICT_TESTED)
    PUSH(arena, parts, arena_printf(arena, "%" PRIu64 " inputs agreed", result->tested));
  if (result->method && (result->verdict == VERDICT_PROVED || result->verdict == VERDICT_BOUNDED))
    PUSH(arena, parts, arena_printf(arena, "by %s", result->method));
  if (result->kind && strcmp(result->kind, "value") != 0)
    PUSH(arena, parts, result->kind);
  if (result->reason)
    PUSH(arena, parts, result->reason);
  return parts.count ? arena_printf(arena, "  %s", words_join(arena, parts, "; ")) : "";
}

static const char *verdict_color(Verdict verdict) {
  int code = verdict_exit_code(verdict);
  return verdict == VERDICT_PROVED ? GREEN : code == 0 ? "" : code == 3 ? YELLOW : RED;
}

static void print_worst_error(FILE *out, Arena *arena, const WorstError *worst) {
  const char *at = "";
  EACH (input, worst->at)
    at = arena_printf(arena, "%s%s %s = %s%s%s%s", at, *at ? "," : " at", input->name, input->value,
                      input->note ? " (" : "", input->note ?: "", input->note ? ")" : "");
  print_line(out, "  max_ulp   %.9g%s; the worst of %s%" PRIu64 " inputs", worst->ulp, at,
             worst->all_inputs ? "all " : "", worst->inputs);
}

void print_case(FILE *out, const Case *item, bool known) {
  Arena *arena = arena_new();
  const Result *result = &item->result;
  print_colored(out, known ? YELLOW : verdict_color(result->verdict),
                verdict_name(result->verdict));
  const char *place =
      item->line ? arena_printf(arena, "%s:%u", item->file, item->line) : item->file;
  print_line(out, "  %s%s%s", *item->function ? item->function : place, origin(arena, item),
             detail(arena, result, known));
  if (result->audit)
    print_line(out, "  audit     %sconfirmed", result->audit == AUDIT_CONFIRMED ? "" : "un");
  if (result->execution)
    print_line(out, "  executed  %s: %s", result->executed ?: "no", result->execution);
  if (result->worst.inputs)
    print_worst_error(out, arena, &result->worst);
  EACH (assumption, result->assumes)
    print_line(out, "  assumes   %s", *assumption);
  if (item->base)
    print_line(out, "  base      %s with %s", verdict_name(item->base_verdict), item->base->label);
  if (!known && verdict_exit_code(result->verdict) == 1) {
    if (result->counterexample)
      print_counterexample(out, result->counterexample);
    for (uint32_t i = 0; i < MIN(item->frames.count, MOST_FRAMES); i++)
      print_line(out, "  in        %s", item->frames.items[i]);
    // The trace of a single pass shows what it made.
    const char *flag;
    bool traced = result->counterexample &&
                  (item->sole_pass || flags_passes(arena, item->flags, &flag).count == 1);
    print_blame(out, &item->blame, !traced);
    print_line(out, "  at        %s", place);
    if (result->counterexample && item->source.count)
      print_line(out, "  replay    %s", case_replay(arena, item));
  }
  arena_free(arena);
}

const char *case_text(Arena *arena, const Case *item, bool known) {
  char *text = NULL;
  size_t size = 0;
  FILE *stream = open_memstream(&text, &size);
  if (!stream)
    return "";
  if (item->error.message)
    print_diagnostic(stream, &item->error);
  else
    print_case(stream, item, known);
  fclose(stream);
  const char *copy = arena_strdup(arena, text);
  free(text);
  return copy;
}
