// What the parts of the induction engine share.
#pragma once

#include "smt/loops/induction.h"

enum { BEFORE, AFTER, SIDES };
static inline int side_of(const Machine *m) { return m->reference ? AFTER : BEFORE; }

// Some bits of one element of a phi.
typedef struct {
  uint32_t phi, element, low;
} Field;

// The invariant that the field of `after` refines that of `before`.
typedef struct {
  Field field[SIDES];
  uint32_t width;
  bool uniform; // `after` holds it in a scalar register
} Link;

// The invariant that a phi is its first value plus the trip times a step. Linear relations between
// counters follow from these.
typedef struct {
  uint32_t phi;
  uint64_t step;
  bool dropped;
  Element start; // in the current run
  Term holds;    // again after the trip
} Counter;
typedef LIST(Counter) Counters;

// A loop of `before` and its twin in `after`.
typedef struct {
  uint32_t header[SIDES];
  LIST(Link) links;
  Counters counters[SIDES];
  uint32_t trip_width;

  // The rest is of the current run, and 0 until `before` has reached the loop.
  Term trip;
  Term reached, repeats; // the paths of `before` to the header, from outside and from inside
  Term first_term;       // earlier terms are the same in every trip
  Term last_trip;        // a proved bound on the trip, or 0
  Value *state;          // the phis of `before`
  Terms fixed_choices;   // see fix_choices()
  uint32_t trace_start, trace_end; // the trip of `before`
} LoopPair;

struct Induction {
  Arena *arena;
  Solver *solver;
  double deadline;
  FILE *smt2;
  LIST(LoopPair) pairs; // outer loops first
  uint64_t most_trips;  // 0 for no limit
  bool revised;
};

// Whether the solver shows in time that the claim holds wherever the premise does.
bool induction_shows(const Induction *induction, Graph *g, Term premise, Term claim);
// The same, for inputs that are possible and on which `before` has no undefined behaviour.
bool induction_shows_on(const Induction *induction, const Machine *m, Term premise, Term claim);
// NULL if the loop has no twin.
LoopPair *induction_pair(const Induction *induction, const Machine *m, const Loop *loop);

// Replacements for the loop hook.
void run_in_lockstep(Execution *e, const Loop *loop);
void summarise_waterfall(Execution *e, const Loop *loop);

// Once `before` has run: adds the bounds on each loop's trip that hold to what is possible.
void bound_trips(Induction *induction, Machine *before);
// Once a side has run: fails, and revises the proposal, if one of its counters is none.
void check_counters(Induction *induction, Machine *m);
// A replacement for the instruction hook of `after`.
void run_and_merge(Execution *e, const Instruction *instruction);
