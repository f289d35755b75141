// Writes a campaign folder. All that is written between record_begin() and record_commit() is kept
// or lost together. After a failure, which folder_error() gives, nothing more is written.
#pragma once

#include "harness/campaign/folder.h"

// Makes the folder if there is none, and keeps other writers out until folder_close(). On failure,
// returns NULL and sets `*error`.
Folder *record_open(Arena *arena, const char *path, const char **error);

void record_begin(Folder *folder);
// Returns whether all is safely stored.
bool record_commit(Folder *folder);

// What is written from now on belongs to this run. `identity` stands for its compiler's build.
// Returns the number of earlier runs.
uint64_t record_run(Folder *folder, const Run *run, const char *identity);
// `added` holds what the run has added since it last called this.
void record_progress(Folder *folder, Progress added);
void record_count(Folder *folder, Count count, bool searched);

// A night finds one fault thousands of times. Failures are alike if they have the same target,
// pass, opcodes, type, verdict and kind, or the same catalog entry.
enum { FINDINGS_ALIKE = 3 };

// Stores a failure, and sets its id and file. For a model, `input` is what the engine found.
// Returns whether it is news: it is not if the folder has it or enough alike, and they still fail.
bool record_finding(Arena *arena, Folder *folder, Finding *finding, const void *input, size_t size);
// The outcome of running a finding again, with this run's compiler.
void record_check(Folder *folder, const char *id, bool fails);
// Whether the last to check the finding was this run's compiler.
bool folder_has_checked(Folder *folder, const char *id);

// The findings that are not fixed, by whether this run's compiler was the last to check them.
typedef struct {
  uint64_t failing, unchecked;
} Standing;
Standing folder_standing(Folder *folder);

// A plan names one sweep: its compiler, target, seed and settings. Its depth at an opcode is the
// number of that opcode's programs which are done.
void record_depth(Folder *folder, const char *plan, const char *opcode, uint64_t depth);
uint64_t folder_depth(Folder *folder, const char *plan, const char *opcode);

// What an opcode's programs of one type have cost by stopping one pass.
typedef struct {
  const char *type, *pass;
  uint64_t cost;
} Hazard;
typedef LIST(Hazard) Hazards;

void record_hazard(Folder *folder, const char *plan, const char *opcode, Hazard added);
Hazards folder_hazards(Arena *arena, Folder *folder, const char *plan, const char *opcode);

bool folder_has_feature(Folder *folder, uint64_t feature);
// Returns whether the feature is new.
bool record_feature(Folder *folder, uint64_t feature);
// Adds a test file to the target's corpus, named by its content.
void record_program(Arena *arena, Folder *folder, const char *target, const char *text);
// The texts of up to `count` files of the target's corpus, at random.
Strings folder_sample(Arena *arena, Folder *folder, const char *target, uint32_t count);

// Adds all that another folder holds. The order of merges does not matter, nor does repeating one.
void record_merge(Folder *folder, Folder *from);
