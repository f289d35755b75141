#include "harness/output/json.h"

#include "harness/read/spelling.h"

#include <glib.h>
#include <math.h>

json_t *json_from_text(const char *text) {
  g_autofree char *valid = text ? spelled_as_utf8(text) : NULL;
  return json_string(valid);
}

json_t *json_from_strings(Strings strings) {
  json_t *array = json_array();
  EACH (text, strings)
    json_array_append_new(array, json_from_text(*text));
  return array;
}

static json_t *json_from_bindings(Bindings bindings) {
  json_t *object = json_object();
  EACH (binding, bindings) {
    g_autofree char *name = spelled_as_utf8(binding->name);
    json_object_set_new(object, name, json_from_text(binding->value));
  }
  return object;
}

// Takes the array or object, and gives NULL in place of an empty one.
static json_t *unless_empty(json_t *value) {
  if (json_array_size(value) || json_object_size(value))
    return value;
  json_decref(value);
  return NULL;
}

json_t *json_from_counterexample(const Counterexample *counterexample) {
  // clang-format off
  return json_pack("{so so so so* so* so* so* so*}",
                   "inputs", json_from_bindings(counterexample->inputs),
                   "expected", json_from_bindings(counterexample->expected),
                   "actual", json_from_bindings(counterexample->actual),
                   "passed", unless_empty(json_from_bindings(counterexample->passed)),
                   "choices", unless_empty(json_from_bindings(counterexample->choices)),
                   "memory", unless_empty(json_from_bindings(counterexample->memory)),
                   "functions", unless_empty(json_from_bindings(counterexample->functions)),
                   "remarks", unless_empty(json_from_strings(counterexample->remarks)));
  // clang-format on
}

static void add_audit_and_error(json_t *object, const Result *result) {
  if (result->audit)
    json_object_set_new(
        object, "audit",
        json_string(result->audit == AUDIT_CONFIRMED ? "confirmed" : "unconfirmed"));
  if (result->executed)
    json_object_set_new(object, "executed", json_string(result->executed));
  if (result->execution)
    json_object_set_new(object, "execution", json_from_text(result->execution));
  if (!result->worst.inputs)
    return;
  json_object_set_new(object, "max_ulp", json_real(result->worst.ulp));
  json_object_set_new(object, "max_ulp_at", json_from_bindings(result->worst.at));
  json_object_set_new(object, "max_ulp_inputs", json_integer((json_int_t)result->worst.inputs));
  json_object_set_new(object, "max_ulp_exhaustive", json_boolean(result->worst.all_inputs));
}

json_t *json_from_blame(const Blame *blame) {
  return json_pack("{so* so* so*}", "pass", json_from_text(blame->pass), "pass_before",
                   json_from_text(blame->before), "pass_after", json_from_text(blame->after));
}

json_t *json_from_case(const Case *item) {
  Arena *arena = arena_new();
  const Result *result = &item->result;
  const Counterexample *counterexample = result->counterexample;
  const char *replay = counterexample && item->source.count ? case_replay(arena, item) : NULL;
  // clang-format off
  json_t *object = json_pack("{so so so ss sf so* so* so* so* so* so* so* so* so* so* so*}",
      "file", json_from_text(item->file),
      "function", json_from_text(item->function),
      "config", json_from_text(item->config),
      "verdict", verdict_name(result->verdict),
      "seconds", round(result->seconds * 1e4) / 1e4,
      "line", item->line ? json_integer(item->line) : NULL,
      "lowering", json_from_text(item->lowering),
      "compiler", json_from_text(item->compiler ? item->compiler->label : NULL),
      "method", json_from_text(result->method),
      "reason", json_from_text(result->reason),
      "kind", json_from_text(result->kind),
      "tested", result->verdict == VERDICT_TESTED ? json_integer((json_int_t)result->tested) : NULL,
      "assumes", unless_empty(json_from_strings(result->assumes)),
      "frames", unless_empty(json_from_strings(item->frames)),
      "counterexample", counterexample ? json_from_counterexample(counterexample) : NULL,
      "replay", json_from_text(replay));
  // clang-format on
  add_audit_and_error(object, result);
  json_object_update_new(object, json_from_blame(&item->blame));
  if (item->base)
    json_object_set_new(object, "base", json_string(verdict_name(item->base_verdict)));
  arena_free(arena);
  return object;
}

void json_print_line(FILE *out, json_t *value) {
  json_dumpf(value, out, JSON_COMPACT | JSON_REAL_PRECISION(10));
  fputc('\n', out);
  fflush(out);
  json_decref(value);
}
