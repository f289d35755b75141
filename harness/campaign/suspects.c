#include "harness/campaign/suspects.h"

#include <glib.h>

typedef struct {
  double harm, passes;
} Conduct;

struct Suspects {
  GMutex lock;
  GHashTable *conduct; // by a hash of the pass, the opcode and more
};

Suspects *suspects_new(void) {
  Suspects *suspects = g_new0(Suspects, 1);
  g_mutex_init(&suspects->lock);
  suspects->conduct = g_hash_table_new_full(NULL, NULL, NULL, g_free);
  return suspects;
}

void suspects_free(Suspects *suspects) {
  g_hash_table_unref(suspects->conduct);
  g_mutex_clear(&suspects->lock);
  g_free(suspects);
}

// A line is judged by its exact type, and by whether it has a vector at all.
enum { EXACTLY, BROADLY, VIEWS };

static Conduct *conduct_of(Suspects *suspects, const Line *line, uint32_t pass, int view) {
  uint64_t type = view == EXACTLY ? line->main.bits << 8 | line->main.lanes : line->main.lanes != 0;
  void *key = GSIZE_TO_POINTER(
      hash_text(type << 8 | (line->flags != 0) << 4 | pass, line->operation->opcode));
  Conduct *conduct = g_hash_table_lookup(suspects->conduct, key);
  if (!conduct)
    g_hash_table_insert(suspects->conduct, key, conduct = g_new0(Conduct, 1));
  return conduct;
}

void suspects_learn(Suspects *suspects, const Trial *trial) {
  g_mutex_lock(&suspects->lock);
  for (uint32_t pass = 0; pass < MAX_PASSES; pass++) {
    const Stage *stage = &trial->stages[pass];
    Verdict verdict = stage->item.result.verdict;
    double harm = case_cost(&stage->item) + (stage->checked && verdict_is_failure(verdict));
    EACH (line, trial->draft.lines)
      for (int view = 0; stage->document && !line->is_constant && view < VIEWS; view++) {
        Conduct *conduct = conduct_of(suspects, line, pass, view);
        conduct->harm += harm;
        conduct->passes += !harm && verdict != VERDICT_SKIPPED;
      }
  }
  g_mutex_unlock(&suspects->lock);
}

// An innocent line shares the blame at first, and is cleared by the programs that pass.
static bool is_avoided(Suspects *suspects, Generator *g, const Draft *draft, uint32_t pass) {
  double risk = 0;
  EACH (line, draft->lines)
    for (int view = 0; !line->is_constant && view < VIEWS; view++) {
      const Conduct *conduct = conduct_of(suspects, line, pass, view);
      risk = MAX(risk, conduct->harm / (conduct->passes + (view == EXACTLY ? 1 : 8)));
    }
  return !trial_takes_risk(g, 2 * risk);
}

void suspects_avoid(Suspects *suspects, Generator *g, Trial *trial) {
  g_mutex_lock(&suspects->lock);
  bool legalize = !is_avoided(suspects, g, &trial->draft, PASS_LEGALIZER);
  trial->stages[PASS_LEGALIZER].wanted &= legalize;
  for (uint32_t pass = PASS_EARLY_COMBINER; pass < MAX_PASSES; pass++)
    trial->stages[pass].wanted &=
        (legalize || pass < FIRST_LATE_PASS) && !is_avoided(suspects, g, &trial->draft, pass);
  g_mutex_unlock(&suspects->lock);
}
