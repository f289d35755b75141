// lowproof review: checks the functions whose CHECK lines a diff changes.
#include "harness/cli/command.h"
#include "harness/native/native.h"
#include "harness/output/json.h"
#include "harness/output/tally.h"
#include "harness/output/terminal.h"
#include "harness/read/read.h"
#include "harness/review/comment.h"

static void print_json(const Remark *remark) {
  json_t *object = json_from_case(&remark->item);
  const char *old = remark->old_verdict == VERDICT_NONE ? NULL : verdict_name(remark->old_verdict);
  json_object_update_new(object, json_pack("{ss ss* so}", "change", change_name(remark->change),
                                           "old_verdict", old, "check",
                                           json_from_text(remark->check_text)));
  json_print_line(stdout, object);
}

static int report(const Arguments *arguments, Remarks remarks) {
  Tally *tally = tally_new();
  EACH (remark, remarks) {
    tally_add(tally, &remark->item, false);
    if (remark->item.error.message)
      print_diagnostic(stderr, &remark->item.error);
    if (argument_given(arguments, "json"))
      print_json(remark);
    else if (!argument_given(arguments, "markdown"))
      print_remark(stdout, remark);
  }
  if (argument_given(arguments, "markdown"))
    print_comment(stdout, remarks);
  fflush(stdout);
  fprintf(stderr, "%s\n", remarks_summary(arguments->arena, remarks));
  int code = tally_exit_code(tally, argument_given(arguments, "allow-unproved"));
  tally_free(tally);
  return code;
}

static int run_review(const Arguments *arguments) {
  Arena *arena = arguments->arena;
  if (arguments->operands.count > 1)
    return usage_error(arguments, "give one diff");
  if (argument_given(arguments, "json") && argument_given(arguments, "markdown"))
    return usage_error(arguments, "--json and --markdown both need standard output");
  const char *path = arguments->operands.count ? arguments->operands.items[0] : "-";
  Diagnostic error = {0};
  const char *text = read_text(arena, path, &error);
  FileDiffs files = text ? diff_parse(arena, path, text, &error) : (FileDiffs){0};
  unsigned jobs = argument_jobs(arguments);
  PoolOptions pool = {.jobs = jobs,
                      .solver = {.knowledge = knowledge_new(),
                                 .build = native_build,
                                 .jobs = jobs,
                                 .seed = argument_number(arguments, "seed", 0)}};
  CheckOptions options = {.timeout = argument_seconds(arguments, "timeout", DEFAULT_TIMEOUT)};
  Remarks remarks =
      error.message ? (Remarks){0} : review_diff(arena, files, &options, pool, &error);
  knowledge_free(pool.solver.knowledge);
  if (!error.message)
    return report(arguments, remarks);
  print_diagnostic(stderr, &error);
  return EXIT_ERROR;
}

const Command command_review = {
    .name = "review",
    .summary = "check the functions whose CHECK lines a diff changes",
    .usage = "[DIFF|-] [--markdown]",
    .description =
        "Reads a unified diff of an LLVM checkout, from standard input by default. Each\n"
        "function whose generated CHECK lines it changes is checked as it was and as it\n"
        "is, with no compiler. Run it in the checkout, with the diff applied or not.\n"
        "\n"
        "Exits 1 if the new lines of a function are wrong; 3 if one is undecided, or\n"
        "there was nothing to check; 2 on an error; else 0.",
    .examples = "git diff | lowproof review -\n"
                "# A comment for a pull request\n"
                "git diff main... | lowproof review --markdown",
    .options =
        (const Option[]){{"markdown", OPTION_FLAG, NULL, "print a comment that is ready to post"},
                         {"allow-unproved", OPTION_FLAG, NULL, "exit 0 in place of 3"},
                         OPTION_TIMEOUT,
                         OPTION_JOBS,
                         OPTION_SEED,
                         OPTION_JSON,
                         {0}},
    .run = run_review,
};
