// A C model that is not built into lowproof. Its code only ever runs in a child process. Everything
// lives in the arena, and the program that is built for it lasts until lowproof ends.
#pragma once

#include "harness/catalog/catalog.h"
#include "harness/fuzz/runtime/simplify.h"
#include "model/base/arena.h"

typedef struct {
  CatalogEntry entry; // its tables, without their functions
  const char *path;   // as the user gave it
  const char *label;  // stands for it in a fuzzer's input: "model-" and a hash of where it is
  const char *inspector;
} UserModel;

// The model that an operand means: a .c file, or the model.c of a folder. NULL if it means none.
const char *user_model_path(Arena *arena, const char *operand);

// Builds the model and reads its tables. On failure, returns NULL and sets `*error`.
const UserModel *user_model_load(Arena *arena, const char *path, const char **error);

// Writes `file` in a build folder: C that includes the model, with `symbol` for its `lowering`.
// Returns NULL, or why it cannot.
const char *user_model_include(Arena *arena, const char *path, const char *folder, const char *file,
                               const char *symbol);

// As simplify_mismatch() does. `mistake` may be NULL.
bool user_model_replay(Arena *arena, const UserModel *model, const LoweringVariant *variant,
                       const LoweringMistake *mistake, ModelTrial *trial);
