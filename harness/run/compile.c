// llc prints nothing until its last function is done, so one failure costs the whole run. The log
// usually names the culprit, even of a hang; where it does not, the functions are halved.
#include "harness/run/compile.h"

#include "harness/read/read.h"
#include "harness/read/spelling.h"
#include "harness/run/assemble.h"
#include "harness/run/cleanup.h"
#include "harness/run/diagnose.h"
#include "harness/run/flags.h"
#include "harness/run/index.h"
#include "harness/run/listing.h"
#include "harness/run/split.h"
#include "model/base/clock.h"

#include <glib.h>
#include <math.h>
#include <string.h>

// llc keeps every function in memory until it prints, some 200 KB each.
enum { FUNCTIONS_PER_RUN = 1000 };
// How much longer the whole back end may take than one pass.
enum { BACK_END_PATIENCE = 10 };

typedef struct {
  Arena *arena;
  const Compilation *request;
  Split split;
  Strings words;
  const char *folder, *triple;
  Compiled *outcomes; // by the function's number
  bool tried_empty;   // the module was compiled with no functions...
  Compiled empty;     // ...with this outcome
  bool opaque_pointers, reports_coverage;
  Strings respelled; // the features that were tried under their other name
  Strings drafts;    // those of them that were made experimental, as they are now spelt
  double patience;   // multiplies the time limit of a run of several functions
} Job;

static const Compiled success = {.fate = FATE_OUTPUT};

static Strings command_words(const Job *job) {
  Arena *arena = job->arena;
  const Compiler *compiler = job->request->compiler;
  Strings words = WORDS(arena, compiler->path), flags = job->request->flags;
  if (compiler->tool == TOOL_OPT) {
    flags = flags_without(arena, flags, "S");
    PUSH(arena, words, "-S");
  } else {
    flags = flags_without(arena, flags, "x");
    PUSH(arena, words, job->split.is_mir ? "-x=mir" : "-x=ir");
  }
  if (compiler->tool == TOOL_LLC && flags_value(flags, "run-pass")) {
    // A function that GlobalISel gives up on is then marked, with a remark, and the run goes on.
    flags = flags_without(arena, flags, "global-isel-abort");
    PUSH(arena, flags, "-global-isel-abort=0");
  }
  if (compiler->tool == TOOL_LLC && !flags_value(flags, "pass-remarks-missed"))
    PUSH(arena, words, "-pass-remarks-missed=gisel");
  words_append(arena, &words, flags);
  words_append(arena, &words, WORDS(arena, "-o", "-"));
  return words;
}

// A function alone gets the whole limit. Several get what they should need, and no verdict rests
// on it: whichever is blamed for a hang is then tried alone.
static double time_limit(const Job *job, uint32_t count, const char *text) {
  double limit = job->request->seconds > 0 ? job->request->seconds : DEFAULT_COMPILE_SECONDS;
  if (count <= 1)
    return limit;
  if (job->request->short_functions)
    return job->patience * (fmin(limit, 0.25) + count * 2.5e-3);
  return job->patience * (fmin(limit, 1) + count * 1e-3 + strlen(text) * 1e-6);
}

static ProcessResult run_words(const Job *job, Strings words, double seconds, const char *text) {
  Arena *arena = job->arena;
  unsigned megabytes = job->request->megabytes ?: DEFAULT_COMPILE_MEGABYTES;
  Process process = {
      .words = words,
      .input = text,
      .directory = job->folder,
      .environment = WORDS(arena, "LLVM_DISABLE_SYMBOLIZATION=1",
                           arena_printf(arena, "TMPDIR=%s", job->folder),
                           arena_printf(arena, "ASAN_OPTIONS=hard_rss_limit_mb=%u:coverage=%d",
                                        megabytes, job->reports_coverage),
                           arena_printf(arena, "UBSAN_OPTIONS=coverage=%d", job->reports_coverage)),
      .cpu_seconds = seconds,
      .seconds = 3 * seconds + 2,
      .memory = job->request->compiler->sanitized ? 0 : (uint64_t)megabytes << 20,
  };
  ProcessResult result = process_run(arena, &process);
  return diagnose_killed(result) ? process_run(arena, &process) : result;
}

// An extension is experimental in one release and not in the next. Each is respelled only once.
static bool respell_features(Job *job, const char *log) {
  Arena *arena = job->arena;
  if (!strstr(log, " is not a recognized feature") || !starts_with(job->triple ?: "", "riscv"))
    return false;
  g_auto(GStrv) names = g_strsplit(flags_target(arena, job->words).features ?: "", ",", -1);
  Strings features = {0};
  uint32_t respelled = job->respelled.count;
  for (char **name = names; *name; name++) {
    const char *bare = *name + (**name == '+' || **name == '-');
    bool experimental = starts_with(bare, "experimental-");
    bare = arena_strdup(arena, bare + (experimental ? strlen("experimental-") : 0));
    bool ignored = diagnose_ignored_target(arena, log, *name);
    const char *spelt = arena_printf(arena, "%c%s%s", **name == '-' ? '-' : '+',
                                     experimental != ignored ? "experimental-" : "", bare);
    if (ignored)
      strings_add(arena, &job->respelled, bare);
    if (ignored && !experimental)
      PUSH(arena, job->drafts, spelt);
    PUSH(arena, features, spelt);
  }
  if (job->respelled.count > respelled)
    job->words = flags_with(arena, job->words, "mattr", words_join(arena, features, ","));
  return job->respelled.count > respelled;
}

// A release that has only the draft of an extension compiles the RUN line without it, and that is
// the code to check. The other spelling has only shown that the name is no mistake.
static bool drop_drafts(Job *job, const char *log) {
  Arena *arena = job->arena;
  const char *given = job->drafts.count ? flags_target(arena, job->words).features : NULL;
  if (!given || diagnose_ignored_target(arena, log, given))
    return false;
  g_auto(GStrv) names = g_strsplit(given, ",", -1);
  const char *drafts = words_join(arena, job->drafts, " ");
  Strings features = {0};
  for (char **name = names; *name; name++)
    if (!has_word(drafts, *name))
      PUSH(arena, features, arena_strdup(arena, *name));
  job->drafts.count = 0;
  job->words = flags_with(arena, job->words, "mattr", words_join(arena, features, ","));
  return true;
}

static ProcessResult run_compiler(Job *job, uint32_t count, const char *text) {
  ProcessResult result = run_words(job, job->words, time_limit(job, count, text), text);
  if (respell_features(job, result.errors) || drop_drafts(job, result.errors))
    return run_compiler(job, count, text);
  if (process_succeeded(result) || job->opaque_pointers ||
      !strstr(result.errors, "only supported in -opaque-pointers mode"))
    return result;
  job->opaque_pointers = true; // LLVM 14 reads `ptr` only when asked to
  PUSH(job->arena, job->words, "-opaque-pointers");
  return run_compiler(job, count, text);
}

static bool is_blank_text(const char *text) { return !text[strspn(text, " \t\r\n")]; }

static Compiled broken(const Job *job, const char *symptom) {
  return (Compiled){.fate = FATE_ERROR,
                    .message = arena_printf(job->arena, "%s does not work: %s",
                                            job->request->compiler->path, symptom)};
}

// A compiler works if it takes a module with nothing in it, or says that it lacks the default
// target.
static Compiled probe(const Job *job) {
  const Compiler *compiler = job->request->compiler;
  Strings words = WORDS(job->arena, compiler->path, compiler->tool == TOOL_OPT ? "-S" : "-x=ir");
  words_append(job->arena, &words, WORDS(job->arena, "-o", "-"));
  ProcessResult result = run_words(job, words, DEFAULT_COMPILE_SECONDS, "@g = global i8 0\n");
  if (process_succeeded(result))
    return is_blank_text(result.output) ? broken(job, "it prints nothing") : success;
  if (diagnose_missing_target(result))
    return success;
  return broken(job, diagnose_failure(job->arena, result, NULL).outcome.message);
}

static bool has_machine_code(const Module *module) {
  EACH (function, module->functions)
    if (function->blocks.count || function->failed_isel)
      return true;
  return false;
}

static const Module *read_output(const Job *job, const char *text, Diagnostic *error) {
  const char *path =
      arena_printf(job->arena, "<%s output>", tool_name(job->request->compiler->tool));
  if (job->request->ir) {
    TargetName target = flags_target(job->arena, job->request->flags);
    target.triple = job->triple;
    return read_assembly(job->arena, path, text, target, job->request->ir, error);
  }
  if (job->request->compiler->tool == TOOL_OPT)
    return read_ir(job->arena, path, text, job->triple, error);
  const Module *module = read_mir(job->arena, path, text, job->triple, error);
  // Stopped ahead of instruction selection, llc prints the IR and an empty shell for each function.
  if (module && !job->split.is_mir && module->embedded_ir && !has_machine_code(module))
    return read_ir(job->arena, path, module->embedded_ir, job->triple, error);
  return module;
}

static void settle(Job *job, uint32_t number, Compiled outcome) {
  outcome.name = job->split.functions.items[number].name;
  outcome.line = job->split.functions.items[number].line;
  job->outcomes[number] = outcome;
}

static void settle_from_output(Job *job, FunctionNumbers numbers, const Module *module,
                               ProcessResult result) {
  g_autoptr(GHashTable) functions = functions_by_name(module);
  EACH (number, numbers) {
    const char *name = job->split.functions.items[*number].name;
    Compiled outcome = {.fate = FATE_OUTPUT,
                        .function = g_hash_table_lookup(functions, name),
                        .module = module,
                        .output = result.output};
    if (!outcome.function) {
      outcome.fate = FATE_ABSENT;
      outcome.message = "the output has no such function";
    } else if (outcome.function->failed_isel) {
      outcome.fate = FATE_DECLINED;
      outcome.message = diagnose_remark(job->arena, result.errors, name) ?: "failedISel";
    } else if (outcome.function->malformed.message) {
      outcome.fate = FATE_INVALID;
      outcome.message = outcome.function->malformed.message;
    }
    settle(job, *number, outcome);
  }
}

// Why the run gave no output to go on with. Its fate is FATE_OUTPUT if it did.
static Diagnosis diagnose_run(const Job *job, ProcessResult result) {
  // Going on with a default processor would check something other than what was asked.
  const char *ignored = diagnose_ignored_target(job->arena, result.errors,
                                                flags_target(job->arena, job->words).features);
  if (ignored)
    return (Diagnosis){.outcome = {.fate = FATE_REJECTED, .message = ignored}};
  if (process_succeeded(result))
    return (Diagnosis){.outcome = success};
  Diagnosis diagnosis = diagnose_failure(job->arena, result, job->request->path);
  if (diagnosis.outcome.fate == FATE_REJECTED && is_blank_text(result.errors))
    diagnosis.outcome = broken(job, "it fails without a word");
  return diagnosis;
}

// Compiles these functions in one run, and settles them all if that succeeds.
static Diagnosis attempt(Job *job, FunctionNumbers numbers) {
  const char *text = split_subset(job->arena, &job->split, numbers);
  ProcessResult result = run_compiler(job, numbers.count, text);
  Diagnosis diagnosis = diagnose_run(job, result);
  if (diagnosis.outcome.fate != FATE_OUTPUT || !numbers.count)
    return diagnosis;
  if (is_blank_text(result.output))
    return (Diagnosis){.outcome = broken(job, "it prints nothing")};
  if (job->request->ignores_output) {
    EACH (number, numbers)
      settle(job, *number, (Compiled){.fate = FATE_UNREAD, .message = "the output was not read"});
    return diagnosis;
  }
  Diagnostic error = {0};
  const Module *module = read_output(job, result.output, &error);
  Fate unreadable = !job->request->ir ? FATE_INVALID : error.path ? FATE_UNREAD : FATE_ERROR;
  if (!module)
    return (Diagnosis){.outcome = {.fate = unreadable, .message = error.message}};
  settle_from_output(job, numbers, module, result);
  return (Diagnosis){.outcome = success};
}

// The position in `numbers` of the function that the diagnosis blames, or -1.
static int32_t find_culprit(const Job *job, FunctionNumbers numbers, const Diagnosis *diagnosis) {
  for (uint32_t i = 0; i < numbers.count; i++) {
    const SplitFunction *function = &job->split.functions.items[numbers.items[i]];
    if (diagnosis->outcome.name
            ? !strcmp(function->name, diagnosis->outcome.name)
            : function->line <= diagnosis->line && diagnosis->line < function->last_line)
      return (int32_t)i;
  }
  return -1;
}

// Whether the flags or the rest of the module are refused, whatever the functions.
static bool rejects_empty_module(Job *job) {
  if (job->tried_empty)
    return job->empty.fate != FATE_OUTPUT;
  job->tried_empty = true;
  job->empty = attempt(job, (FunctionNumbers){0}).outcome;
  if (job->empty.fate == FATE_OUTPUT)
    return false;
  Compiled health = probe(job);
  // Older releases answer a wrong flag with a fatal error and a stack dump.
  bool refused =
      job->empty.fate == FATE_DECLINED ||
      (job->empty.fate == FATE_CRASH && !job->empty.pass && strstr(job->empty.log, "LLVM ERROR: "));
  if (health.fate == FATE_ERROR)
    job->empty = health;
  else if (refused)
    job->empty = (Compiled){.fate = FATE_REJECTED, .message = job->empty.message};
  return true;
}

static FunctionNumbers slice(FunctionNumbers numbers, uint32_t start, uint32_t end) {
  return (FunctionNumbers){numbers.items + start, end - start, 0};
}

static void compile_functions(Job *job, FunctionNumbers numbers);

// A crash that neither half shows takes several functions. The first stands for them.
static void compile_halves(Job *job, FunctionNumbers numbers, Compiled failure) {
  compile_functions(job, slice(numbers, 0, numbers.count / 2));
  compile_functions(job, slice(numbers, numbers.count / 2, numbers.count));
  EACH (number, numbers)
    if (job->outcomes[*number].fate == failure.fate)
      return;
  if (failure.fate == FATE_CRASH || failure.fate == FATE_INVALID)
    settle(job, numbers.items[0], failure);
}

static void compile_functions(Job *job, FunctionNumbers numbers) {
  // Functions ahead of a culprit have been through the pass already. They wait for one last run, so
  // that many failures do not compile them many times.
  FunctionNumbers waiting = {0};
  while (numbers.count) {
    if (job->request->deadline && clock_seconds() >= job->request->deadline) {
      EACH (number, numbers)
        settle(job, *number, (Compiled){.fate = FATE_REJECTED, .message = "the time is up"});
      break;
    }
    Diagnosis diagnosis = attempt(job, numbers);
    Fate fate = diagnosis.outcome.fate;
    if (fate == FATE_OUTPUT)
      break;
    int32_t culprit = find_culprit(job, numbers, &diagnosis);
    bool hopeless = fate == FATE_ERROR;
    if (hopeless || (culprit < 0 && fate != FATE_HANG && rejects_empty_module(job))) {
      EACH (number, numbers)
        settle(job, *number, hopeless ? diagnosis.outcome : job->empty);
      break;
    }
    if (culprit < 0 && numbers.count > 1) {
      compile_halves(job, numbers, diagnosis.outcome);
      break;
    }
    uint32_t at = culprit < 0 ? 0 : culprit;
    if (fate == FATE_HANG && numbers.count > 1)
      compile_functions(job, slice(numbers, at, at + 1));
    else
      settle(job, numbers.items[at], diagnosis.outcome);
    if (fate == FATE_HANG && job->outcomes[numbers.items[at]].fate != FATE_HANG)
      job->patience *= 2; // the compiler is only slow, as a debug build is
    for (uint32_t i = 0; i < at; i++)
      PUSH(job->arena, waiting, numbers.items[i]);
    numbers = slice(numbers, at + 1, numbers.count);
  }
  if (waiting.count)
    compile_functions(job, waiting);
}

// Returns what keeps the compiler from being run; its message is NULL if nothing does.
static Compiled start_job(Job *job, Arena *arena, const Compilation *compilation) {
  bool is_long = !compilation->short_functions && (compilation->ir || compilation->ignores_output);
  *job = (Job){.arena = arena, .request = compilation, .patience = is_long ? BACK_END_PATIENCE : 1};
  // llc misreads a last line of MIR that has no line break.
  job->split = split_module(arena, arena_printf(arena, "%s\n", compilation->text));
  job->words = command_words(job);
  job->triple = compilation->triple ?: flags_target(arena, compilation->flags).triple;
  Compiled obstacle = {.fate = FATE_REJECTED, .message = flags_refusal(arena, compilation->flags)};
  if (!obstacle.message && !(job->folder = scratch_new(arena, &obstacle.message)))
    obstacle.fate = FATE_ERROR;
  return obstacle;
}

CompiledFunctions compile_module(Arena *arena, const Compilation *compilation) {
  Job job;
  Compiled obstacle = start_job(&job, arena, compilation);
  job.outcomes = NEW(arena, Compiled, job.split.functions.count);
  FunctionNumbers numbers = {0};
  for (uint32_t i = 0; i < job.split.functions.count; i++)
    if (!compilation->only || spells_name(compilation->only, job.split.functions.items[i].name))
      PUSH(arena, numbers, i);

  uint32_t step = compilation->ir ? numbers.count : FUNCTIONS_PER_RUN;
  for (uint32_t at = 0; job.folder && at < numbers.count; at += step)
    compile_functions(&job, slice(numbers, at, MIN(at + step, numbers.count)));
  scratch_remove(job.folder);

  CompiledFunctions compiled = {0};
  EACH (number, numbers) {
    if (obstacle.message)
      settle(&job, *number, obstacle);
    PUSH(arena, compiled, job.outcomes[*number]);
  }
  return compiled;
}

const char *compile_text(Arena *arena, const Compilation *compilation, Compiled *failure) {
  Job job;
  *failure = start_job(&job, arena, compilation);
  if (failure->message)
    return NULL;
  job.patience = BACK_END_PATIENCE;
  ProcessResult result = run_compiler(&job, job.split.functions.count, job.split.text);
  *failure = diagnose_run(&job, result).outcome;
  if (failure->fate == FATE_OUTPUT && is_blank_text(result.output))
    *failure = broken(&job, "it prints nothing");
  else if (failure->fate != FATE_OUTPUT && rejects_empty_module(&job))
    *failure = job.empty;
  scratch_remove(job.folder);
  return failure->fate == FATE_OUTPUT ? result.output : NULL;
}

const char *compile_log(Arena *arena, const Compilation *compilation, Strings reporting) {
  Job job;
  if (start_job(&job, arena, compilation).message)
    return "";
  words_append(arena, &job.words, reporting);
  const char *log = run_compiler(&job, 1, job.split.text).errors;
  scratch_remove(job.folder);
  return log;
}

// A file NAME.PID.sancov has a word that says its format, and then one for each place.
static void read_places(Arena *arena, const char *path, Coverage *places) {
  const char *name = strrchr(path, '/') + 1;
  g_autofree char *bytes = NULL;
  size_t size = 0;
  if (!g_str_has_suffix(name, ".sancov") || !g_file_get_contents(path, &bytes, &size, NULL))
    return;
  Reached place = {arena_strndup(arena, name, strcspn(name, "."))};
  for (size_t at = sizeof place.offset; at + sizeof place.offset <= size;
       at += sizeof place.offset) {
    memcpy(&place.offset, bytes + at, sizeof place.offset);
    PUSH(arena, *places, place);
  }
}

Coverage compile_coverage(Arena *arena, const Compilation *compilation) {
  Job job;
  Coverage places = {0};
  if (start_job(&job, arena, compilation).message)
    return places;
  job.reports_coverage = true;
  job.patience = BACK_END_PATIENCE;
  run_compiler(&job, job.split.functions.count, job.split.text);
  Strings files = listing_of(arena, job.folder, NULL);
  EACH (file, files)
    read_places(arena, *file, &places);
  scratch_remove(job.folder);
  return places;
}
