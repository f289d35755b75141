#include "harness/cli/triage_options.h"

#include "harness/output/terminal.h"

static void say(const char *progress) { fprintf(stderr, "%s\n", progress); }

Judge *judge_from_arguments(const Arguments *arguments) {
  return judge_new(argument_jobs(arguments), argument_seconds(arguments, "timeout", TRIAGE_TIMEOUT),
                   argument_number(arguments, "seed", 0));
}

bool triage_arguments(const Arguments *arguments, Judge *judge, Groups *groups) {
  Diagnostic error = {0};
  TriageOptions options = {.paths = arguments->operands,
                           .llcs = argument_list(arguments, "llc"),
                           .opt = argument_text(arguments, "opt"),
                           .strict_poison = argument_given(arguments, "strict-poison"),
                           .skip_versions = argument_given(arguments, "no-versions"),
                           .say = say};
  if (argument_given(arguments, "known"))
    options.known = known_read(arguments->arena, argument_text(arguments, "known"), &error);
  if (!error.message)
    *groups = triage(judge, &options, &error);
  if (error.message)
    print_diagnostic(stderr, &error);
  return !error.message;
}
