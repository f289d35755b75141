// lowproof report: triages failures and writes one HTML page about them and their campaign.
#include "harness/cli/triage_options.h"
#include "harness/output/destination.h"
#include "harness/report/report.h"

#include <errno.h>
#include <gio/gio.h>
#include <unistd.h>

#define PAGE_NAME "report.html"

static const char *page_path(const Arguments *arguments) {
  const char *out = argument_text(arguments, "out");
  const char *place = out ? out : arguments->operands.items[0];
  if (!g_file_test(place, G_FILE_TEST_IS_DIR))
    return out ? out : PAGE_NAME;
  g_autofree char *path = g_build_filename(place, PAGE_NAME, NULL);
  return arena_strdup(arguments->arena, path);
}

// Returns NULL, or why the campaign among the operands cannot be read.
static const char *survey_operands(const Arguments *arguments, Survey *survey) {
  Strings folders = {0};
  EACH (path, arguments->operands)
    if (folder_exists(*path))
      strings_add(arguments->arena, &folders, *path);
  if (folders.count > 1)
    fputs("no heat map or progress for several campaigns; `lowproof merge` joins them\n", stderr);
  return folders.count == 1 ? survey_read(arguments->arena, folders.items[0], survey) : NULL;
}

static const char *title_of(const Arguments *arguments) {
  Strings paths = arguments->operands;
  g_autofree char *whole = g_canonicalize_filename(paths.items[0], NULL);
  g_autofree char *name = g_path_get_basename(whole);
  return paths.count > 1 ? arena_printf(arguments->arena, "%s and %u more", name, paths.count - 1)
                         : arena_strdup(arguments->arena, name);
}

static int write_page(const Arguments *arguments, const char *path, Groups groups,
                      const Survey *survey) {
  json_t *data = report_data(arguments->arena, title_of(arguments), groups, survey);
  const char *page = report_page(arguments->arena, data);
  json_decref(data);
  g_autoptr(GError) error = NULL;
  g_autoptr(GFile) file = g_file_new_for_path(path);
  if (!g_file_replace_contents(file, page, strlen(page), NULL, FALSE, 0, NULL, NULL, &error))
    return command_error("%s", error->message);
  puts(path);
  return 0;
}

static int run_report(const Arguments *arguments) {
  if (!arguments->operands.count)
    return usage_error(arguments, "give a campaign folder, crash files or failing tests");
  // Triage may take minutes, so a page that cannot be written is refused first.
  const char *path = page_path(arguments);
  g_autofree char *folder = g_path_get_dirname(path);
  if (access(folder, W_OK))
    return command_error("cannot write %s: %s", path, g_strerror(errno));
  if (holds_other_work(path, "<title>lowproof report</title>"))
    return command_error("the page would overwrite %s, which is no report of lowproof's", path);
  Survey survey = {0};
  const char *error = survey_operands(arguments, &survey);
  if (error)
    return command_error("%s", error);
  KnownFiles known;
  if (!known_from_arguments(arguments, &known))
    return EXIT_ERROR;
  Judge *judge = judge_from_arguments(arguments);
  Groups groups = {0};
  int code = triage_arguments(arguments, judge, known.accepted, &groups)
                 ? write_page(arguments, path, groups, &survey)
                 : EXIT_ERROR;
  judge_free(judge);
  return code;
}

const Command command_report = {
    .name = "report",
    .summary = "write one HTML page about a campaign and its failures",
    .usage = "[OPTIONS] DIR|FILE...",
    .description = "Triages what `lowproof triage` takes, and writes one page that works offline:\n"
                   "the groups by severity, each with before and after side by side, and for a\n"
                   "campaign folder a heat map of opcode against type and the progress over time.\n"
                   "\n"
                   "Prints the page's path and exits 0, whatever the page shows, or 2 on an error.",
    .examples = "lowproof report night\n"
                "lowproof report failing.mir --out failing.html",
    .options = (const Option[]){{"out", OPTION_TEXT, "FILE",
                                 "the page, or a folder for it (default: DIR/" PAGE_NAME ")"},
                                OPTIONS_TRIAGE,
                                {0}},
    .takes_rest = true,
    .run = run_report,
};
