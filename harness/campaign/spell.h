// One spell of an engine on one target: what the searches of MIR and of IR have in common.
#pragma once

#include "harness/campaign/bridge.h"
#include "harness/campaign/coverage.h"
#include "harness/campaign/journal.h"
#include "harness/campaign/testbed.h"

#include <glib.h>

// It lasts for the campaign, and threads may share it.
typedef struct {
  Journal *journal;
  const Testbed *testbed;
  Strings seeds; // the text of each program
  const struct Breed *breed;
  int next_seed; // atomic
} Search;

typedef struct {
  Search *search;
  Solver *solver;
  const char *engine;
  double deadline;   // of the campaign
  double end;        // of the spell, after which no batch starts
  Generator lasting; // its arena lasts for the spell
  GHashTable *met;   // since engines run an input more than once
  Strings novel;     // the programs that reached new coverage
} Spell;

// A kind of program. The callbacks get the Spell as their context.
typedef struct Breed {
  Strings (*starting_inputs)(Arena *arena, Spell *spell);
  Callbacks callbacks;
} Breed;
extern const Breed mir_breed, ir_breed;

// One spell of an engine, on a target from bridge_build(): `seconds` of fuzzing once the corpus has
// run, cut short at the deadline. Returns NULL, or why it could not run.
const char *search_step(Arena *arena, Search *search, Solver *solver, const FuzzTarget *target,
                        uint64_t seed, double seconds, double deadline);

// Up to `count` seeds that no spell has had yet.
Strings spell_seeds(Spell *spell, uint32_t count);
// Up to `count` files from that part of the folder's corpus.
Strings spell_sample(Arena *arena, Spell *spell, const char *part, uint32_t count);

// Whether the program is to be run now: it has not been, and there is time.
bool spell_meet(Spell *spell, const char *program);
// Needs journal_begin(). Returns whether the folder has not seen one of the features.
bool spell_note(Spell *spell, const char *program, Features features);
// Whether a feature was noted for it.
bool spell_is_fertile(const Spell *spell, const char *program);
void spell_mark(const Spell *spell, const char *program, uint8_t *counters);
// Needs journal_begin(). Puts `file` in that part of the corpus, and breeds from its program.
void spell_keep(Spell *spell, Folder *folder, const char *part, const char *file,
                const char *program);
