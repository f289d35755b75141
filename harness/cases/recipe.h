// How to get both sides of a lowering out of a compiler, given the flags of a RUN line. Results
// live in the arena.
#pragma once

#include "harness/run/compiler.h"
#include "model/program/program.h"

typedef struct {
  Strings after;         // the flags that give `after`
  Strings before;        // the flags that give `before`...
  bool compiles_before;  // ...unless that is the input itself
  const char *pass;      // where llc's pipeline is stopped, or NULL
  const char *sole_pass; // the same, if it is all that runs between the two sides
  bool to_assembly;
  // All from the input on is checked, and not only the two sides of the pass.
  bool from_input;
  const char *obstacle; // why these flags give nothing that can be checked, or NULL
} Recipe;

// The flags with which llc stops before its first pass.
Strings recipe_first_stop(Arena *arena, Strings flags);

// Whether the pass leaves the first MIR of its kind, which is checked against the IR.
bool pass_is_selection(const char *pass);
// The same, but for the IR translator.
bool selects_instructions(const char *pass);

// Whether opt, given these flags, runs the pass.
bool opt_runs_pass(Strings flags, const char *pass);

// `pass` is the user's --pass, or NULL. `triple` may be NULL.
Recipe recipe_for(Arena *arena, const Compiler *compiler, Strings flags, const char *pass,
                  const char *triple, bool input_is_mir);

// Whether the pass that made `after` from `before` selects instructions or comes after that, so
// that only the input can stand for `before`.
bool recipe_needs_input(const Recipe *recipe, const Function *before, const Function *after);

// Why the two are not the sides of a lowering that the recipe meant to give, or NULL. llc accepts
// the name of a pass that its pipeline does not have, and then simply runs to the end.
const char *recipe_stage_fault(Arena *arena, const Recipe *recipe, const Function *before,
                               const Function *after);
