#include "harness/campaign/recheck.h"

#include "harness/campaign/ir_batch.h"
#include "harness/read/read.h"
#include "model/base/clock.h"

#include <glib.h>
#include <string.h>

// A finding must not count as fixed only because the sweep's short timeout hid it.
enum { RECHECK_SECONDS = 3, CHUNK = 32 };

struct Recheck {
  Journal *journal;
  const CampaignOptions *options;
  LIST(Findings) chunks; // each of one target and pass
  int next;              // atomic
};

static void add_to_chunk(Arena *arena, Recheck *recheck, const Finding *finding) {
  Findings *chunk = NULL;
  EACH (other, recheck->chunks)
    if (other->count < CHUNK && !strcmp(other->items->target, finding->target) &&
        !strcmp(other->items->pass, finding->pass))
      chunk = other;
  if (!chunk) {
    PUSH(arena, recheck->chunks, {0});
    chunk = &recheck->chunks.items[recheck->chunks.count - 1];
  }
  PUSH(arena, *chunk, *finding);
}

Recheck *recheck_new(Arena *arena, Journal *journal, const CampaignOptions *options) {
  Recheck *recheck = NEW(arena, Recheck, 1);
  *recheck = (Recheck){.journal = journal, .options = options};
  Folder *folder = journal_begin(journal);
  Findings findings = folder_findings(arena, folder);
  uint32_t count = 0;
  EACH (finding, findings)
    if (!folder_has_checked(folder, finding->id)) {
      add_to_chunk(arena, recheck, finding);
      count++;
    }
  journal_end(journal);
  if (count)
    journal_say(journal, "rechecking %u findings with this build of %s", count,
                options->compiler->label);
  return recheck;
}

// The findings as one module, or NULL if one of them is not as a campaign writes it.
static const char *join_findings(Arena *arena, Findings chunk) {
  static const char opening[] = "---\nname: f\n";
  g_autoptr(GString) text = g_string_new("");
  for (uint32_t i = 0; i < chunk.count; i++) {
    const char *start = strstr(chunk.items[i].text, opening);
    if (!start)
      return NULL;
    g_string_append_printf(text, "---\nname: f%u\n%s", i, start + strlen(opening));
  }
  return arena_strdup(arena, text->str);
}

// A case that the compiler declined, or that was not decided, has settled nothing.
static void store_outcome(Journal *journal, Finding finding, const Case *item) {
  bool fails = verdict_is_failure(item->result.verdict);
  if (!fails && !case_clears(item, finding.verdict))
    return;
  finding.excused = item->excused;
  journal_begin(journal);
  journal_add_check(journal, &finding, fails);
  journal_end(journal);
}

static void recheck_chunk(Arena *arena, Recheck *recheck, Solver *solver, Findings chunk,
                          double deadline) {
  Testbed testbed = {recheck->options, .target = target_name_parse(arena, chunk.items->target)};
  const char *text = join_findings(arena, chunk);
  Diagnostic error = {0};
  const Module *module = text ? read_mir(arena, "", text, testbed.target.triple, &error) : NULL;
  if (!module || module->functions.count != chunk.count)
    return;
  CompiledFunctions compiled = testbed_compile(arena, &testbed, chunk.items->pass, text, deadline);
  for (uint32_t i = 0; i < MIN(chunk.count, compiled.count) && clock_seconds() < deadline; i++) {
    Case item = {.before = &module->functions.items[i], .options = testbed_check_options(&testbed)};
    item.options.strict_poison = chunk.items[i].strict_poison;
    item.options.timeout = MAX(item.options.timeout, RECHECK_SECONDS);
    case_take_output(&item, &compiled.items[i]);
    trial_check(arena, solver, &item);
    journal_fail(recheck->journal, compiled.items[i].fate == FATE_ERROR
                                       ? compiled.items[i].message
                                       : trial_weigh(arena, &testbed, solver, chunk.items->pass,
                                                     chunk.items[i].text, &item));
    store_outcome(recheck->journal, chunk.items[i], &item);
  }
}

// Each has flags of its own.
static void recheck_ir(Arena *arena, Recheck *recheck, Solver *solver, Findings chunk,
                       double deadline) {
  CampaignOptions options = *recheck->options;
  options.ir_timeout = MAX(options.ir_timeout, RECHECK_SECONDS);
  for (uint32_t i = 0; i < chunk.count && clock_seconds() < deadline; i++) {
    const Finding *finding = &chunk.items[i];
    options.strict_poison = finding->strict_poison;
    Case *item = ir_cases(arena, &options, options.compiler, finding->text, 0).items;
    trial_check(arena, solver, item);
    journal_fail(recheck->journal,
                 ir_compiler_error(item) ?: ir_weigh(arena, &options, solver, finding->text, item));
    store_outcome(recheck->journal, *finding, item);
  }
}

bool recheck_step(Recheck *recheck, Solver *solver, double deadline) {
  if ((uint32_t)g_atomic_int_get(&recheck->next) >= recheck->chunks.count)
    return false;
  uint32_t number = g_atomic_int_add(&recheck->next, 1);
  Arena *arena = arena_new();
  Findings chunk = number < recheck->chunks.count ? recheck->chunks.items[number] : (Findings){0};
  if (chunk.count)
    (test_is_ir(chunk.items->text) ? recheck_ir : recheck_chunk)(arena, recheck, solver, chunk,
                                                                 deadline);
  arena_free(arena);
  return true;
}
