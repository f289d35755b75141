// lowproof campaign: generates programs, has llc lower them, and keeps what fails in a folder.
#include "harness/campaign/campaign.h"
#include "harness/campaign/folder.h"
#include "harness/cli/request.h"

#include <glib.h>

static const double default_timeout = 0.02, default_ir_timeout = 0.01, default_compile_seconds = 1;
enum { DEFAULT_MEGABYTES = 1024, MOST_JOBS = 1024 };

// Job arrays count from 0 or from 1, so shard N is shard 0.
static bool read_shard(const char *text, CampaignOptions *options) {
  g_auto(GStrv) parts = g_strsplit(text, "/", 0);
  guint64 index, count;
  if (g_strv_length(parts) != 2 ||
      !g_ascii_string_to_unsigned(parts[1], 10, 1, G_MAXINT, &count, NULL) ||
      !g_ascii_string_to_unsigned(parts[0], 10, 0, count, &index, NULL))
    return false;
  options->shard = index % count;
  options->shards = count;
  return true;
}

static CampaignOptions read_options(const Arguments *arguments) {
  CampaignOptions options = {
      .path = arguments->operands.items[0],
      .opcodes = argument_list(arguments, "opcode"),
      .passes = argument_list(arguments, "pass"),
      .seeds = argument_list(arguments, "seeds"),
      .off = {[ACTIVITY_SWEEP] = argument_given(arguments, "no-sweep"),
              [ACTIVITY_LIBFUZZER] = argument_given(arguments, "no-libfuzzer"),
              [ACTIVITY_AFL] = argument_given(arguments, "no-afl"),
              [ACTIVITY_CATALOG] = argument_given(arguments, "no-catalog")},
      .no_mir = argument_given(arguments, "no-mir"),
      .no_ir = argument_given(arguments, "no-ir"),
      .seconds = argument_seconds(arguments, "time", 0),
      .depth = argument_number(arguments, "depth", 0),
      .seed = argument_number(arguments, "seed", 0),
      .jobs = MIN(argument_jobs(arguments), MOST_JOBS),
      .timeout = argument_seconds(arguments, "timeout", default_timeout),
      .ir_timeout = argument_seconds(arguments, "timeout", default_ir_timeout),
      .compile_seconds = argument_seconds(arguments, "compile-timeout", default_compile_seconds),
      .compile_megabytes = argument_number(arguments, "compile-memory", DEFAULT_MEGABYTES),
      .strict_poison = argument_given(arguments, "strict-poison"),
      .json = argument_given(arguments, "json"),
  };
  Strings targets = argument_list(arguments, "target");
  EACH (target, targets)
    strings_add(arguments->arena, &options.targets, *target);
  return options;
}

// Adds a rule for each finding of the folder that still fails. Returns NULL, or why it cannot.
static const char *write_known(Arena *arena, const char *campaign, const char *path,
                               const Known *written) {
  const char *error = NULL;
  Folder *folder = folder_open(arena, campaign, &error);
  Findings findings = folder ? folder_findings(arena, folder) : (Findings){0};
  folder_close(folder);
  Strings rules = {0};
  EACH (finding, findings)
    if (!finding->fixed && !known_accepts(written, &(Failure){.id = finding->id}))
      PUSH(arena, rules, known_rule(arena, &(Failure){.id = finding->id}));
  return error ?: known_append(arena, path, rules);
}

static int run_campaign(const Arguments *arguments) {
  if (arguments->operands.count != 1)
    return usage_error(arguments, "give one folder");
  Arena *arena = arguments->arena;
  CampaignOptions options = read_options(arguments);
  if (!options.targets.count)
    return usage_error(arguments, "give at least one --target");
  if (!read_shard(argument_text(arguments, "shard") ?: "0/1", &options))
    return usage_error(arguments, "--shard takes I/N, with I from 0 to N");
  if (argument_given(arguments, "time") && options.seconds <= 0)
    return usage_error(arguments, "--time must be more than 0");
  if (options.no_mir && options.no_ir)
    return usage_error(arguments, "with no MIR and no IR, there is nothing to do");
  if (options.off[ACTIVITY_SWEEP] && options.depth)
    return usage_error(arguments, "--depth bounds the sweep, which --no-sweep turns off");
  if (options.off[ACTIVITY_SWEEP] && options.off[ACTIVITY_LIBFUZZER] && options.off[ACTIVITY_AFL])
    return usage_error(arguments, "with no sweep and no engine, there is nothing to do");

  KnownFiles files;
  if (!known_from_arguments(arguments, &files))
    return EXIT_ERROR;
  options.known = files.accepted;
  const char *base = argument_text(arguments, "base-llc"), *error = NULL;
  options.compiler = compiler_find(arena, TOOL_LLC, argument_text(arguments, "llc"), NULL, &error);
  if (!options.compiler ||
      (base && !(options.base = compiler_of_build(arena, TOOL_LLC, base, &error))))
    return command_error("%s", error);
  CampaignOutcome outcome = campaign_run(arena, &options);
  if (!outcome.error && files.written)
    outcome.error = write_known(arena, options.path, files.path, files.written);
  if (outcome.error)
    return command_error("%s", outcome.error);
  return outcome.findings ? EXIT_FOUND : 0;
}

const Command command_campaign = {
    .name = "campaign",
    .summary = "search a compiler for miscompiles, crashes and hangs",
    .usage = "DIR --target TRIPLE[:CPU[:FEATURES]]... [--time S] [--shard I/N]",
    .description =
        "Generates IR for llc's whole back end, and MIR for its legalizer and combiners,\n"
        "and checks each result. Sweeps take every opcode over many types; libFuzzer and\n"
        "AFL++ search for longer programs, and fuzz the catalog's C models. Progress and\n"
        "findings are kept in DIR, and the same command resumes it. With another build\n"
        "of llc, the old findings are rechecked first. It runs until --time is up, or\n"
        "else until the sweep reaches --depth, or else until it is interrupted.\n"
        "\n"
        "Exits 1 if this run added a finding that --known does not accept; 2 on an\n"
        "error; else 0.",
    .examples = "# Five minutes on one target\n"
                "lowproof campaign night --target amdgcn:tahiti --time 300\n"
                "# Sweep only the opcodes that a patch touches\n"
                "lowproof campaign try --target aarch64 --opcode 'G_?SHLSAT' --depth 200\n"
                "# One machine's part of four\n"
                "lowproof campaign shard2 --target riscv64 --shard 2/4 --time 3600",
    .options =
        (const Option[]){
            {"target", OPTION_TEXT, "TRIPLE", "a target, as TRIPLE[:CPU[:FEATURES]]; repeatable"},
            {"time", OPTION_SECONDS, "S", "stop after this many seconds"},
            {"depth", OPTION_COUNT, "N", "end the sweep after N programs for each opcode"},
            {"shard", OPTION_TEXT, "I/N", "do part I of N; count from 0 or from 1"},
            {"opcode", OPTION_TEXT, "PATTERN", "generate only these opcodes; repeatable"},
            {"pass", OPTION_TEXT, "PATTERN", "check only these passes; repeatable"},
            {"seeds", OPTION_TEXT, "PATH", "also search from these tests; repeatable"},
            {"no-mir", OPTION_FLAG, NULL, "generate no generic MIR"},
            {"no-ir", OPTION_FLAG, NULL, "generate no IR"},
            {"no-sweep", OPTION_FLAG, NULL, "leave out the sweep"},
            {"no-libfuzzer", OPTION_FLAG, NULL, "do not run libFuzzer"},
            {"no-afl", OPTION_FLAG, NULL, "do not run AFL++"},
            {"no-catalog", OPTION_FLAG, NULL, "do not fuzz the catalog's C models"},
            {"strict-poison", OPTION_FLAG, NULL,
             "let inputs be poison, and keep poison in outputs"},
            OPTION_KNOWN,
            OPTION_WRITE_KNOWN,
            OPTION_LLC,
            OPTION_BASE_LLC,
            {"timeout", OPTION_SECONDS, "S",
             "seconds for each case (default: 0.02, or 0.01 for IR)"},
            {"compile-timeout", OPTION_SECONDS, "S", "CPU seconds until llc has hung (default: 1)"},
            {"compile-memory", OPTION_COUNT, "MB", "megabytes that llc may take (default: 1024)"},
            OPTION_JOBS,
            {"seed", OPTION_NUMBER, "N", "seed for programs and inputs (default: 0)"},
            OPTION_JSON,
            {0},
        },
    .run = run_campaign,
};
