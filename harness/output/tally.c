#include "harness/output/tally.h"

#include "harness/output/terminal.h"

#include <glib.h>
#include <string.h>

enum { MOST_REASONS = 10 };

struct Tally {
  unsigned verdicts[VERDICT_COUNT], cases, known;
  bool exit_codes[4];  // that some case asks for
  GHashTable *reasons; // for `unsupported`, to the number of cases
};

Tally *tally_new(void) {
  Tally *tally = g_new0(Tally, 1);
  tally->reasons = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  return tally;
}

void tally_free(Tally *tally) {
  g_hash_table_unref(tally->reasons);
  g_free(tally);
}

static unsigned count_of(GHashTable *reasons, const char *reason) {
  return GPOINTER_TO_UINT(g_hash_table_lookup(reasons, reason));
}

void tally_add(Tally *tally, const Result *result, bool known) {
  tally->verdicts[result->verdict]++;
  tally->cases++;
  tally->known += known;
  tally->exit_codes[known ? 0 : verdict_exit_code(result->verdict)] = true;
  if (result->verdict == VERDICT_UNSUPPORTED && result->reason)
    g_hash_table_insert(tally->reasons, g_strdup(result->reason),
                        GUINT_TO_POINTER(count_of(tally->reasons, result->reason) + 1));
}

int tally_exit_code(const Tally *tally, bool allow_unproved) {
  if (tally->exit_codes[2])
    return 2;
  if (tally->exit_codes[1])
    return 1;
  bool unproved = tally->exit_codes[3] || tally->verdicts[VERDICT_SKIPPED] == tally->cases;
  return unproved && !allow_unproved ? 3 : 0;
}

static int commonest_first(gconstpointer a, gconstpointer b, gpointer reasons) {
  unsigned left = count_of(reasons, a), right = count_of(reasons, b);
  return left != right ? (left < right) - (left > right) : strcmp(a, b);
}

static void print_reasons(FILE *out, GHashTable *reasons) {
  Arena *arena = arena_new();
  g_autoptr(GList) sorted =
      g_list_sort_with_data(g_hash_table_get_keys(reasons), commonest_first, reasons);
  if (sorted)
    fputs("commonest reasons for unsupported:\n", out);
  GList *entry = sorted;
  for (int shown = 0; entry && shown < MOST_REASONS; shown++, entry = entry->next)
    fprintf(out, "%7u  %s\n", count_of(reasons, entry->data), printable(arena, entry->data));
  arena_free(arena);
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
  if (tally->cases > 1)
    print_reasons(out, tally->reasons);
}
