// The ways in which a target's whole back end is run: processor and features, selector and level of
// optimisation. Results live in the arena.
#pragma once

#include "harness/campaign/generate/generator.h"
#include "harness/campaign/ir/rows.h"
#include "harness/run/flags.h"

typedef enum { SELECTOR_DAG, SELECTOR_GLOBAL, SELECTOR_FAST, SELECTOR_COUNT } Selector;
// As --pass and findings name them.
extern const char *const selector_names[SELECTOR_COUNT];

typedef struct {
  const char *name;   // as triples begin
  const char *system; // that completes a triple of one word
  uint32_t word;      // bits of a pointer's index
  uint32_t vectors;   // of 16 programs, how many are about vectors
  uint32_t weights[SELECTOR_COUNT];
  unsigned global_isel;        // the first release in which it selects more than a few instructions
  const char *const *machines; // flags for a processor, its features and its ABI; NULL ends them
  const char *const *conventions; // for functions without a result, besides the usual one; or NULL
  const char *spaces;             // a digit for each address space that loads and stores take
  bool lacks_fp128, lacks_mask_arguments; // llc declines fp128; an argument that is a vector of i1
} Architecture;

// NULL if IR is not generated for the triple.
const Architecture *architecture_find(const char *triple);
const char *architecture_names(Arena *arena);
bool architecture_passes(const Architecture *architecture, Type argument);

// What one compiler offers for one target, of what the user asked for.
typedef struct {
  const Architecture *architecture;
  const char *triple;
  unsigned release;
  Strings machines;
  bool is_pinned; // the user named the one machine
  bool selectors[SELECTOR_COUNT];
  bool has_pointers; // it reads `ptr`
  Rows rows;
} Repertoire;

typedef struct {
  const char *machine;
  Selector selector;
  const char *flags; // all of them, with spaces between
} Pipeline;

// On this machine, or on any if that is NULL.
Pipeline pipeline_random(Generator *g, const Repertoire *repertoire, const char *machine);
// What the first RUN line of a test that starts llc for this architecture says. Returns false if
// there is none. `architecture` may be NULL for any.
bool pipeline_read(Arena *arena, const char *test, const char *architecture, Pipeline *pipeline);
Strings words_between_spaces(Arena *arena, const char *flags);
