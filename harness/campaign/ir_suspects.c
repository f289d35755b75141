#include "harness/campaign/ir_suspects.h"

#include "harness/campaign/coverage.h"
#include "harness/campaign/trial.h"

#include <glib.h>

enum { MOTIF_WORDS = 16, MOST_MOTIFS = 4096 };

// A set of hashes, in which two may share a bit.
typedef struct {
  uint64_t words[MOTIF_WORDS];
} Motif;

typedef struct {
  Motif motif;
  double harm, passes;
} Conduct;

struct IrSuspects {
  GMutex lock;
  Conduct known[MOST_MOTIFS]; // the oldest gives way
  uint64_t count;
};

IrSuspects *ir_suspects_new(void) {
  IrSuspects *suspects = g_new0(IrSuspects, 1);
  g_mutex_init(&suspects->lock);
  return suspects;
}

void ir_suspects_free(IrSuspects *suspects) {
  g_mutex_clear(&suspects->lock);
  g_free(suspects);
}

static void add_part(Motif *motif, Selector selector, const char *opcode, Type type) {
  uint64_t bit = hash_text(type_class(type) << 2 | selector, opcode) % (64 * MOTIF_WORDS);
  motif->words[bit / 64] |= UINT64_C(1) << bit % 64;
}

static Motif motif_of(Selector selector, const Sketch *sketch) {
  Motif motif = {0};
  EACH (argument, sketch->arguments)
    add_part(&motif, selector, argument->opcode, argument->type);
  EACH (line, sketch->lines)
    add_part(&motif, selector, line->opcode, statement_main_type(line));
  return motif;
}

static bool contains(const Motif *whole, const Motif *part) {
  for (int i = 0; i < MOTIF_WORDS; i++)
    if (part->words[i] & ~whole->words[i])
      return false;
  return true;
}

void ir_suspects_learn(IrSuspects *suspects, Selector selector, const Sketch *sketch,
                       const Case *item) {
  Motif motif = motif_of(selector, sketch);
  double harm = case_cost(item) + verdict_is_failure(item->result.verdict);
  bool is_known = false;
  g_mutex_lock(&suspects->lock);
  for (uint64_t i = 0; i < MIN(suspects->count, MOST_MOTIFS); i++) {
    Conduct *conduct = &suspects->known[i];
    if (!contains(&motif, &conduct->motif))
      continue;
    conduct->harm += harm;
    conduct->passes += !harm;
    is_known |= contains(&conduct->motif, &motif);
  }
  if (harm > 0 && !is_known)
    suspects->known[suspects->count++ % MOST_MOTIFS] = (Conduct){motif, .harm = harm};
  g_mutex_unlock(&suspects->lock);
}

bool ir_suspects_avoid(IrSuspects *suspects, Generator *g, Selector selector,
                       const Sketch *sketch) {
  Motif motif = motif_of(selector, sketch);
  double risk = 0;
  g_mutex_lock(&suspects->lock);
  for (uint64_t i = 0; i < MIN(suspects->count, MOST_MOTIFS); i++) {
    const Conduct *conduct = &suspects->known[i];
    if (contains(&motif, &conduct->motif))
      risk = MAX(risk, conduct->harm / (conduct->passes + 1));
  }
  g_mutex_unlock(&suspects->lock);
  return !trial_takes_risk(g, 2 * risk);
}
