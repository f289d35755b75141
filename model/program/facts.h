// The kinds of fact, and how one that no meaning took is accounted for.
#pragma once

#include "model/program/program.h"

typedef enum {
  FACT_UNKNOWN,   // the case is unsupported
  FACT_HINT,      // it changes no behaviour
  FACT_HELD,      // the program form holds all that it says
  FACT_PROMISE,   // breaking it is undefined: `after` may drop it, but not gain it
  FACT_INTERFACE, // others rely on it: both sides must have it
} FactClass;

typedef enum {
  // How the fact of `after` may differ from that of `before`. Otherwise their texts are equal.
  TRAIT_AT_MOST = 1 << 0,  // its number is no larger
  TRAIT_AT_LEAST = 1 << 1, // its number is no smaller
  TRAIT_MORE_BITS = 1 << 2,
  TRAIT_OPTIONAL = 1 << 3, // tools fill it in, so one side may lack it, or `after` add to its list
  // Where it counts.
  TRAIT_SWITCH = 1 << 4,  // not if its text is "false"
  TRAIT_OF_BODY = 1 << 5, // not on a call, which has it from the callee's declaration
  // An interface that needs no meaning to take it when `after` is machine code.
  TRAIT_PASSING = 1 << 6, // it is in the Signature, from which the ABI places values
  TRAIT_CARRIED = 1 << 7, // it is in a Global or a property, or no instruction depends on it
  // A promise that a compiler may use to change what the function seems to do.
  TRAIT_MISLEADS = 1 << 8,
  TRAIT_MISLEADS_IR = 1 << 9, // only passes on IR use it
  TRAIT_INEXACT = 1 << 10,    // it allows other results of floats
  // A promise that holds of any function without effects and loops.
  TRAIT_QUIET = 1 << 11,
} FactTrait;

typedef struct {
  FactClass class;
  uint32_t traits;
} FactKind;

FactKind fact_kind(const char *kind);
// Whether there is nothing to account for.
bool fact_is_idle(const Fact *fact);
// Whether `before` having the one allows `after` the other, which is of the same kind.
bool fact_allows(const Fact *before, const Fact *after);
// Whether an unchanged caller or callee surely fails if `after` gains, or else loses, the fact.
bool fact_breaks_passing(const Fact *fact, bool is_gained);
// Such as "dereferenceable(8) on argument 1".
const char *fact_name(Arena *arena, const Fact *fact);

// The facts of a function that belong to no instruction and are not idle, sorted.
typedef LIST(const Fact *) OuterFacts;
OuterFacts outer_facts(Arena *arena, const Function *function);
// The one of the same kind in the same place, or NULL.
const Fact *outer_twin(OuterFacts facts, const Fact *like);

// A fact of one instruction, or NULL. A meaning uses take_fact() instead.
const Fact *instruction_fact(const Function *function, const Instruction *instruction,
                             uint32_t slot, const char *kind);
