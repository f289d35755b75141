#include "harness/fuzz/engine.h"

#include "harness/run/cleanup.h"
#include "harness/run/listing.h"
#include "harness/run/process.h"

#include <errno.h>
#include <glib.h>
#include <math.h>
#include <string.h>
#include <sys/resource.h>

extern const EmbeddedFile embedded_fuzz_runtime[];

enum {
  DEFAULT_MAX_LENGTH = 4096,
  DEFAULT_INPUT_SECONDS = 10,
  MAX_RUN_SECONDS = 1 << 30,
  BUILD_SECONDS = 1800,
  BUILD_MEGABYTES = 8192,
  TARGET_MEGABYTES = 2048,
  GRACE_SECONDS = 120, // for an engine to load its corpus and to stop
  LINES_OF_LOG = 12,
};

static const char *const engine_names[] = {[ENGINE_LIBFUZZER] = "libfuzzer", [ENGINE_AFL] = "afl"};

const char *engine_name(Engine engine) { return engine_names[engine]; }

bool engine_parse(const char *name, Engine *engine) {
  for (size_t i = 0; i < COUNT_OF(engine_names); i++)
    if (!strcmp(name, engine_names[i])) {
      *engine = (Engine)i;
      return true;
    }
  return false;
}

static const char *make_folder(Arena *arena, const char *path) {
  return g_mkdir_with_parents(path, 0777)
             ? arena_printf(arena, "cannot make the folder %s: %s", path, g_strerror(errno))
             : NULL;
}

const char *engine_write(Arena *arena, const char *path, const void *data, size_t size) {
  g_autofree char *folder = g_path_get_dirname(path);
  g_autoptr(GError) error = NULL;
  const char *problem = make_folder(arena, folder);
  if (!problem &&
      !g_file_set_contents_full(path, data, (gssize)size,
                                G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_ONLY_EXISTING,
                                0666, &error))
    problem = arena_strdup(arena, error->message);
  return problem;
}

const char *engine_write_files(Arena *arena, const char *folder, const EmbeddedFile *files) {
  const char *error = NULL;
  for (const EmbeddedFile *file = files; file->path && !error; file++)
    error = engine_write(arena, arena_printf(arena, "%s/%s", folder, file->path), file->text,
                         file->size);
  return error;
}

const char *engine_store(Arena *arena, const char *folder, const char *prefix, const void *data,
                         size_t size, const char **error) {
  g_autofree char *name = g_compute_checksum_for_data(G_CHECKSUM_SHA1, data, size);
  const char *path = arena_printf(arena, "%s/%s%s", folder, prefix, name);
  const char *problem =
      g_file_test(path, G_FILE_TEST_EXISTS) ? NULL : engine_write(arena, path, data, size);
  if (problem)
    *error = problem;
  return problem ? NULL : path;
}

static const char *absolute(Arena *arena, const char *path) {
  g_autofree char *full = g_canonicalize_filename(path, NULL);
  return arena_strdup(arena, full);
}

// The paths of the files in a folder whose names start with `prefix`.
static Strings list_files(Arena *arena, const char *folder, const char *prefix) {
  Strings all = listing_of(arena, folder, NULL), paths = {0};
  EACH (path, all)
    if (g_str_has_prefix(strrchr(*path, '/') + 1, prefix) &&
        g_file_test(*path, G_FILE_TEST_IS_REGULAR))
      PUSH(arena, paths, *path);
  return paths;
}

// Stores a copy of each file, and adds the new paths to `stored` unless that is NULL.
static void store_files(Arena *arena, Strings paths, const char *folder, const char *prefix,
                        Strings *stored, const char **error) {
  EACH (path, paths) {
    g_autofree char *data = NULL;
    size_t size = 0;
    const char *copy = g_file_get_contents(*path, &data, &size, NULL)
                           ? engine_store(arena, folder, prefix, data, size, error)
                           : NULL;
    if (copy && stored)
      strings_add(arena, stored, copy);
  }
}

// "WHAT failed", and the end of what it printed.
static const char *describe_failure(Arena *arena, const char *what, ProcessResult result) {
  if (result.ending == PROCESS_TIMED_OUT)
    return arena_printf(arena, "%s did not finish in time", what);
  const char *log = g_strchomp(arena_printf(arena, "%s%s", result.output, result.errors));
  const char *tail = log + strlen(log);
  for (unsigned lines = 0; tail > log && (tail[-1] != '\n' || ++lines < LINES_OF_LOG);)
    tail--;
  return arena_printf(arena, "%s failed:\n%s", what, tail);
}

static const char *compile(Arena *arena, const FuzzBuild *build, Strings words, Strings sources) {
  words_append(arena, &words,
               WORDS(arena, "-O2", "-gline-tables-only", "-ffp-contract=off", "-w",
                     "-ferror-limit=2", "-I."));
  words_append(arena, &words, sources);
  words_append(arena, &words, build->flags);
  PUSH(arena, words, "-lm");
  // AFL++ finds a wide constant only if one program both logs comparisons and is fuzzed.
  Process compiler = {.words = words,
                      .directory = build->folder,
                      .environment = WORDS(arena, "AFL_LLVM_CMPLOG=1", "AFL_QUIET=1", "TMPDIR=."),
                      .seconds = BUILD_SECONDS,
                      .memory = (uint64_t)BUILD_MEGABYTES << 20};
  ProcessResult result = process_run(arena, &compiler);
  if (process_succeeded(result))
    return NULL;
  if (strstr(result.errors, "libclang_rt"))
    return "clang's fuzzer and sanitizer libraries are missing; install the Debian package "
           "libclang-rt-dev";
  return describe_failure(arena, "building the fuzz target", result);
}

const char *engine_build_program(Arena *arena, const char *folder, const char *program,
                                 Strings sources) {
  return engine_missing(arena, ENGINE_LIBFUZZER)
             ?: engine_write_files(arena, folder, embedded_fuzz_runtime)
             ?: compile(arena, &(FuzzBuild){.folder = folder}, WORDS(arena, "clang", "-o", program), sources);
}

bool engine_can_check_addresses(void) {
  struct rlimit limit;
  return !getrlimit(RLIMIT_AS, &limit) && limit.rlim_cur == RLIM_INFINITY;
}

const char *engine_missing(Arena *arena, Engine engine) {
  const char *error = NULL;
  if (engine == ENGINE_LIBFUZZER)
    program_find(arena, "clang", "clang", &error);
  else if (program_find(arena, "afl-fuzz", "afl++", &error))
    program_find(arena, "afl-clang-fast", "afl++", &error);
  return error;
}

static const char *build_afl_mutator(Arena *arena, const FuzzBuild *build, FuzzTarget *target) {
  const char *error = NULL;
  if (!program_find(arena, "clang", "clang", &error))
    return error;
  target->mutator = arena_printf(arena, "%s/mutator.so", target->folder);
  return compile(arena, build,
                 WORDS(arena, "clang", "-shared", "-fPIC", "-o", target->mutator,
                       "harness/fuzz/runtime/afl_mutator.c"),
                 build->mutator);
}

const char *engine_build(Arena *arena, const FuzzBuild *build, FuzzTarget *target) {
  bool afl = build->engine == ENGINE_AFL;
  const char *folder = absolute(arena, build->folder);
  *target = (FuzzTarget){build->engine, folder,
                         arena_printf(arena, "%s/target-%s", folder, engine_name(build->engine)),
                         NULL, build->sanitize && engine_can_check_addresses()};
  const char *error = engine_missing(arena, build->engine);
  if (error || (error = engine_write_files(arena, folder, embedded_fuzz_runtime)))
    return error;
  Strings words =
      WORDS(arena, afl ? "afl-clang-fast" : "clang", "-fsanitize=fuzzer", "-o", target->program);
  if (build->sanitize)
    words_append(arena, &words,
                 WORDS(arena,
                       target->sanitized ? "-fsanitize=address,undefined" : "-fsanitize=undefined",
                       "-fno-sanitize-recover=all"));
  Strings sources = {0};
  words_append(arena, &sources, build->sources);
  if (afl)
    PUSH(arena, sources, "harness/fuzz/runtime/afl_child.c");
  else
    EACH (source, build->mutator)
      strings_add(arena, &sources, *source);
  error = compile(arena, build, words, sources);
  return !error && afl && build->mutator.count ? build_afl_mutator(arena, build, target) : error;
}

// libFuzzer's own memory limit reads getrusage(), whose peak a child inherits from lowproof.
static const char NO_PEAK_LIMIT[] = "-rss_limit_mb=0";

// The user's own sanitizer options could hide a failure, and AFL++ refuses most of them.
static Process target_process(Arena *arena, const FuzzTarget *target, Strings words,
                              Strings environment, double seconds) {
  bool limited = target->engine == ENGINE_LIBFUZZER; // afl-fuzz sets the limit itself
  Strings all = WORDS(
      arena,
      arena_printf(arena,
                   "ASAN_OPTIONS=abort_on_error=1:symbolize=0:detect_leaks=0:hard_rss_limit_mb=%d",
                   limited ? TARGET_MEGABYTES : 0),
      "UBSAN_OPTIONS=abort_on_error=1:symbolize=0");
  words_append(arena, &all, environment);
  return (Process){.words = words,
                   .directory = target->folder,
                   .environment = all,
                   .seconds = seconds,
                   .memory = limited && !target->sanitized ? (uint64_t)TARGET_MEGABYTES << 20 : 0};
}

// Returns what the target printed if it failed on one of the files.
static const char *run_on_files(Arena *arena, const FuzzTarget *target, Strings paths,
                                Strings environment, double seconds) {
  Strings words = WORDS(arena, target->program);
  if (target->engine == ENGINE_LIBFUZZER)
    PUSH(arena, words, NO_PEAK_LIMIT);
  EACH (path, paths)
    PUSH(arena, words, absolute(arena, *path));
  Process process = target_process(arena, target, words, environment, seconds);
  ProcessResult result = process_run(arena, &process);
  if (result.ending == PROCESS_TIMED_OUT)
    return ENGINE_TIMED_OUT;
  return process_succeeded(result) ? NULL : result.errors;
}

const char *engine_try(Arena *arena, const FuzzTarget *target) {
  const char *path = arena_printf(arena, "%s/nothing", target->folder);
  const char *error = engine_write(arena, path, "\n", 1);
  const char *log =
      error ? NULL : run_on_files(arena, target, WORDS(arena, path), (Strings){0}, GRACE_SECONDS);
  return log ? describe_failure(arena, "starting the fuzz target",
                                (ProcessResult){.output = "", .errors = log})
             : error;
}

const char *engine_replay(Arena *arena, const FuzzTarget *target, const char *path,
                          Strings environment) {
  return run_on_files(arena, target, WORDS(arena, path), environment, 2 * DEFAULT_INPUT_SECONDS);
}

// The number that follows `key` in an engine's statistics, or 0.
static uint64_t statistic(const char *text, const char *key) {
  const char *at = text ? g_strrstr(text, key) : NULL;
  return at ? g_ascii_strtoull(at + strlen(key) + strspn(at + strlen(key), " :"), NULL, 10) : 0;
}

static FuzzOutcome run_libfuzzer(Arena *arena, const FuzzTarget *target, const FuzzRun *run,
                                 const char *work) {
  Strings words =
      WORDS(arena, target->program, "-print_final_stats=1", "-verbosity=0",
            arena_printf(arena, "-use_value_profile=%d", !run->only_mutator),
            arena_printf(arena, "-max_total_time=%.0f", run->seconds),
            arena_printf(arena, "-seed=%u", (unsigned)(run->seed % INT32_MAX) + 1),
            arena_printf(arena, "-max_len=%u", run->max_length),
            arena_printf(arena, "-timeout=%.0f", run->input_seconds), NO_PEAK_LIMIT,
            arena_printf(arena, "-artifact_prefix=%s/", work), absolute(arena, run->corpus));
  Process process = target_process(arena, target, words, run->environment,
                                   run->seconds + run->input_seconds + GRACE_SECONDS);
  ProcessResult result = process_run(arena, &process);
  FuzzOutcome outcome = {.runs = statistic(result.errors, "stat::number_of_executed_units")};
  static const char *const kinds[] = {"crash-", "timeout-"};
  for (size_t i = 0; i < COUNT_OF(kinds); i++)
    store_files(arena, list_files(arena, work, kinds[i]), run->crashes, kinds[i], &outcome.crashes,
                &outcome.error);
  if (!process_succeeded(result) && !outcome.crashes.count && !outcome.error)
    outcome.error = describe_failure(arena, "libFuzzer", result);
  return outcome;
}

// AFL++ passes over a seed that crashes, so the seeds are run first. Returns one that fails.
static const char *failing_seed(Arena *arena, const FuzzTarget *target, const FuzzRun *run,
                                Strings seeds) {
  enum { MAX_ARGUMENTS = 256 };
  if (!seeds.count ||
      (seeds.count <= MAX_ARGUMENTS &&
       !run_on_files(arena, target, seeds, run->environment, run->input_seconds + GRACE_SECONDS)))
    return NULL;
  if (seeds.count == 1)
    return seeds.items[0];
  uint32_t half = seeds.count / 2;
  const char *found = failing_seed(arena, target, run, (Strings){seeds.items, half, 0});
  return found ? found
               : failing_seed(arena, target, run,
                              (Strings){seeds.items + half, seeds.count - half, 0});
}

static Process afl_process(Arena *arena, const FuzzTarget *target, const FuzzRun *run,
                           const char *work) {
  Strings words = WORDS(arena, "afl-fuzz", "-i", absolute(arena, run->corpus), "-o", work, "-V",
                        arena_printf(arena, "%.0f", run->seconds), "-s",
                        arena_printf(arena, "%u", (unsigned)run->seed), "-G",
                        arena_printf(arena, "%u", run->max_length), "-t",
                        arena_printf(arena, "%.0f", run->input_seconds * 1000), "-m",
                        target->sanitized ? "none" : arena_printf(arena, "%d", TARGET_MEGABYTES));
  if (!run->only_mutator)
    words_append(arena, &words, WORDS(arena, "-l", "2A", "-c", target->program));
  words_append(arena, &words, WORDS(arena, "--", target->program));
  // These let it start on a machine that is shared, and that is not set up for fuzzing.
  Strings environment =
      WORDS(arena, "AFL_SKIP_CPUFREQ=1", "AFL_NO_AFFINITY=1", "AFL_NO_UI=1", "AFL_NO_COLOR=1",
            "AFL_I_DONT_CARE_ABOUT_MISSING_CRASHES=1", "AFL_FORKSRV_INIT_TMOUT=60000",
            "AFL_BENCH_UNTIL_CRASH=1", "AFL_DISABLE_TRIM=1", "AFL_FAST_CAL=1");
  if (target->mutator)
    PUSH(arena, environment, arena_printf(arena, "AFL_CUSTOM_MUTATOR_LIBRARY=%s", target->mutator));
  if (run->only_mutator)
    PUSH(arena, environment, "AFL_CUSTOM_MUTATOR_ONLY=1");
  words_append(arena, &environment, run->environment);
  return target_process(arena, target, words, environment,
                        run->seconds + run->input_seconds + GRACE_SECONDS);
}

static FuzzOutcome run_afl(Arena *arena, const FuzzTarget *target, const FuzzRun *run,
                           const char *work) {
  FuzzOutcome outcome = {0};
  if (!list_files(arena, run->corpus, "").count) // it needs one seed
    engine_store(arena, run->corpus, "", "\n", 1, &outcome.error);
  const char *seed = failing_seed(arena, target, run, list_files(arena, run->corpus, ""));
  if (seed)
    store_files(arena, WORDS(arena, seed), run->crashes, "crash-", &outcome.crashes,
                &outcome.error);
  if (seed || outcome.error)
    return outcome;
  Process process = afl_process(arena, target, run, work);
  ProcessResult result = process_run(arena, &process);
  g_autofree char *statistics = NULL;
  g_file_get_contents(arena_printf(arena, "%s/default/fuzzer_stats", work), &statistics, NULL,
                      NULL);
  outcome.runs = statistic(statistics, "execs_done");
  store_files(arena, list_files(arena, arena_printf(arena, "%s/default/queue", work), "id"),
              run->corpus, "", NULL, &outcome.error);
  store_files(arena, list_files(arena, arena_printf(arena, "%s/default/crashes", work), "id"),
              run->crashes, "crash-", &outcome.crashes, &outcome.error);
  store_files(arena, list_files(arena, arena_printf(arena, "%s/default/hangs", work), "id"),
              run->crashes, "timeout-", &outcome.crashes, &outcome.error);
  if (!process_succeeded(result) && !outcome.crashes.count && !outcome.error)
    outcome.error = describe_failure(arena, "afl-fuzz", result);
  return outcome;
}

FuzzOutcome engine_run(Arena *arena, const FuzzTarget *target, const FuzzRun *given) {
  FuzzRun run = *given;
  run.seconds = fmin(fmax(ceil(run.seconds), 1), MAX_RUN_SECONDS); // 0 would mean for ever
  run.max_length = run.max_length ? run.max_length : DEFAULT_MAX_LENGTH;
  run.input_seconds = run.input_seconds > 0 ? ceil(run.input_seconds) : DEFAULT_INPUT_SECONDS;
  const char *error = make_folder(arena, run.corpus);
  error = error ? error : make_folder(arena, run.crashes);
  const char *work = error ? NULL : scratch_new(arena, &error);
  if (!work)
    return (FuzzOutcome){.error = error};
  FuzzOutcome outcome = (target->engine == ENGINE_AFL ? run_afl : run_libfuzzer)(
      arena, target, &run, absolute(arena, work));
  scratch_remove(work);
  return outcome;
}
