// lowproof fuzz: runs libFuzzer or AFL++ on C models and cases, or replays what they found.
#include "harness/cli/request.h"
#include "harness/fuzz/crash.h"
#include "harness/fuzz/fuzz.h"
#include "harness/output/json.h"
#include "harness/output/tally.h"
#include "harness/output/terminal.h"
#include "harness/run/process.h"
#include "model/base/clock.h"

#include <inttypes.h>

enum { DEFAULT_SECONDS = 60 };

typedef struct {
  Arena *arena;
  bool json;
  Tally *tally;
  bool any_checked; // something was fuzzed, or is unchanged
} Reporter;

static void report_subject(void *context, const FuzzSubject *subject) {
  Reporter *reporter = context;
  Arena *arena = reporter->arena;
  const Case *item = &subject->item;
  Verdict verdict = item->result.verdict;
  tally_add(reporter->tally, item, false);
  reporter->any_checked |= verdict != VERDICT_SKIPPED && verdict != VERDICT_UNSUPPORTED;
  bool failed = subject->crash && verdict_exit_code(verdict) == EXIT_FOUND;
  // A C model's input is not one that `lowproof eval` can run.
  const char *replay =
      failed && subject->entry
          ? words_quote(arena, WORDS(arena, "lowproof", "fuzz", "--replay", subject->crash))
          : NULL;
  if (item->error.message)
    print_diagnostic(stderr, &item->error);
  if (reporter->json) {
    json_t *object = json_from_case(item);
    if (subject->crash)
      json_object_set_new(object, "crash", json_from_text(subject->crash));
    if (replay)
      json_object_set_new(object, "replay", json_from_text(replay));
    json_print_line(stdout, object);
  } else if (verdict != VERDICT_ERROR || !item->error.message) {
    print_case(stdout, item, false);
    if (failed)
      printf("  %-9s %s\n", replay ? "replay" : "crash",
             printable(arena, replay ? replay : subject->crash));
    fflush(stdout);
  }
}

static void replay_files(Reporter *reporter, Strings paths) {
  Replayer *replayer = replayer_new(reporter->arena);
  EACH (path, paths) {
    FuzzSubject subject = crash_replay(replayer, *path);
    report_subject(reporter, &subject);
  }
  replayer_free(replayer);
}

// Returns 0, or EXIT_ERROR after printing why.
static int fuzz_request(const Arguments *arguments, const Request *request, Reporter *reporter) {
  Arena *arena = arguments->arena;
  FuzzOptions options = {.engine = ENGINE_LIBFUZZER,
                         .out = argument_text(arguments, "out"),
                         .seconds = argument_seconds(arguments, "time", DEFAULT_SECONDS),
                         .seed = argument_number(arguments, "seed", 0),
                         .request = request,
                         .report = report_subject,
                         .context = reporter};
  if (argument_given(arguments, "engine"))
    engine_parse(argument_text(arguments, "engine"), &options.engine);
  if (!options.out)
    options.out = "lowproof-fuzz";
  if (!*options.out)
    return usage_error(arguments, "--out needs the name of a folder");
  const char *missing = engine_missing(arena, options.engine);
  if (missing)
    return command_error("%s", missing);
  FuzzSubjects subjects = subjects_collect(arena, request);
  if (!subjects.count)
    return command_error("no such %s; `lowproof list` shows the catalog",
                         request->wrong ? "wrong variant" : "variant");
  if (subjects.items[0].entry && !engine_can_check_addresses())
    fputs("lowproof: warning: AddressSanitizer cannot start under ulimit -v, and is left out\n",
          stderr);
  FuzzOutcome outcome = fuzz_subjects(arena, subjects, &options);
  if (outcome.error)
    return command_error("%s", outcome.error);
  if (outcome.runs)
    fprintf(stderr, "%s ran %" PRIu64 " inputs; the corpus is in %s/corpus\n",
            engine_name(options.engine), outcome.runs, printable(arena, options.out));
  return 0;
}

static int run_fuzz(const Arguments *arguments) {
  Request request;
  if (!request_from_arguments(arguments, &request))
    return EXIT_ERROR;
  bool replaying = argument_given(arguments, "replay");
  if (replaying && !arguments->operands.count)
    return usage_error(arguments, "--replay needs a crash file");
  Reporter reporter = {arguments->arena, argument_given(arguments, "json"), tally_new(), false};
  double start = clock_seconds();
  int code = 0;
  if (replaying)
    replay_files(&reporter, arguments->operands);
  else
    code = fuzz_request(arguments, &request, &reporter);
  if (!code) {
    tally_print(stderr, reporter.tally, clock_seconds() - start);
    code = tally_exit_code(reporter.tally, reporter.any_checked);
  }
  tally_free(reporter.tally);
  return code;
}

const Command command_fuzz = {
    .name = "fuzz",
    .summary = "search for a wrong result with libFuzzer or AFL++",
    .usage = "[NAME...] [--wrong] [--engine libfuzzer|afl] [--time S] [--out DIR]\n"
             "MODEL.c [--wrong] [--engine libfuzzer|afl] [--time S] [--out DIR]\n"
             "FILE... [--engine libfuzzer|afl] [--time S] [--out DIR] [-- FLAGS...]\n"
             "--replay CRASH...",
    .description =
        "A NAME is a catalog entry, whose C model is run against its reference under the\n"
        "sanitizers; with no operand, all of them are. MODEL.c is a model of your own.\n"
        "A FILE gives the same cases as it does for `prove`, and each is compiled to C. A\n"
        "difference is replayed before it is shown, and fuzzing goes on with the other\n"
        "cases until the time is up.\n"
        "\n"
        "DIR/corpus keeps the inputs, from which either engine goes on in a later run.\n"
        "DIR/crashes gets a file for each finding.\n"
        "\n"
        "Exits 1 if it finds a difference, 0 if it finds none, 3 if there was nothing\n"
        "that it could fuzz, and 2 on an error.",
    .examples = "# Fuzz a C model for a minute\n"
                "lowproof fuzz fptoui --out fuzz-out\n"
                "# See AFL++ catch the planted mistakes\n"
                "lowproof fuzz uaddsat-umin --wrong --engine afl --out fuzz-out\n"
                "# Fuzz what llc makes of a function that is too hard to prove\n"
                "lowproof fuzz legalize-udiv.mir --function test_udiv_s64 --time 600\n"
                "# Run the findings again\n"
                "lowproof fuzz --replay fuzz-out/crashes/crash-*",
    .options =
        (const Option[]){
            {"engine", OPTION_TEXT, "libfuzzer|afl", "the fuzzer to run (default: libfuzzer)"},
            {"time", OPTION_SECONDS, "S", "seconds of fuzzing, for all cases (default: 60)"},
            {"out", OPTION_TEXT, "DIR", "for the corpus and the crashes (default: lowproof-fuzz)"},
            {"replay", OPTION_FLAG, NULL, "take the operands as crash files, and run each once"},
            REQUEST_OPTIONS,
            OPTION_SEED,
            OPTION_JSON,
            {0},
        },
    .takes_rest = true,
    .run = run_fuzz,
};
