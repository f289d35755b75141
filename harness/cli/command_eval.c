// lowproof eval: runs one function, or both sides of one case, on given inputs.
#include "harness/cli/request.h"
#include "harness/output/json.h"
#include "harness/output/terminal.h"
#include "harness/run/process.h"

#include <glib.h>
#include <string.h>

// A name may hold `=`, and a value cannot.
static bool read_settings(const Arguments *arguments, Bindings *settings) {
  Arena *arena = arguments->arena;
  Strings words = argument_list(arguments, "set");
  EACH (word, words) {
    const char *equals = strrchr(*word, '=');
    if (!equals || equals == *word || !equals[1]) {
      usage_error(arguments, "--set needs NAME=VALUE, not '%s'", *word);
      return false;
    }
    PUSH(arena, *settings,
         (Binding){arena_strndup(arena, *word, equals - *word), equals + 1, NULL});
  }
  return true;
}

static int report_ambiguity(const Arguments *arguments, Cases cases) {
  enum { MOST_NAMES = 8 };
  Arena *arena = arguments->arena;
  Strings names = {0}, configs = {0};
  EACH (item, cases) {
    if (names.count < MOST_NAMES)
      strings_add(arena, &names, item->function);
    if (configs.count < MOST_NAMES)
      strings_add(arena, &configs,
                  item->run_line ? arena_printf(arena, "%u", item->run_line) : item->config);
  }
  if (names.count > 1)
    return usage_error(arguments, "choose a function with --function: %s%s",
                       words_join(arena, names, ", "), names.count == MOST_NAMES ? ", ..." : "");
  return usage_error(arguments, "choose a case with %s: %s",
                     cases.items[0].lowering ? "--mistake" : "--run-line",
                     words_join(arena, configs, ", "));
}

static int report_failure(const Case *item) {
  if (item->error.message)
    print_diagnostic(stderr, &item->error);
  else if (item->result.verdict == VERDICT_ERROR)
    print_diagnostic(stderr, &(Diagnostic){item->file, item->line, .message = item->result.reason});
  else
    print_case(stderr, item, false);
  return verdict_exit_code(item->result.verdict) ?: EXIT_UNPROVED;
}

static void print_json(const Case *item, const Counterexample *run) {
  json_t *object =
      json_pack("{so so so}", "file", json_from_text(item->file), "function",
                json_from_text(item->function), "config", json_from_text(item->config));
  json_object_update_new(object, json_from_counterexample(run));
  if (!item->after) {
    json_object_set(object, "outputs", json_object_get(object, "expected"));
    json_object_del(object, "expected");
    json_object_del(object, "actual");
  }
  json_print_line(stdout, object);
}

static void print_text(Arena *arena, const Case *item, const Counterexample *run) {
  printf("%s\n", printable(arena, item->function));
  if (item->after) {
    print_counterexample(stdout, run);
    return;
  }
  print_bindings(stdout, "input", run->inputs);
  print_bindings(stdout, "choice", run->choices);
  print_bindings(stdout, "memory", run->memory);
  print_bindings(stdout, "function", run->functions);
  print_bindings(stdout, "output", run->expected);
  print_trace(stdout, "trace", run->before);
}

static int run_eval(const Arguments *arguments) {
  Arena *arena = arguments->arena;
  Request request;
  Bindings settings = {0};
  if (!request_from_arguments(arguments, &request) || !read_settings(arguments, &settings))
    return EXIT_ERROR;
  if (!request.before && request.operands.count != 1)
    return usage_error(arguments, "name one file or catalog entry");
  request.allow_single = true;

  Cases cases = cases_collect(arena, &request);
  if (cases.count > 1)
    return report_ambiguity(arguments, cases);
  Case *item = &cases.items[0];
  if (item->settled && item->result.verdict != VERDICT_UNCHANGED)
    return report_failure(item);
  const Counterexample *run =
      check_run(arena, item->before, item->after, &item->options, settings, &item->result);
  if (!run)
    return report_failure(item);
  if (argument_given(arguments, "json"))
    print_json(item, run);
  else
    print_text(arena, item, run);
  return 0;
}

const Command command_eval = {
    .name = "eval",
    .summary = "run one function on given inputs",
    .usage = "FILE [--function NAME] --set NAME=VALUE...\n"
             "FILE --run-line N [--function NAME] --set NAME=VALUE...\n"
             "--before A --after B [--function NAME] --set NAME=VALUE...",
    .description =
        "Runs a function as the file has it, and prints its outputs and the value of\n"
        "each instruction. Given a second side in any way that prove takes one, it runs\n"
        "both: that is how a refutation is replayed. What is not set is zero.\n"
        "\n"
        "Exits 0 if the function ran, whether or not the two sides agree; 3 if it is\n"
        "unsupported or skipped; 1 if the compiler failed; 2 on an error.",
    .examples = "lowproof eval add.mir --set '$vgpr0=0x1' --set '$vgpr1=0xffffffff'\n"
                "# Run @src and @tgt\n"
                "lowproof eval pair.ll --set %x=5 --set %y=poison",
    .options =
        (const Option[]){
            {"set", OPTION_TEXT, "NAME=VALUE",
             "an input, choice, byte of memory or function point"},
            REQUEST_OPTIONS,
            OPTION_JSON,
            {0},
        },
    .takes_rest = true,
    .run = run_eval,
};
