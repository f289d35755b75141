#include "harness/cli/request.h"

#include "harness/output/terminal.h"
#include "harness/run/flags.h"
#include "harness/run/process.h"

#include <string.h>

static const char *contradiction(const Request *request) {
  bool from_test = request->has_flags || request->pass || request->checks || request->run_line;
  if (!request->before != !request->after)
    return "--before and --after go together";
  if (request->before && (request->operands.count || request->pass || request->checks ||
                          request->run_line || request->wrong))
    return "--before and --after take the place of files, --pass, --checks and --wrong";
  if (request->run_step && !request->run_line)
    return "--run-step needs --run-line";
  if (request->before && !strcmp(request->before, "-") && !strcmp(request->after, "-"))
    return "only one of --before and --after can be standard input";
  if (request->checks && (request->has_flags || request->pass))
    return "--checks runs no compiler, so it takes no flags and no --pass";
  if (request->base_llc && (request->checks || request->before || !request->operands.count))
    return "--base-llc needs tests that are compiled";
  if (request->has_flags && request->run_line)
    return "compiler flags take the place of RUN lines, so there is none for --run-line to pick";
  if (from_test && !request->operands.count && !request->before)
    return "name a file or folder to check";
  return NULL;
}

// --pass and --target end up in the compiler's flags too.
static const char *refusal(Arena *arena, const Request *request) {
  Strings flags = target_name_flags(arena, target_name_parse(arena, request->target));
  words_append(arena, &flags, request->flags);
  if (request->pass)
    PUSH(arena, flags, arena_printf(arena, "-run-pass=%s", request->pass));
  return flags_refusal(arena, flags);
}

bool request_from_arguments(const Arguments *arguments, Request *request) {
  Arena *arena = arguments->arena;
  Strings words = argument_list(arguments, "flag");
  words_append(arena, &words, arguments->rest);
  const char *stray = NULL;
  *request = (Request){
      .operands = arguments->operands,
      .before = argument_text(arguments, "before"),
      .after = argument_text(arguments, "after"),
      .has_flags = words.count,
      .flags = flags_from_words(arena, words, &stray),
      .pass = argument_text(arguments, "pass"),
      .checks = argument_given(arguments, "checks"),
      .wrong = argument_given(arguments, "wrong") || argument_given(arguments, "mistake"),
      .mistake = argument_text(arguments, "mistake"),
      .function = argument_text(arguments, "function"),
      .target = argument_text(arguments, "target"),
      .llc = argument_text(arguments, "llc"),
      .base_llc = argument_text(arguments, "base-llc"),
      .opt = argument_text(arguments, "opt"),
      .run_line = argument_number(arguments, "run-line", 0),
      .run_step = argument_number(arguments, "run-step", 0),
      .compile_seconds = argument_seconds(arguments, "compile-timeout", 0),
      .compile_megabytes = argument_number(arguments, "compile-memory", 0),
      .options = {.strict_poison = argument_given(arguments, "strict-poison"),
                  .timeout = argument_seconds(arguments, "timeout", DEFAULT_TIMEOUT)},
      .timeout_given = argument_given(arguments, "timeout"),
  };
  const char *problem = contradiction(request) ?: refusal(arena, request);
  if (stray && strcmp(stray, "%s") != 0)
    problem = arena_printf(arena, "'%s' is not a flag; files go before --", stray);
  if (problem)
    usage_error(arguments, "%s", problem);
  return !problem;
}

bool known_from_arguments(const Arguments *arguments, KnownFiles *files) {
  const char *accepted = argument_text(arguments, "known");
  *files = (KnownFiles){.path = argument_text(arguments, "write-known")};
  Diagnostic error = {0};
  if (files->path)
    files->written = known_for_adding(arguments->arena, files->path, &error);
  if (accepted && !error.message)
    files->accepted = known_read(arguments->arena, accepted, &error);
  if (error.message)
    print_diagnostic(stderr, &error);
  return !error.message;
}
