// Finds the failures under the paths that the user gave.
#include "harness/campaign/folder.h"
#include "harness/cases/base.h"
#include "harness/cases/input.h"
#include "harness/read/read.h"
#include "harness/read/run_line.h"
#include "harness/read/text.h"
#include "harness/run/flags.h"
#include "harness/run/listing.h"
#include "harness/run/process.h"
#include "harness/run/split.h"
#include "harness/triage/cause.h"
#include "harness/triage/samples.h"

#include <glib.h>
#include <string.h>

typedef struct {
  Judge *judge;
  Arena *arena;
  const TriageOptions *options;
  Samples samples;
  Strings tests, crashes;
  const char *llc; // that replays everything, or NULL
  Diagnostic *error;
} Gathering;

// A large function may take long without hanging.
static double quick_seconds(const char *text) {
  enum { BYTES_PER_SECOND = 20000 };
  size_t extra = strlen(text) / BYTES_PER_SECOND;
  return (double)MIN(QUICK_COMPILE_SECONDS + extra, DEFAULT_COMPILE_SECONDS);
}

void samples_add_case(Judge *judge, Samples *samples, const Case *item, const char *text) {
  Arena *arena = judge_arena(judge);
  const CheckOptions *options = &item->options;
  Sample sample = {.origin = *item->function
                                 ? arena_printf(arena, "%s: %s", item->file, item->function)
                                 : item->file,
                   .item = *item};
  sample.label = sample.origin;
  sample.names =
      (Failure){item->file, item->function, item->config,
                .target = arena_printf(arena, "%s:%s:%s", options->triple ? options->triple : "",
                                       options->cpu ? options->cpu : "",
                                       options->features ? options->features : "")};
  sample.extension = text_is_mir(text) ? "mir" : "ll";
  sample.content = text;
  sample.size = strlen(text);
  if (item->compiler && item->input) {
    const char *alone = without_comments(arena, split_alone(arena, item->input, item->function));
    Setup setup = {item->compiler, item->flags, options->strict_poison, quick_seconds(alone)};
    const Setup *kept = judge_setup(judge, setup);
    Verdict verdict = item->result.verdict;
    bool as_it_was = !verdict_is_failure(verdict) || verdict == VERDICT_HANG ||
                     split_module(arena, item->input).functions.count == 1;
    sample.program = as_it_was ? judge_adopt(judge, kept, alone, item)
                               : judge_program(judge, kept, alone, item->function);
  }
  PUSH(arena, *samples, sample);
}

// Of cases that do not fail, the one that says most: one that was not decided, or else a pass.
static const Case *telling_case(Cases cases) {
  const Case *telling = cases.items;
  EACH (item, cases)
    if (item->declined && verdict_exit_code(item->result.verdict))
      return item;
  EACH (item, cases) {
    if (verdict_exit_code(item->result.verdict))
      return item;
    if (item->result.verdict == VERDICT_PROVED ||
        (telling->result.verdict != VERDICT_PROVED && !telling->declined &&
         (item->declined || item->result.verdict == VERDICT_UNCHANGED)))
      telling = item;
  }
  return telling;
}

// A file counts once if none of its cases fails, and otherwise once for each that does.
static void add_test(Gathering *gathering, Request *request, const char *path) {
  Arena *arena = gathering->arena;
  SourceFile file;
  const char *text = input_open(arena, request, path, &file, gathering->error)
                         ? input_text(arena, file, gathering->error)
                         : NULL;
  if (!text)
    return;
  request->operands = WORDS(arena, path);
  request->compile_seconds = judge_compile_seconds(gathering->judge, quick_seconds(text));
  Cases cases = cases_collect(arena, request);
  judge_cases(gathering->judge, cases);
  uint32_t known = gathering->samples.count;
  EACH (item, cases) {
    if (item->result.verdict == VERDICT_ERROR) {
      *gathering->error = item->error.message
                              ? item->error
                              : (Diagnostic){item->file, .message = item->result.reason};
      return;
    }
    if (verdict_is_failure(item->result.verdict))
      samples_add_case(gathering->judge, &gathering->samples, item, text);
  }
  if (gathering->samples.count == known)
    samples_add_case(gathering->judge, &gathering->samples, telling_case(cases), text);
}

static Request request_for(Gathering *gathering) {
  const TriageOptions *options = gathering->options;
  Request request = {
      .llc = gathering->llc,
      .opt = options->opt,
      .options = {.strict_poison = options->strict_poison, .timeout = DEFAULT_TIMEOUT}};
  const char *ignored;
  request.compiler = compiler_find(gathering->arena, TOOL_LLC, request.llc, request.opt, &ignored);
  return request;
}

static void add_tests(Gathering *gathering) {
  const TriageOptions *options = gathering->options;
  Request request = request_for(gathering);
  request.has_flags = options->has_flags;
  request.flags = options->flags;
  request.target = options->target;
  request.function = options->function;
  EACH (path, gathering->tests)
    if (!gathering->error->message)
      add_test(gathering, &request, *path);
}

static void add_earliers(Gathering *gathering, Earliers earliers) {
  Request request = request_for(gathering);
  EACH (earlier, earliers) {
    uint32_t first = gathering->samples.count;
    const char *path = earlier->reproducer;
    const char *text =
        has_test_suffix(path) ? read_text(gathering->arena, path, gathering->error) : NULL;
    request.options.strict_poison = text && strstr(text, STRICT_POISON_NOTE);
    if (gathering->error->message)
      return;
    if (text)
      add_test(gathering, &request, path);
    else
      samples_add_crashes(gathering->judge, &gathering->samples, (Strings){&path, 1, 1},
                          gathering->error);
    for (uint32_t i = first; i < gathering->samples.count; i++) {
      gathering->samples.items[i].earlier = earlier;
      gathering->samples.items[i].recorded = earlier->verdict;
    }
  }
}

static const char *if_still_there(const char *path) {
  return g_file_test(path, G_FILE_TEST_IS_EXECUTABLE) ? path : NULL;
}

static const Compiler *compiler_for(Gathering *gathering, const Finding *finding) {
  return compiler_find(gathering->arena, TOOL_LLC,
                       gathering->llc ?: if_still_there(finding->compiler_path), NULL,
                       &gathering->error->message);
}

static void add_finding(Gathering *gathering, const Compiler *llc, const char *path,
                        const Finding *finding) {
  Arena *arena = gathering->arena;
  RunLines lines = read_run_lines(arena, finding->text);
  if (!lines.count || !lines.items[0].commands.count) {
    *gathering->error = (Diagnostic){path, 1, .message = "the finding has no RUN line"};
    return;
  }
  Strings words = lines.items[0].commands.items[0].words;
  Setup setup = {llc, flags_from_words(arena, (Strings){words.items + 1, words.count - 1, 0}, NULL),
                 finding->strict_poison || gathering->options->strict_poison,
                 finding->verdict == VERDICT_HANG ? GLIMPSE_SECONDS : QUICK_COMPILE_SECONDS};
  Sample sample = {
      .origin = path,
      .recorded = finding->verdict,
      .names = {.file = path, .function = "f", .target = finding->target, .id = finding->id}};
  sample.program = judge_program(gathering->judge, judge_setup(gathering->judge, setup),
                                 without_comments(arena, finding->text), "f");
  sample.program->alone = finding->verdict == VERDICT_HANG;
  sample.program->timeout = GENERATED_SECONDS;
  PUSH(arena, gathering->samples, sample);
}

static void add_campaign(Gathering *gathering, const char *path) {
  Arena *arena = gathering->arena;
  Folder *folder = folder_open(arena, path, &gathering->error->message);
  if (!folder)
    return;
  Findings findings = folder_findings(arena, folder);
  Runs runs = folder_runs(arena, folder);
  if (folder_error(folder))
    gathering->error->message = arena_strdup(arena, folder_error(folder));
  folder_close(folder);
  // What is fixed is a question about the latest compiler.
  if (gathering->options->previous && !gathering->llc && runs.count)
    gathering->llc = if_still_there(runs.items[runs.count - 1].compiler_path);
  g_autoptr(GHashTable) compilers = g_hash_table_new(g_str_hash, g_str_equal);
  EACH (finding, findings) {
    const char *file = arena_printf(arena, "%s/%s", path, finding->file);
    if (finding->lowering) {
      PUSH(arena, gathering->crashes, file);
      continue;
    }
    const Compiler *llc = g_hash_table_lookup(compilers, finding->compiler_path);
    llc = llc ? llc : compiler_for(gathering, finding);
    if (!llc)
      return;
    g_hash_table_insert(compilers, (void *)finding->compiler_path, (void *)llc);
    add_finding(gathering, llc, file, finding);
  }
}

static void add_path(Gathering *gathering, const char *path, bool named, bool among_inputs);

// The fuzzers keep the inputs that did not fail in folders of these names.
static void add_folder(Gathering *gathering, const char *path, bool among_inputs) {
  Strings paths = listing_of(gathering->arena, path, &gathering->error->message);
  EACH (inner, paths)
    add_path(gathering, *inner, false,
             among_inputs || g_str_has_suffix(*inner, "/corpus") ||
                 g_str_has_suffix(*inner, "/queue"));
}

static void add_path(Gathering *gathering, const char *path, bool named, bool among_inputs) {
  Arena *arena = gathering->arena;
  if (gathering->error->message)
    return;
  if (folder_exists(path))
    add_campaign(gathering, path);
  else if (g_file_test(path, G_FILE_TEST_IS_DIR))
    add_folder(gathering, path, among_inputs);
  else if (has_test_suffix(path))
    PUSH(arena, gathering->tests, path);
  else if (!among_inputs && is_crash_file(arena, path))
    PUSH(arena, gathering->crashes, path);
  else if (named)
    *gathering->error = (Diagnostic){
        path, .message = g_file_test(path, G_FILE_TEST_EXISTS)
                             ? "not a .mir, .ll or .bc file, nor a crash file of `lowproof fuzz`"
                             : "no such file or folder"};
}

// Most of a long timeout would go to making counterexamples plainer, so only the findings that do
// not fail at once get it.
static void replay(Gathering *gathering) {
  judge_run_patiently(gathering->judge);
  EACH (sample, gathering->samples)
    if (sample->program && sample->program->timeout > 0 &&
        verdict_exit_code(sample->program->item.result.verdict) == 3)
      judge_again(gathering->judge, sample->program);
  judge_run_patiently(gathering->judge);
}

// A failure that its function does not show alone takes the whole module.
static void restore_modules(Gathering *gathering) {
  Arena *arena = gathering->arena;
  EACH (sample, gathering->samples) {
    if (!sample->program || !sample->item.input ||
        !verdict_is_failure(sample->item.result.verdict) ||
        sample->program->item.result.verdict == sample->item.result.verdict)
      continue;
    sample->program = judge_program(gathering->judge, sample->program->setup,
                                    without_comments(arena, sample->item.input), NULL);
    sample->program->item = sample->item;
    sample->program->judged = true;
  }
}

static Program *on_base(Gathering *gathering, const Program *program,
                        const Compiler *bases[TOOL_COUNT]) {
  Setup setup = *program->setup;
  Tool tool = setup.compiler->tool;
  if (!bases[tool])
    bases[tool] = compiler_of_build(gathering->arena, tool, gathering->options->base_llc,
                                    &gathering->error->message);
  setup.compiler = bases[tool];
  return setup.compiler ? judge_program(gathering->judge, judge_setup(gathering->judge, setup),
                                        program->text, program->function)
                        : NULL;
}

// The programs are tried as they came: a reduced one may hit another fault of the base compiler.
static void weigh_on_base(Gathering *gathering) {
  const Compiler *bases[TOOL_COUNT] = {0};
  for (int judged = 0; judged < 2 && !gathering->error->message; judged++) {
    EACH (sample, gathering->samples) {
      if (!sample->program || !verdict_is_failure(sample->program->item.result.verdict))
        continue;
      const Program *base = on_base(gathering, sample->program, bases);
      if (base && judged && base->item.error.message && !base->item.error.path)
        *gathering->error = base->item.error;
      sample->excused = base && judged && case_is_mishandled(&base->item);
    }
    judge_run_patiently(gathering->judge);
  }
}

Samples samples_gather(Judge *judge, const TriageOptions *options, Earliers earliers,
                       Diagnostic *error) {
  Gathering gathering = {judge, judge_arena(judge), options, .error = error,
                         .llc = options->llcs.count ? options->llcs.items[0] : NULL};
  EACH (path, options->paths)
    add_path(&gathering, *path, true, false);
  if (gathering.tests.count && !error->message)
    add_tests(&gathering);
  if (gathering.crashes.count && !error->message)
    samples_add_crashes(judge, &gathering.samples, gathering.crashes, error);
  if (earliers.count && !error->message)
    add_earliers(&gathering, earliers);
  if (!error->message)
    replay(&gathering);
  EACH (sample, gathering.samples)
    if (!error->message && sample_case(sample)->result.verdict == VERDICT_ERROR)
      *error = (Diagnostic){sample->origin, .message = sample_case(sample)->result.reason};
  restore_modules(&gathering);
  if (options->base_llc)
    weigh_on_base(&gathering);
  return error->message ? (Samples){0} : gathering.samples;
}
