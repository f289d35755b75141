#include "harness/campaign/ir_suspects.h"

#include "harness/campaign/coverage.h"
#include "harness/campaign/trial.h"

#include <glib.h>

enum { MOTIF_WORDS = 16, MOST_MOTIFS = 4096, PARTS = 1 << 16 };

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
  uint32_t passes[PARTS]; // of the programs that have a part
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

static uint32_t part_of(Selector selector, const Statement *s) {
  return hash_text(type_class(statement_main_type(s)) << 2 | selector, s->opcode) % PARTS;
}

static void add_part(Motif *motif, uint32_t part) {
  motif->words[part / 64 % MOTIF_WORDS] |= UINT64_C(1) << part % 64;
}

static Motif motif_of(Selector selector, const Sketch *sketch) {
  Motif motif = {0};
  EACH (argument, sketch->arguments)
    add_part(&motif, part_of(selector, argument));
  EACH (line, sketch->lines)
    add_part(&motif, part_of(selector, line));
  return motif;
}

// What llc declines or hangs on is not made small, so the line that has passed least often takes
// the blame.
static Motif motif_of_rarest(const IrSuspects *suspects, Selector selector, const Sketch *sketch) {
  uint32_t rarest = part_of(selector, sketch->lines.items);
  EACH (line, sketch->lines)
    if (sketch_tests(line) && suspects->passes[part_of(selector, line)] <= suspects->passes[rarest])
      rarest = part_of(selector, line);
  Motif motif = {0};
  add_part(&motif, rarest);
  add_part(&motif, part_of(selector, sketch->lines.items));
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
  EACH (line, sketch->lines)
    suspects->passes[part_of(selector, line)] += !harm;
  if (item->result.verdict == VERDICT_HANG || !verdict_is_failure(item->result.verdict))
    motif = motif_of_rarest(suspects, selector, sketch);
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
