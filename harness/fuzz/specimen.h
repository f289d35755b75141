// One thing to fuzz: a C model from the catalog against its reference, or the generated C of a
// case. harness/fuzz/runtime/target.h describes the target's side. Everything lives in the arena.
#pragma once

#include "harness/cases/case.h"
#include "harness/catalog/catalog.h"
#include "harness/fuzz/engine.h"
#include "harness/fuzz/runtime/target.h"
#include "harness/fuzz/user_model.h"
#include "model/backend/layout.h"

typedef struct {
  // ENTRY/VARIANT, ENTRY/VARIANT/MISTAKE, or "case/" and a hash of the two functions.
  const char *label;
  Case item; // its names, and its verdict once it is settled
  LIST(Element) elements;
  uint32_t size; // of a vector
  // Of a C model; `mistake` may be NULL.
  const CatalogEntry *entry;
  const UserModel *user; // if the entry is not built in
  const LoweringVariant *variant;
  const LoweringMistake *mistake;
  // Of a case that is not settled from the start.
  Difference *difference;
  Layout layout;
  // Kept by fuzz_subjects().
  const char *crash;    // the file that settled it, or NULL
  unsigned false_leads; // mismatches that were no counterexample
} FuzzSubject;
typedef LIST(FuzzSubject) FuzzSubjects;

// `user` is NULL for an entry that is built in.
FuzzSubject subject_of_model(Arena *arena, const CatalogEntry *entry, const UserModel *user,
                             const LoweringVariant *variant, const LoweringMistake *mistake);
// Settled if the case is, or if it cannot be written as C.
FuzzSubject subject_of_case(Arena *arena, const Case *item);
// One that is settled as an error about this file.
FuzzSubject subject_unreadable(const char *path, const char *message);
// The subject with this label, in the user's model or else the catalog. Returns false if there is
// none.
bool subject_from_label(Arena *arena, const char *label, const UserModel *user,
                        FuzzSubject *subject);

// Builds one target for all the subjects, in a scratch folder. None of them is settled, and there
// is at least one. Returns NULL, or why it cannot.
const char *subjects_build(Arena *arena, FuzzSubject *const *subjects, uint32_t count,
                           Engine engine, const char *folder, FuzzTarget *target);

// Adds inputs for the subject to a corpus: one vector of zeros, or else the catalog's seeds or
// vectors drawn for the case. Returns NULL, or why it cannot.
const char *subject_seed(Arena *arena, const FuzzSubject *subject, const char *corpus,
                         bool only_zeros);

// Runs a vector without the target: in the built-in model, or in the evaluator and the solver. The
// result is refuted with a simplified input, tested if it is a case's mismatch that some choice of
// `before` repairs, or an error.
Result subject_replay(Arena *arena, const FuzzSubject *subject, const uint8_t *vector);
