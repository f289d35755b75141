#include "harness/cli/triage_options.h"

#include "harness/output/terminal.h"

static void say(const char *progress) { fprintf(stderr, "%s\n", progress); }

Judge *judge_from_arguments(const Arguments *arguments) {
  return judge_new(argument_jobs(arguments), argument_seconds(arguments, "timeout", TRIAGE_TIMEOUT),
                   argument_number(arguments, "seed", 0),
                   argument_seconds(arguments, "compile-timeout", 0));
}

bool triage_arguments(const Arguments *arguments, Judge *judge, const Known *known,
                      Groups *groups) {
  Request request;
  if (!request_from_arguments(arguments, &request))
    return false;
  Diagnostic error = {0};
  TriageOptions options = {.paths = arguments->operands,
                           .llcs = argument_list(arguments, "llc"),
                           .opt = request.opt,
                           .base_llc = request.base_llc,
                           .previous = argument_text(arguments, "previous"),
                           .has_flags = request.has_flags,
                           .flags = request.flags,
                           .target = request.target,
                           .function = request.function,
                           .known = known,
                           .strict_poison = argument_given(arguments, "strict-poison"),
                           .skip_versions = argument_given(arguments, "no-versions"),
                           .say = say};
  *groups = triage(judge, &options, &error);
  if (error.message)
    print_diagnostic(stderr, &error);
  return !error.message;
}
