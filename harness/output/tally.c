#include "harness/output/tally.h"

#include "harness/output/terminal.h"

#include <glib.h>
#include <inttypes.h>
#include <string.h>

enum { MOST_REASONS = 10 };

typedef struct {
  uint64_t functions, instructions;
} Amount;

struct Tally {
  unsigned verdicts[VERDICT_COUNT], cases, known, declined;
  Amount proved, wanted;              // the latter leaves out what is unchanged or skipped
  bool exit_codes[4];                 // that some case asks for
  GHashTable *reasons[VERDICT_COUNT]; // to the number of cases
};

Tally *tally_new(void) {
  Tally *tally = g_new0(Tally, 1);
  for (Verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
    tally->reasons[verdict] = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  return tally;
}

void tally_free(Tally *tally) {
  for (Verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
    g_hash_table_unref(tally->reasons[verdict]);
  g_free(tally);
}

static unsigned count_of(GHashTable *reasons, const char *reason) {
  return GPOINTER_TO_UINT(g_hash_table_lookup(reasons, reason));
}

static void add_amount(Amount *amount, const Case *item) {
  amount->functions++;
  amount->instructions += item->instructions;
}

void tally_add(Tally *tally, const Case *item, bool known) {
  Verdict verdict = item->result.verdict;
  int code = verdict_exit_code(verdict);
  tally->verdicts[verdict]++;
  tally->cases++;
  tally->known += known;
  tally->declined += item->declined && verdict == VERDICT_SKIPPED;
  tally->exit_codes[known ? 0 : code] = true;
  if (*item->function && (code || verdict == VERDICT_PROVED))
    add_amount(&tally->wanted, item);
  if (verdict == VERDICT_PROVED)
    add_amount(&tally->proved, item);
  const char *reason = item->result.reason;
  if (reason && (code == 3 || verdict == VERDICT_SKIPPED))
    g_hash_table_insert(tally->reasons[verdict], g_strdup(reason),
                        GUINT_TO_POINTER(count_of(tally->reasons[verdict], reason) + 1));
}

bool tally_is_hollow(const Tally *tally) {
  return tally->verdicts[VERDICT_SKIPPED] == tally->cases ||
         (tally->declined && !tally->verdicts[VERDICT_PROVED] && !tally->verdicts[VERDICT_REFUTED]);
}

int tally_exit_code(const Tally *tally, bool allow_unproved) {
  if (tally->exit_codes[2])
    return 2;
  if (tally->exit_codes[1])
    return 1;
  bool unproved = tally->exit_codes[3] || tally_is_hollow(tally);
  return unproved && !allow_unproved ? 3 : 0;
}

static int commonest_first(gconstpointer a, gconstpointer b, gpointer reasons) {
  unsigned left = count_of(reasons, a), right = count_of(reasons, b);
  return left != right ? (left < right) - (left > right) : strcmp(a, b);
}

static void print_reasons(FILE *out, Verdict verdict, GHashTable *reasons) {
  Arena *arena = arena_new();
  g_autoptr(GList) sorted =
      g_list_sort_with_data(g_hash_table_get_keys(reasons), commonest_first, reasons);
  if (sorted)
    fprintf(out, "commonest reasons for %s:\n", verdict_name(verdict));
  GList *entry = sorted;
  for (int shown = 0; entry && shown < MOST_REASONS; shown++, entry = entry->next)
    fprintf(out, "%7u  %s\n", count_of(reasons, entry->data), printable(arena, entry->data));
  arena_free(arena);
}

// Rounded down, so that 100% means all.
static void print_share(FILE *out, uint64_t part, uint64_t whole, const char *unit) {
  uint64_t permille = whole ? 1000 * part / whole : 0;
  fprintf(out, "%" PRIu64 " of %" PRIu64 " %s (%.1f%%)", part, whole, unit, (double)permille / 10);
}

static void print_amounts(FILE *out, const Tally *tally) {
  fputs("proved ", out);
  print_share(out, tally->proved.functions, tally->wanted.functions, "functions");
  fputs(", with ", out);
  print_share(out, tally->proved.instructions, tally->wanted.instructions, "instructions");
  fputc('\n', out);
}

void tally_print(FILE *out, const Tally *tally, double seconds) {
  if (tally->verdicts[VERDICT_ERROR] == tally->cases)
    return;
  fprintf(out, "%u case%s in %.1f s", tally->cases, tally->cases == 1 ? "" : "s", seconds);
  const char *separator = ":";
  for (Verdict verdict = 0; verdict < VERDICT_COUNT; verdict++) {
    if (!tally->verdicts[verdict])
      continue;
    fprintf(out, "%s %u %s", separator, tally->verdicts[verdict], verdict_name(verdict));
    separator = ",";
  }
  if (tally->known)
    fprintf(out, " (%u known)", tally->known);
  fputc('\n', out);
  if (tally->cases == 1)
    return;
  if (tally->wanted.instructions)
    print_amounts(out, tally);
  for (Verdict verdict = VERDICT_COUNT; verdict--;)
    print_reasons(out, verdict, tally->reasons[verdict]);
}
