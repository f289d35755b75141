// lowproof prove: checks every case of a request, and reports each verdict as it comes.
#include "harness/cases/decide.h"
#include "harness/cases/known.h"
#include "harness/cases/pool.h"
#include "harness/cli/request.h"
#include "harness/native/cvc5.h"
#include "harness/native/native.h"
#include "harness/output/ci_files.h"
#include "harness/output/destination.h"
#include "harness/output/json.h"
#include "harness/output/tally.h"
#include "harness/output/terminal.h"
#include "harness/run/listing.h"
#include "model/base/clock.h"

#include <errno.h>
#include <glib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
  Arena *arena;
  bool json, quiet, allow_unproved, names_files, keeps_records;
  KnownFiles known;
  Strings rules;    // for --write-known to add
  Strings declined; // the skipped cases that --quiet shows if nothing else is checked
  Tally *tally;
  Records records;
  Strings errors_shown; // a bad file is an error under each of its RUN lines, and is shown once
  const char *last_file;
  double start, progress_shown; // the latter is 0 while no progress line is on the screen
} Reporter;

static void clear_progress(Reporter *reporter) {
  if (reporter->progress_shown)
    fputs("\r\033[K", stderr);
  reporter->progress_shown = 0;
}

static void show_progress(void *context, uint64_t cases_done, double share) {
  Reporter *reporter = context;
  double now = clock_seconds();
  if (now - reporter->progress_shown < 0.1)
    return;
  fprintf(stderr, "\r\033[K%3.0f%%  %llu cases  %.0f s", 100 * share,
          (unsigned long long)cases_done, now - reporter->start);
  reporter->progress_shown = now;
}

static bool is_known(const Known *known, const Case *item) {
  Verdict verdict = item->result.verdict;
  if (!known || verdict == VERDICT_ERROR || !verdict_exit_code(verdict))
    return false;
  const CheckOptions *options = &item->options;
  g_autofree char *target =
      g_strjoin(":", options->triple ?: "", options->cpu ?: "", options->features ?: "", NULL);
  Failure failure = {item->file, item->function, item->config, verdict_name(verdict),
                     .target = target};
  return known_accepts_any(known, failure, item->opcodes);
}

static void note_rule(Reporter *reporter, const Case *item) {
  Verdict verdict = item->result.verdict;
  if (!verdict_exit_code(verdict) || verdict == VERDICT_ERROR ||
      is_known(reporter->known.written, item))
    return;
  Failure failure = {item->file, item->function, item->config, .verdict = verdict_name(verdict)};
  PUSH(reporter->arena, reporter->rules, known_rule(reporter->arena, &failure));
}

static void show_error(Reporter *reporter, const Case *item) {
  uint32_t count = reporter->errors_shown.count;
  strings_add(reporter->arena, &reporter->errors_shown, case_text(reporter->arena, item, false));
  if (reporter->errors_shown.count > count)
    print_diagnostic(stderr, &item->error);
}

static void show_text(Reporter *reporter, const Case *item, bool known) {
  if (reporter->quiet && item->declined && item->result.verdict == VERDICT_SKIPPED)
    PUSH(reporter->arena, reporter->declined, case_text(reporter->arena, item, false));
  if (reporter->quiet && (known || !verdict_exit_code(item->result.verdict)))
    return;
  if (reporter->names_files && !item->lowering && g_strcmp0(reporter->last_file, item->file)) {
    reporter->last_file = arena_strdup(reporter->arena, item->file);
    printf("%s:\n", printable(reporter->arena, item->file));
  }
  print_case(stdout, item, known);
  fflush(stdout);
}

static void report_case(void *context, const Case *item) {
  Reporter *reporter = context;
  bool known = item->excused || is_known(reporter->known.accepted, item);
  Verdict verdict = item->result.verdict;
  tally_add(reporter->tally, item, known);
  if (reporter->known.written)
    note_rule(reporter, item);
  if (reporter->keeps_records) {
    bool accepted =
        known || (reporter->allow_unproved && verdict_exit_code(verdict) == EXIT_UNPROVED);
    PUSH(reporter->arena, reporter->records, record_from_case(reporter->arena, item, accepted));
  }
  if (item->error.message || isatty(STDOUT_FILENO))
    clear_progress(reporter);
  if (item->error.message)
    show_error(reporter, item);
  if (reporter->json) {
    json_t *object = json_from_case(item);
    if (known)
      json_object_set_new(object, "known", json_true());
    json_print_line(stdout, object);
  } else if (verdict != VERDICT_ERROR || !item->error.message) {
    show_text(reporter, item, known);
  }
}

static void check_all(const Arguments *arguments, const Request *request, Reporter *reporter) {
  unsigned jobs = argument_jobs(arguments);
  bool on_terminal = isatty(STDERR_FILENO) && g_strcmp0(g_getenv("TERM"), "dumb");
  PoolOptions options = {
      .jobs = jobs,
      .solver = {.knowledge = knowledge_new(),
                 .build = native_build,
                 .jobs = jobs,
                 .seed = argument_number(arguments, "seed", 0),
                 .baseline = request->options.raw,
                 .auditor = argument_given(arguments, "audit") ? cvc5_answer : NULL},
      .report = report_case,
      .progress = on_terminal ? show_progress : NULL,
      .context = reporter,
  };
  pool_check(request, &options);
  knowledge_free(options.solver.knowledge);
  clear_progress(reporter);
  if (tally_is_hollow(reporter->tally))
    EACH (text, reporter->declined)
      fputs(*text, stdout);
  fflush(stdout);
}

// Prints each case's query and solves none.
static int emit_smt2(Arena *arena, const Request *request) {
  Solver *solver = solver_new((SolverOptions){.jobs = 1, .baseline = request->options.raw});
  Cases cases = cases_collect(arena, request);
  int code = 0;
  EACH (item, cases) {
    if (item->error.message) {
      print_diagnostic(stderr, &item->error);
      code = EXIT_ERROR;
      break;
    }
    printf("; %s\n", printable(arena, arena_printf(arena, "%s %s", item->function, item->config)));
    Arena *scratch = arena_new();
    item->options.smt2 = stdout;
    item->options.timeout = 0;
    case_decide(scratch, solver, item);
    Verdict verdict = item->result.verdict;
    if (item->settled || verdict == VERDICT_UNSUPPORTED || verdict == VERDICT_ERROR) {
      print_case(stderr, item, false);
      if (!code || verdict == VERDICT_ERROR)
        code = verdict_exit_code(verdict);
    }
    arena_free(scratch);
  }
  solver_free(solver);
  return code;
}

typedef struct {
  const char *option, *mark;
  void (*write)(FILE *out, Records records);
  FILE *file;
} RecordFile;

static bool is_one_file(FILE *a, FILE *b) {
  struct stat x, y;
  return a && b && !fstat(fileno(a), &x) && !fstat(fileno(b), &y) && S_ISREG(x.st_mode) &&
         x.st_dev == y.st_dev && x.st_ino == y.st_ino;
}

// The files are opened first, so that a long run does not end by finding that it cannot write.
static int check_and_record(const Arguments *arguments, const Request *request,
                            Reporter *reporter) {
  RecordFile outputs[] = {{"junit", JUNIT_MARK, write_junit, NULL},
                          {"sarif", SARIF_MARK, write_sarif, NULL}};
  int code = 0;
  for (RecordFile *output = outputs; output < outputs + COUNT_OF(outputs) && !code; output++) {
    const char *path = argument_text(arguments, output->option);
    if (path && (has_test_suffix(path) || holds_other_work(path, output->mark)))
      code = usage_error(arguments, "--%s would overwrite %s", output->option, path);
    else if (path && !(output->file = fopen(path, "we")))
      code = command_error("cannot write %s: %s", path, g_strerror(errno));
    reporter->keeps_records |= output->file != NULL;
  }
  if (!code && is_one_file(outputs[0].file, outputs[1].file))
    code = usage_error(arguments, "--junit and --sarif name the same file");
  if (!code) {
    check_all(arguments, request, reporter);
    tally_print(stderr, reporter->tally, clock_seconds() - reporter->start);
    code = tally_exit_code(reporter->tally, reporter->allow_unproved);
  }
  for (RecordFile *output = outputs; output < outputs + COUNT_OF(outputs); output++) {
    if (!output->file)
      continue;
    output->write(output->file, reporter->records);
    if (ferror(output->file) | fclose(output->file))
      code = command_error("cannot write %s: %s", argument_text(arguments, output->option),
                           g_strerror(errno));
  }
  return code;
}

static int run_prove(const Arguments *arguments) {
  Request request;
  if (!request_from_arguments(arguments, &request))
    return EXIT_ERROR;
  request.options.raw = argument_given(arguments, "baseline");
  if (argument_given(arguments, "emit-smt2"))
    return argument_given(arguments, "json")
               ? usage_error(arguments, "--emit-smt2 and --json both need standard output")
               : emit_smt2(arguments->arena, &request);

  const char *fault = argument_given(arguments, "audit") ? cvc5_fault(arguments->arena) : NULL;
  if (fault)
    return command_error("%s", fault);
  Strings operands = request.operands;
  Reporter reporter = {
      .arena = arguments->arena,
      .json = argument_given(arguments, "json"),
      .quiet = argument_given(arguments, "quiet"),
      .allow_unproved = argument_given(arguments, "allow-unproved"),
      .names_files = operands.count > 1 ||
                     (operands.count && g_file_test(operands.items[0], G_FILE_TEST_IS_DIR)),
      .start = clock_seconds(),
  };
  if (!known_from_arguments(arguments, &reporter.known))
    return EXIT_ERROR;
  reporter.tally = tally_new();
  int code = check_and_record(arguments, &request, &reporter);
  tally_free(reporter.tally);
  fault = reporter.known.path ? known_append(arguments->arena, reporter.known.path, reporter.rules)
                              : NULL;
  return fault ? command_error("%s", fault) : code;
}

const Command command_prove = {
    .name = "prove",
    .summary = "prove lowerings, or refute them with a concrete input",
    .usage = "[NAME...] [--wrong]\n"
             "FILE|DIR...\n"
             "FILE -- FLAGS...\n"
             "--pass PASS FILE\n"
             "--checks FILE|DIR...\n"
             "--before A --after B\n"
             "PAIR.ll",
    .description =
        "Gives each function a verdict on whether it still computes the same after a\n"
        "lowering. A NAME is a catalog entry; with no operand, all of them are proved. A\n"
        "FILE is a test in MIR or LLVM IR: each of its RUN lines is run with the chosen\n"
        "llc or opt, and with no other program. IR or bitcode with no RUN line is compiled\n"
        "for its own target at -O2. A file with @src and @tgt is a pair.\n"
        "\n"
        "Exits 0 if every case is proved, unchanged or skipped; 1 if one is refuted,\n"
        "invalid, crash or hang; 3 if one is bounded, tested or unsupported, or all are\n"
        "skipped; 2 on an error. 2 outranks 1, and 1 outranks 3.",
    .examples = "# Check what your own build makes of a test\n"
                "lowproof prove --llc build/bin/llc legalize-uaddsat.mir\n"
                "# Use other flags than the RUN lines have\n"
                "lowproof prove f.mir -- -mtriple=amdgcn -mcpu=gfx900 -run-pass=legalizer\n"
                "# Check one pass of the pipeline, from IR\n"
                "lowproof prove --pass mve-tail-predication loop.ll\n"
                "# Fail only on what the last release got right\n"
                "lowproof prove --llc build/bin/llc --base-llc llc-22 llvm/test/CodeGen/RISCV\n"
                "# Check what the tests expect, with no compiler\n"
                "lowproof prove --checks llvm/test/CodeGen/AMDGPU/GlobalISel\n"
                "# See the catalog's planted mistakes refuted\n"
                "lowproof prove --wrong uaddsat-umin",
    .options =
        (const Option[]){
            REQUEST_OPTIONS,
            OPTION_TIMEOUT,
            OPTION_JOBS,
            OPTION_SEED,
            OPTION_KNOWN,
            OPTION_WRITE_KNOWN,
            OPTION_BASE_LLC,
            {"allow-unproved", OPTION_FLAG, NULL, "exit 0 in place of 3"},
            {"quiet", OPTION_FLAG, NULL, "as text, show only the cases that did not pass"},
            OPTION_JSON,
            {"junit", OPTION_TEXT, "FILE", "also write the verdicts as JUnit XML"},
            {"sarif", OPTION_TEXT, "FILE", "also write the failures as SARIF"},
            {"audit", OPTION_FLAG, NULL, "have cvc5 confirm each proof, with no rewriting"},
            {"emit-smt2", OPTION_FLAG, NULL, "print the queries as SMT-LIB, and solve none"},
            {"baseline", OPTION_FLAG, NULL, "give the plain query to Z3's default solver"},
            {0},
        },
    .takes_rest = true,
    .run = run_prove,
};
