// What the files of this folder share: one run of an IR function beside one of its machine code.
//
// Each call of the IR has a number, from which the positions of the effects that follow it count
// up. The code's call takes the number of the one that it is guessed to be, so that both get the
// same answer from the world. The guess is right if the IR makes that call too, from the same
// position; by induction, the two then have the same effects in the same order.
#pragma once

#include "model/code/passage.h"
#include "model/exec/execute.h"
#include "smt/code/code.h"

enum { POSITION_SHIFT = 12 };

// One call that the IR makes.
typedef struct {
  const Instruction *instruction;
  const char *callee; // NULL for one through a pointer
  Value pointer;
  Term guard, from, number; // `from` is the position before it
  Term returns;             // whether the callee does
  Value *arguments;         // the bytes, for one that is passed by its contents
  uint32_t *registers;      // that they are from
  const Value *results;
  uint32_t event;
  bool changes_memory;
  bool is_matched;
} Site;
typedef LIST(Site) Sites;

// A way to a block or out of the function, and the position of the next effect there.
typedef struct {
  Term guard, position;
  Value *values; // that a return gives
} Approach;
typedef LIST(Approach) Approaches;

struct Guide {
  Arena *arena;
  Shortcuts shortcuts;
  uint32_t rounds;
};

typedef struct {
  Graph *g;
  Guide *guide;
  CodePlan plan;
  Machine *before, *after;
  Execution *e;
  Run run;
  Sites sites;
  Approaches *approaches; // by block of the IR
  Approaches returns;
  const uint32_t *returned; // the registers of the first return
  uint32_t numbers;         // given out so far
  bool again;
} Pairing;

// source.c
void source_run(Pairing *pairing);
Term position_number(Pairing *pairing);
// Joins the approaches, of which there must be some.
Approach approaches_join(Graph *g, Approaches approaches, uint32_t values);
// The callees after whose calls the IR never goes on.
Strings endless_callees(Arena *arena, const Function *source);

// calls.c
void answer_call(Run *run, Term address, bool is_tail);
void answer_trap(Run *run, Departure trap);
void doubt_dropped_calls(Pairing *pairing);

// routine.c. Returns false if the library has no such routine.
bool answer_routine(Run *run, const char *name, bool is_tail);

// data.c
void expect_same_data(Pairing *pairing);
