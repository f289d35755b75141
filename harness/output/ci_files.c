#include "harness/output/ci_files.h"

#include "harness/output/json.h"
#include "harness/output/terminal.h"

#include <glib.h>
#include <string.h>

Record record_from_case(Arena *arena, const Case *item, bool accepted) {
  const Result *result = &item->result;
  bool in_other_file = result->verdict == VERDICT_ERROR && item->error.path;
  return (Record){
      .file = arena_strdup(arena, in_other_file ? item->error.path : item->file),
      .function = printable(arena, item->function),
      .config = printable(arena, item->config),
      .line = in_other_file ? item->error.line : item->line,
      .verdict = result->verdict,
      .accepted = accepted,
      .reason = result->reason ? printable(arena, result->reason) : NULL,
      .text = verdict_exit_code(result->verdict) ? case_text(arena, item, false) : NULL,
      .seconds = result->seconds,
  };
}

__attribute__((format(printf, 2, 3))) static void print_xml(FILE *out, const char *format, ...) {
  va_list values;
  va_start(values, format);
  g_autofree char *escaped = g_markup_vprintf_escaped(format, values);
  va_end(values);
  fputs(escaped, out);
}

typedef enum { JUNIT_PASSED, JUNIT_FAILURE, JUNIT_ERROR, JUNIT_SKIPPED, JUNIT_COUNT } JunitOutcome;

static JunitOutcome junit_outcome(const Record *record) {
  int code = verdict_exit_code(record->verdict);
  if (record->verdict == VERDICT_SKIPPED || record->accepted)
    return JUNIT_SKIPPED;
  return code == 0 ? JUNIT_PASSED : code == 2 ? JUNIT_ERROR : JUNIT_FAILURE;
}

static void print_junit_counts(FILE *out, Records records) {
  unsigned counts[JUNIT_COUNT] = {0};
  double seconds = 0;
  EACH (record, records) {
    counts[junit_outcome(record)]++;
    seconds += record->seconds;
  }
  fprintf(out, " tests=\"%u\" failures=\"%u\" errors=\"%u\" skipped=\"%u\" time=\"%.3f\">\n",
          records.count, counts[JUNIT_FAILURE], counts[JUNIT_ERROR], counts[JUNIT_SKIPPED],
          seconds);
}

static void print_junit_case(FILE *out, const char *suite, const Record *record) {
  static const char *const elements[JUNIT_COUNT] = {NULL, "failure", "error", "skipped"};
  print_xml(out, "    <testcase classname=\"%s\" name=\"%s%s%s\" time=\"%.3f\"", suite,
            *record->function ? record->function : suite, *record->config ? " " : "",
            record->config, record->seconds);
  const char *element = elements[junit_outcome(record)];
  if (element)
    print_xml(out, ">\n      <%s message=\"%s%s%s\">%s</%s>\n    </testcase>\n", element,
              verdict_name(record->verdict), record->reason ? ": " : "", record->reason ?: "",
              record->text ?: "", element);
  else
    fputs("/>\n", out);
}

void write_junit(FILE *out, Records records) {
  Arena *arena = arena_new();
  fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"lowproof\"", out);
  print_junit_counts(out, records);
  for (uint32_t start = 0, end = 0; start < records.count; start = end) {
    while (end < records.count && !strcmp(records.items[end].file, records.items[start].file))
      end++;
    Records suite = {records.items + start, end - start, 0};
    const char *name = printable(arena, records.items[start].file);
    print_xml(out, "  <testsuite name=\"%s\"", name);
    print_junit_counts(out, suite);
    EACH (record, suite)
      print_junit_case(out, name, record);
    fputs("  </testsuite>\n", out);
  }
  fputs("</testsuites>\n", out);
  arena_free(arena);
}

static json_t *sarif_rules(void) {
  static const char *const meanings[VERDICT_COUNT] = {
      [VERDICT_BOUNDED] = "The lowering was proved only up to a bound.",
      [VERDICT_TESTED] = "No proof was found in time, and the tested inputs agreed.",
      [VERDICT_UNSUPPORTED] = "The function uses something that lowproof does not model.",
      [VERDICT_REFUTED] = "The lowering changes what the function computes.",
      [VERDICT_INVALID] = "The compiler's output is malformed.",
      [VERDICT_CRASH] = "The compiler died.",
      [VERDICT_HANG] = "The compiler passed its time or memory limit.",
      [VERDICT_ERROR] = "The input could not be read, or lowproof failed.",
  };
  json_t *rules = json_array();
  for (Verdict verdict = VERDICT_PROVED; verdict < VERDICT_COUNT; verdict++)
    if (meanings[verdict])
      json_array_append_new(rules, json_pack("{ss s{ss}}", "id", verdict_name(verdict),
                                             "shortDescription", "text", meanings[verdict]));
  return rules;
}

// In a message, single braces stand for arguments.
static json_t *sarif_message(const char *text) {
  g_autoptr(GString) escaped = g_string_new(text);
  g_string_replace(escaped, "{", "{{", 0);
  g_string_replace(escaped, "}", "}}", 0);
  return json_from_text(escaped->str);
}

static json_t *sarif_result(const Record *record) {
  g_autofree char *uri = g_path_is_absolute(record->file)
                             ? g_filename_to_uri(record->file, NULL, NULL)
                             : g_uri_escape_string(record->file, "/", false);
  // clang-format off
  return json_pack("{ss ss s{so} s[{s{s{ss*} s{si}} s[{ss ss}]}] so}",
      "ruleId", verdict_name(record->verdict),
      "level", verdict_exit_code(record->verdict) == 3 ? "warning" : "error",
      "message", "text", sarif_message(record->text),
      "locations",
        "physicalLocation", "artifactLocation", "uri", uri, "region", "startLine", MAX(record->line, 1),
        "logicalLocations", "name", record->function, "kind", "function",
      "suppressions", record->accepted ? json_pack("[{ss}]", "kind", "external") : json_array());
  // clang-format on
}

void write_sarif(FILE *out, Records records) {
  json_t *results = json_array();
  EACH (record, records)
    if (record->text)
      json_array_append_new(results, sarif_result(record));
  // clang-format off
  json_auto_t *log = json_pack("{ss ss s[{s{s{ss ss so}} so}]}",
      "$schema", "https://json.schemastore.org/sarif-2.1.0.json",
      "version", "2.1.0",
      "runs",
        "tool", "driver", "name", "lowproof", "version", LOWPROOF_VERSION, "rules", sarif_rules(),
        "results", results);
  // clang-format on
  json_dumpf(log, out, JSON_INDENT(2));
  fputc('\n', out);
}
