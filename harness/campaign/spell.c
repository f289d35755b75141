#include "harness/campaign/spell.h"

#include "model/base/clock.h"

typedef LIST(uint16_t) Counters;

static Counters *recall(const Spell *spell, const char *program) {
  return g_hash_table_lookup(spell->met, GSIZE_TO_POINTER(hash_text(0, program)));
}

bool spell_meet(Spell *spell, const char *program) {
  if (recall(spell, program) || clock_seconds() >= spell->end)
    return false;
  return g_hash_table_insert(spell->met, GSIZE_TO_POINTER(hash_text(0, program)),
                             NEW(spell->lasting.arena, Counters, 1));
}

bool spell_note(Spell *spell, const char *program, Features features) {
  Counters *counters = recall(spell, program);
  bool novel = false;
  EACH (feature, features) {
    novel |= journal_add_feature(spell->search->journal, *feature);
    PUSH(spell->lasting.arena, *counters, *feature % BRIDGE_COUNTERS);
  }
  return novel;
}

bool spell_is_fertile(const Spell *spell, const char *program) {
  const Counters *counters = recall(spell, program);
  return counters && counters->count;
}

void spell_mark(const Spell *spell, const char *program, uint8_t *counters) {
  const Counters *own = recall(spell, program);
  for (uint32_t i = 0; own && i < own->count; i++)
    counters[own->items[i]] = 1;
}

void spell_keep(Spell *spell, Folder *folder, const char *part, const char *file,
                const char *program) {
  Arena *arena = spell->lasting.arena;
  record_program(arena, folder, part, file);
  PUSH(arena, spell->novel, arena_strdup(arena, program));
}

Strings spell_seeds(Spell *spell, uint32_t count) {
  Search *search = spell->search;
  Strings all = search->seeds;
  if ((uint32_t)g_atomic_int_get(&search->next_seed) >= all.count)
    return (Strings){0};
  uint32_t first = g_atomic_int_add(&search->next_seed, (int)count);
  first = MIN(first, all.count);
  return (Strings){all.items + first, MIN(count, all.count - first), 0};
}

Strings spell_sample(Arena *arena, Spell *spell, const char *part, uint32_t count) {
  Strings sample = folder_sample(arena, journal_begin(spell->search->journal), part, count);
  journal_end(spell->search->journal);
  return sample;
}

const char *search_step(Arena *arena, Search *search, Solver *solver, const FuzzTarget *target,
                        uint64_t seed, double seconds, double deadline) {
  g_autoptr(GHashTable) met = g_hash_table_new(NULL, NULL);
  Spell spell = {search,    solver,          engine_name(target->engine),
                 deadline,  .end = deadline, .lasting = {arena, &search->testbed->vocabulary, seed},
                 .met = met};
  Strings inputs = search->breed->starting_inputs(arena, &spell);
  seconds = MIN(seconds, deadline - clock_seconds());
  spell.end = clock_seconds() + seconds;
  Callbacks callbacks = search->breed->callbacks;
  callbacks.context = &spell;
  return seconds <= 0 ? NULL : bridge_run(arena, target, inputs, seed, seconds, callbacks);
}
