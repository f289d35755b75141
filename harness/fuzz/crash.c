#include "harness/fuzz/crash.h"

#include "harness/output/json.h"
#include "harness/run/cleanup.h"

#include <errno.h>
#include <glib.h>

enum { NOTE_VERSION = 1 };

typedef struct {
  const char *label;
  FuzzTarget target;
} BuiltTarget;

struct Replayer {
  Arena *arena;
  const char *folder;
  LIST(BuiltTarget) built;
};

const char *crash_label(Arena *arena, const char *path, const char **error) {
  char line[FUZZ_MAX_LINE + 1] = "";
  FILE *file = fopen(path, "rbe");
  const char *problem = file ? NULL : g_strerror(errno);
  if (file && !fgets(line, sizeof line, file) && ferror(file))
    problem = g_strerror(errno);
  if (file)
    fclose(file);
  if (g_str_has_prefix(line, FUZZ_HEADER) && g_str_has_suffix(line, "\n"))
    return g_strchomp(arena_strdup(arena, line + strlen(FUZZ_HEADER)));
  if (!problem)
    problem = g_str_has_prefix(line, FUZZ_MAGIC) ? "written by another version of `lowproof fuzz`"
                                                 : "not an input of a `lowproof fuzz` target";
  if (error)
    *error = problem;
  return NULL;
}

// The vector that the target printed before it aborted, or NULL.
static const uint8_t *printed_vector(Arena *arena, const char *log, uint32_t size) {
  const char *digits = strstr(log, FUZZ_MISMATCH);
  if (!digits || strspn(digits += strlen(FUZZ_MISMATCH), "0123456789abcdef") != 2 * (size_t)size)
    return NULL;
  uint8_t *vector = arena_alloc(arena, size);
  for (uint32_t i = 0; i < size; i++, digits += 2)
    vector[i] = g_ascii_xdigit_value(digits[0]) * 16 + g_ascii_xdigit_value(digits[1]);
  return vector;
}

static Result describe_crash(Arena *arena, const char *log) {
  g_autoptr(GRegex) pattern = g_regex_new(
      "[^\\s]+: runtime error: .*|(?<=ERROR: )\\w+Sanitizer: \\S+", G_REGEX_RAW, 0, NULL);
  g_autoptr(GMatchInfo) match = NULL;
  if (!g_regex_match(pattern, log, 0, &match))
    return (Result){.verdict = VERDICT_CRASH, .reason = "the fuzz target died"};
  g_autofree char *summary = g_match_info_fetch(match, 0);
  return (Result){
      .verdict = VERDICT_CRASH, .kind = "sanitizer", .reason = arena_strdup(arena, summary)};
}

Result crash_judge(Arena *arena, const FuzzSubject *subject, const FuzzTarget *target,
                   const char *path) {
  const char *log = engine_replay(arena, target, path, (Strings){0});
  if (!log)
    return (Result){.verdict = VERDICT_TESTED, .tested = 1};
  if (!strcmp(log, ENGINE_TIMED_OUT))
    return (Result){.verdict = VERDICT_HANG, .reason = log};
  const uint8_t *vector = printed_vector(arena, log, subject->size);
  if (!vector)
    return describe_crash(arena, log);
  Result result = subject_replay(arena, subject, vector);
  if (result.verdict == VERDICT_TESTED)
    result.reason = CRASH_FALSE_LEAD;
  return result;
}

const char *crash_note(Arena *arena, const char *path) {
  g_autofree char *folder = g_path_get_dirname(path), *name = g_path_get_basename(path);
  return arena_printf(arena, "%s/../findings/%s.json", folder, name);
}

// A file name need not be UTF-8, so it is stored as a URI. The name of a program on PATH stays one.
static json_t *json_from_path(const char *path, bool is_program) {
  if (!path || (is_program && !strchr(path, '/')))
    return json_from_text(path);
  g_autofree char *full = g_canonicalize_filename(path, NULL);
  g_autofree char *uri = g_filename_to_uri(full, NULL, NULL);
  return json_string(uri);
}

static json_t *json_from_request(const Request *request, const Case *item) {
  // clang-format off
  return json_pack("{so* so* so* so* so* so* so* so* sb sb si}",
      "file", request->before ? NULL : json_from_path(item->file, false),
      "before", json_from_path(request->before, false),
      "after", json_from_path(request->after, false),
      "llc", json_from_path(request->llc, true),
      "opt", json_from_path(request->opt, true),
      "flags", request->has_flags ? json_from_strings(request->flags) : NULL,
      "pass", json_from_text(request->pass),
      "target", json_from_text(request->target),
      "checks", request->checks,
      "strict_poison", request->options.strict_poison,
      "run_line", (int)item->run_line);
  // clang-format on
}

const char *crash_annotate(Arena *arena, const FuzzSubject *subject, const Request *request) {
  json_t *note = json_from_case(&subject->item);
  json_object_set_new(note, "version", json_integer(NOTE_VERSION));
  if (subject->user)
    json_object_set_new(note, "model", json_from_path(subject->user->path, false));
  if (!subject->entry)
    json_object_set_new(note, "request", json_from_request(request, &subject->item));
  char *text = json_dumps(note, JSON_INDENT(2) | JSON_REAL_PRECISION(10));
  const char *lines = arena_printf(arena, "%s\n", text);
  free(text);
  json_decref(note);
  return engine_write(arena, crash_note(arena, subject->crash), lines, strlen(lines));
}

static const char *text_field(Arena *arena, const json_t *object, const char *key) {
  const char *text = json_string_value(json_object_get(object, key));
  g_autofree char *path = text ? g_filename_from_uri(text, NULL, NULL) : NULL;
  return text ? arena_strdup(arena, path ? path : text) : NULL;
}

static Request request_from_note(Arena *arena, const json_t *note) {
  const json_t *stored = json_object_get(note, "request"),
               *flags = json_object_get(stored, "flags");
  Request request = {
      .function = text_field(arena, note, "function"),
      .before = text_field(arena, stored, "before"),
      .after = text_field(arena, stored, "after"),
      .llc = text_field(arena, stored, "llc"),
      .opt = text_field(arena, stored, "opt"),
      .has_flags = flags != NULL,
      .pass = text_field(arena, stored, "pass"),
      .target = text_field(arena, stored, "target"),
      .checks = json_is_true(json_object_get(stored, "checks")),
      .run_line = flags ? 0 : json_integer_value(json_object_get(stored, "run_line")),
      .options = {.strict_poison = json_is_true(json_object_get(stored, "strict_poison")),
                  .timeout = DEFAULT_TIMEOUT}};
  for (size_t i = 0; i < json_array_size(flags); i++)
    if (json_is_string(json_array_get(flags, i)))
      PUSH(arena, request.flags, arena_strdup(arena, json_string_value(json_array_get(flags, i))));
  const char *file = text_field(arena, stored, "file");
  if (file)
    PUSH(arena, request.operands, file);
  return request;
}

// The case may have changed since, so it takes the label that the file has.
static FuzzSubject find_case(Arena *arena, const char *path, const char *label) {
  json_t *note = json_load_file(crash_note(arena, path), 0, NULL);
  bool usable = json_integer_value(json_object_get(note, "version")) == NOTE_VERSION;
  Request request = request_from_note(arena, note);
  const char *config = text_field(arena, note, "config");
  json_decref(note);
  if (!usable || !request.function || !request.before != !request.after ||
      (!request.before && !request.operands.count))
    return subject_unreadable(path,
                              "an input for a user's case needs its note in ../findings, where "
                              "`lowproof fuzz` wrote it");
  Cases cases = cases_collect(arena, &request);
  const Case *chosen = cases.items;
  EACH (item, cases)
    if (!g_strcmp0(item->config, config))
      chosen = item;
  FuzzSubject subject = subject_of_case(arena, chosen);
  subject.label = label;
  return subject;
}

static FuzzSubject find_user_model(Arena *arena, const char *path, const char *label) {
  json_t *note = json_load_file(crash_note(arena, path), 0, NULL);
  const char *source = text_field(arena, note, "model"), *error = NULL;
  json_decref(note);
  if (!source)
    return subject_unreadable(path,
                              "an input for a user's model needs its note in ../findings, where "
                              "`lowproof fuzz` wrote it");
  const UserModel *user = user_model_load(arena, source, &error);
  FuzzSubject subject;
  if (user && subject_from_label(arena, label, user, &subject))
    return subject;
  return subject_unreadable(
      source, error ?: arena_printf(arena, "the model has no variant %s", strchr(label, '/') + 1));
}

static FuzzSubject find_subject(Arena *arena, const char *path) {
  const char *error = NULL, *label = crash_label(arena, path, &error);
  FuzzSubject subject;
  if (!label)
    return subject_unreadable(path, error);
  if (g_regex_match_simple("^case/[0-9a-f]+$", label, G_REGEX_RAW | G_REGEX_DOLLAR_ENDONLY, 0))
    return find_case(arena, path, label);
  if (g_regex_match_simple("^model-[0-9a-f]+/", label, G_REGEX_RAW, 0))
    return find_user_model(arena, path, label);
  if (!subject_from_label(arena, label, NULL, &subject))
    return subject_unreadable(path, arena_printf(arena, "the catalog has no variant %s", label));
  return subject;
}

Replayer *replayer_new(Arena *arena) {
  Replayer *replayer = NEW(arena, Replayer, 1);
  replayer->arena = arena;
  return replayer;
}

void replayer_free(Replayer *replayer) { scratch_remove(replayer->folder); }

static const char *target_for(Replayer *replayer, FuzzSubject *subject, FuzzTarget *target) {
  Arena *arena = replayer->arena;
  EACH (built, replayer->built)
    if (subject->entry && !strcmp(built->label, subject->label)) {
      *target = built->target;
      return NULL;
    }
  const char *error = NULL;
  if (!replayer->folder && !(replayer->folder = scratch_new(arena, &error)))
    return error;
  const char *folder = arena_printf(arena, "%s/%u", replayer->folder, replayer->built.count);
  error = subjects_build(arena, &subject, 1, ENGINE_LIBFUZZER, folder, target);
  if (!error)
    PUSH(arena, replayer->built, {subject->label, *target});
  return error;
}

FuzzSubject crash_replay(Replayer *replayer, const char *path) {
  FuzzSubject subject = find_subject(replayer->arena, path);
  subject.crash = path;
  if (subject.item.settled)
    return subject;
  FuzzTarget target;
  const char *error = target_for(replayer, &subject, &target);
  if (error)
    return subject_unreadable(path, error);
  subject.item.result = crash_judge(replayer->arena, &subject, &target, path);
  subject.item.settled = true;
  return subject;
}
