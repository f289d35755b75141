// Findings go to standard output, and all else to standard error.
#include "harness/campaign/journal.h"

#include "harness/campaign/trial.h"
#include "harness/output/json.h"
#include "harness/output/terminal.h"
#include "harness/run/process.h"
#include "model/base/clock.h"

#include <glib.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

enum { LOG_SECONDS = 30, ERRORS_SHOWN = 10 };

typedef struct {
  uint64_t verdicts[VERDICT_COUNT], cases, features;
  uint64_t added, accepted, fixed; // findings
} Totals;

typedef struct {
  Finding finding;
  bool known;
} News;

struct Journal {
  const CampaignOptions *options;
  const char *compiler;
  uint64_t earlier_runs;
  double started;
  bool on_terminal;

  GMutex lock; // over all below
  Folder *folder;
  char *error;
  Totals stored, pending; // the second includes the open transaction
  Arena *arena;           // of the open transaction
  LIST(News) news;
  double last_stored, last_logged;
};

static void clear_status(const Journal *journal) {
  if (journal->on_terminal)
    fputs("\r\033[K", stderr);
}

Folder *journal_begin(Journal *journal) {
  g_mutex_lock(&journal->lock);
  journal->arena = arena_new();
  record_begin(journal->folder);
  return journal->folder;
}

static json_t *json_or_null(const char *text) {
  return json_from_text(text && *text ? text : NULL);
}

static void show_news(const Journal *journal, const News *news) {
  Arena *arena = journal->arena;
  const Finding *f = &news->finding;
  const char *path = arena_printf(arena, "%s/%s", journal->options->path, f->file);
  const char *status = f->fixed ? "fixed" : "new", *verdict = verdict_name(f->verdict);
  clear_status(journal);
  if (journal->options->json) {
    json_print_line(stdout,
                    json_pack("{ss ss ss so so so* so* so* so* so* so* so* sb}", "id", f->id,
                              "status", status, "verdict", verdict, "file", json_from_text(path),
                              "origin", json_from_text(f->origin), "target",
                              json_or_null(f->target), "pass", json_or_null(f->pass), "opcode",
                              json_or_null(f->opcode), "type", json_or_null(f->type), "lowering",
                              json_or_null(f->lowering), "kind", json_or_null(f->kind), "reason",
                              json_or_null(f->reason), "known", news->known));
    return;
  }
  const char *what =
      f->lowering ?: arena_printf(arena, "%s %s, %s, %s", f->opcodes, f->type, f->target, f->pass);
  const char *how = *f->reason ? f->reason : f->kind;
  puts(printable(arena, arena_printf(arena, "%-5s %-7s %s  %s%s%s", news->known ? "known" : status,
                                     verdict, path, what, *how ? ": " : "", how)));
  fflush(stdout);
}

void journal_end(Journal *journal) {
  Totals *pending = &journal->pending, *stored = &journal->stored;
  double now = clock_seconds();
  if (memcmp(pending, stored, sizeof *stored) != 0) {
    record_progress(journal->folder, (Progress){.seconds = now - journal->last_stored,
                                                .cases = pending->cases - stored->cases,
                                                .findings = pending->added - stored->added,
                                                .features = pending->features - stored->features});
    journal->last_stored = now;
  }
  if (record_commit(journal->folder)) {
    *stored = *pending;
    EACH (news, journal->news)
      show_news(journal, news);
  } else if (!journal->error) {
    journal->error = g_strdup(folder_error(journal->folder));
  }
  memset(&journal->news, 0, sizeof journal->news);
  arena_free(journal->arena);
  g_mutex_unlock(&journal->lock);
}

Journal *journal_open(Arena *arena, const CampaignOptions *options, const char **error) {
  Journal *journal = NEW(arena, Journal, 1);
  *journal = (Journal){.options = options,
                       .compiler = compiler_identity(arena, options->compiler),
                       .on_terminal = isatty(STDERR_FILENO) && g_strcmp0(g_getenv("TERM"), "dumb"),
                       .folder = record_open(arena, options->path, error)};
  if (!journal->folder)
    return NULL;
  g_mutex_init(&journal->lock);
  journal->started = journal->last_stored = journal->last_logged = clock_seconds();
  Run run = {options->compiler->label, options->compiler->path,
             words_join(arena, options->targets, " "),
             arena_printf(arena, "%u/%u", options->shard, options->shards), .seed = options->seed};
  journal->earlier_runs = record_run(journal_begin(journal), &run, journal->compiler);
  journal_end(journal);
  return journal;
}

void journal_close(Journal *journal) {
  folder_close(journal->folder);
  g_free(journal->error);
  g_mutex_clear(&journal->lock);
}

const char *journal_compiler(const Journal *journal) { return journal->compiler; }
uint64_t journal_earlier_runs(const Journal *journal) { return journal->earlier_runs; }

static bool is_known(const Journal *journal, const Finding *finding) {
  Failure failure = {
      finding->file,   finding->lowering, finding->pass,  verdict_name(finding->verdict),
      finding->target, finding->id,       finding->opcode};
  g_auto(GStrv) opcodes = g_strsplit(finding->opcodes, " ", 0);
  uint32_t count = g_strv_length(opcodes);
  return known_accepts_any(journal->options->known, failure,
                           (Strings){.items = (const char **)opcodes, .count = count});
}

static void announce(Journal *journal, Finding finding) {
  News news = {finding, !finding.fixed && (finding.excused || is_known(journal, &finding))};
  journal->pending.fixed += finding.fixed;
  journal->pending.added += !finding.fixed;
  journal->pending.accepted += news.known;
  PUSH(journal->arena, journal->news, news);
}

void journal_add_finding(Journal *journal, Finding finding, const void *input, size_t size) {
  if (record_finding(journal->arena, journal->folder, &finding, input, size))
    announce(journal, finding);
}

void journal_add_check(Journal *journal, const Finding *finding, bool fails) {
  record_check(journal->folder, finding->id, fails);
  Finding changed = *finding;
  changed.fixed = !fails;
  if (changed.fixed != finding->fixed)
    announce(journal, changed);
}

bool journal_add_feature(Journal *journal, uint64_t feature) {
  bool is_new = record_feature(journal->folder, feature);
  journal->pending.features += is_new;
  return is_new;
}

// A fault of lowproof's own is no finding, and one odd program should not end weeks of work.
static void show_own_fault(Journal *journal, const char *reason, const char *text) {
  if (journal->pending.verdicts[VERDICT_ERROR] > ERRORS_SHOWN)
    return;
  clear_status(journal);
  fprintf(stderr, "lowproof: warning: internal error: %s, on\n%s", reason, text);
}

bool journal_keeps_text(const Case *item) {
  return item->result.verdict == VERDICT_ERROR || verdict_is_failure(item->result.verdict);
}

void journal_add_case(Journal *journal, Finding about, const Case *item) {
  const Result *result = &item->result;
  journal->pending.cases++;
  journal->pending.verdicts[result->verdict]++;
  record_count(journal->folder, (Count){about.target, about.opcode, about.type, result->verdict, 1},
               strcmp(about.origin, "sweep") != 0);
  about.strict_poison = journal->options->strict_poison;
  about.verdict = result->verdict;
  about.kind = result->kind ?: "";
  about.reason = result->reason ?: "";
  about.excused = item->excused;
  if (result->verdict == VERDICT_ERROR)
    show_own_fault(journal, about.reason, about.text);
  if (verdict_is_failure(result->verdict))
    journal_add_finding(journal, about, NULL, 0);
}

void journal_add_trial(Journal *journal, const Testbed *testbed, const Trial *trial,
                       const char *origin) {
  for (uint32_t number = 0; number < MAX_PASSES; number++) {
    const Stage *stage = &trial->stages[number];
    Finding about = {.origin = origin,
                     .target = testbed->name,
                     .pass = testbed->vocabulary.platform->passes[number],
                     .opcode = trial->opcode,
                     .type = trial->type};
    if (stage->checked && journal_keeps_text(&stage->item)) {
      about.opcodes = trial_opcodes(journal->arena, trial);
      about.text = testbed_file(journal->arena, testbed, about.pass, stage->document);
    }
    if (stage->checked)
      journal_add_case(journal, about, &stage->item);
  }
}

void journal_fail(Journal *journal, const char *error) {
  g_mutex_lock(&journal->lock);
  if (!journal->error)
    journal->error = g_strdup(error);
  g_mutex_unlock(&journal->lock);
}

const char *journal_error(Journal *journal) {
  g_mutex_lock(&journal->lock);
  const char *error = journal->error;
  g_mutex_unlock(&journal->lock);
  return error;
}

void journal_say(Journal *journal, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *text = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  g_mutex_lock(&journal->lock);
  clear_status(journal);
  fprintf(stderr, "%s\n", text);
  g_mutex_unlock(&journal->lock);
}

// The findings come ahead of the verdicts, which a narrow terminal cuts off.
static void print_totals(const Journal *journal, bool with_findings) {
  const Totals *totals = &journal->stored;
  double seconds = clock_seconds() - journal->started;
  fprintf(stderr, "%" PRIu64 " cases in %.0f s, %.0f cases/s", totals->cases, seconds,
          (double)totals->cases / seconds);
  if (with_findings)
    fprintf(stderr, ", %" PRIu64 " findings", totals->added);
  const char *separator = ":";
  for (Verdict verdict = VERDICT_PROVED; verdict < VERDICT_COUNT; verdict++)
    if (totals->verdicts[verdict]) {
      fprintf(stderr, "%s %" PRIu64 " %s", separator, totals->verdicts[verdict],
              verdict_name(verdict));
      separator = ",";
    }
}

void journal_show_status(Journal *journal) {
  g_mutex_lock(&journal->lock);
  if (journal->on_terminal) {
    fputs("\r\033[K\033[?7l", stderr); // without wrapping
    print_totals(journal, true);
    fputs("\033[?7h", stderr);
  } else if (clock_seconds() - journal->last_logged >= LOG_SECONDS) {
    journal->last_logged = clock_seconds();
    print_totals(journal, true);
    fputc('\n', stderr);
  }
  g_mutex_unlock(&journal->lock);
}

static void print_summary(Journal *journal) {
  const Totals *totals = &journal->stored;
  clear_status(journal);
  print_totals(journal, false);
  fprintf(stderr, "\nfindings: %" PRIu64 " new", totals->added);
  if (totals->accepted)
    fprintf(stderr, " (%" PRIu64 " known)", totals->accepted);
  Standing standing = folder_standing(journal->folder);
  if (!folder_error(journal->folder))
    fprintf(stderr, ", %" PRIu64 " still failing, %" PRIu64 " fixed",
            standing.failing - MIN(standing.failing, totals->added), totals->fixed);
  if (standing.unchecked)
    fprintf(stderr, ", %" PRIu64 " not rechecked", standing.unchecked);
  fputc('\n', stderr);
}

void journal_interrupt(void *context) {
  Journal *journal = context;
  g_mutex_lock(&journal->lock);
  print_summary(journal);
}

uint64_t journal_summarize(Journal *journal) {
  g_mutex_lock(&journal->lock);
  print_summary(journal);
  uint64_t unknown = journal->stored.added - journal->stored.accepted;
  g_mutex_unlock(&journal->lock);
  return unknown;
}
