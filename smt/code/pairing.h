// What the files of this folder share: an IR function and its machine code, run in step.
//
// The IR leads. Each of its paths, a strand, carries the paths of the code that may go with it, and
// these are run only as far as they have to be. At a branch of the IR the code goes on to the fork
// that stands for it. Where strands meet, their code is brought to one place, so that both sides
// are merged by the same condition and their terms stay alike. At a call or a return the code must
// come to the same.
//
// Each call has a number, which gives both sides the same answer from the world, and from which the
// positions of the effects that follow it count up.
#pragma once

#include "model/code/passage.h"
#include "model/exec/execute.h"
#include "model/exec/live.h"
#include "smt/code/code.h"
#include "smt/local/prover.h"
#include "smt/local/samples.h"
#include "smt/refine/instantiate.h"

enum { POSITION_SHIFT = 12 };

// A path of the IR. What it points to is never changed, so a copy of it is a checkpoint.
typedef struct {
  const Trail *trail;
  uint32_t block;
  const RegisterSlot *live; // as Liveness.at lists them for the block
  Surroundings surroundings;
  // Their trails exclude each other. Where none of them holds, the IR is undefined, or the code is
  // known to be wrong or unfinished.
  Arrivals code;
  uint32_t joins; // of different memories, since all memory was last forgotten
} Strand;
typedef LIST(Strand) Strands;

// One target of a branch of the IR.
typedef struct {
  uint32_t block;
  Term condition;
  Arrivals code;
} Arm;
typedef LIST(Arm) Arms;

typedef struct Guests Guests;

struct Guide {
  Arena *arena;
  Shape *shape;
  Guests *guests;
  uint32_t rounds;
  const char *method;
};

// A term of the code, and the one that takes its place on a path.
typedef struct {
  Term own, like, path;
} Equal;

typedef struct Invariant Invariant;

typedef struct {
  Graph *g;
  Guide *guide;
  CodePlan plan;
  Machine *before, *after;
  Execution *e;
  Flow flow;
  Liveness live;
  bool *is_undef; // by register: it is the constant
  Run run;
  Strands *waiting; // by block of the IR
  uint32_t depth;   // of the loops being run
  uint32_t numbers; // given out so far
  Query owed;       // what the memories must have in common

  Prover *prover;
  Samples *samples;
  bool is_survey;  // the IR runs alone, and each of its loops once
  bool is_astray;  // within a loop, the code may come to a call or return that the IR does not
  bool is_lost;    // a loop has no proof, so those around it need not be tried again
  bool *is_passed; // by header of the code: its loop is cut further on, so it holds nothing
  Invariant **invariants; // by header: the last that was found, or NULL
  Instance instance;      // the choices of the IR that a loop's proof has fixed
  Terms borders;          // the first term of each loop's proof, in order
  Element *values;        // of the IR, by a hash of their samples
  LIST(Value) masks;      // the IR's vectors of truth values
  LIST(Equal) equals;
  Terms names;        // by a byte that was loaded: what stands for it
  LIST(bool) is_open; // by term: it depends on a choice of the IR
} Pairing;

static inline bool is_proof(const Pairing *pairing) { return pairing->plan.solver; }
static inline bool has_failed(const Pairing *pairing) {
  return pairing->before->failure || pairing->after->failure || pairing->g->fault;
}
static inline Term path_of(const Pairing *pairing, const Strand *strand) {
  return trail_all(pairing->g, strand->trail);
}

// code.c
// Fails a run whose time is up.
void keep_time(Pairing *pairing);
// All but the strands; terms and the names of choices are never taken back.
typedef struct {
  Machine before, after;
  Processor processor;
  uint32_t outputs, obligations, choices, equals;
  bool is_astray;
} Checkpoint;
Checkpoint checkpoint_of(const Pairing *pairing);
void checkpoint_restore(Pairing *pairing, const Checkpoint *checkpoint);

// source.c
// Runs the blocks of a loop, or with NULL of the function, from `first` up to but without `end`.
// Either may be NO_BLOCK.
enum { NO_BLOCK = INT32_MAX };
void source_run(Pairing *pairing, const Loop *loop, uint32_t first, uint32_t end);
Value *source_values(Pairing *pairing, const Operand *operands, uint32_t count);

// frontier.c. The code of one strand.
bool is_held(const Pairing *pairing, const Arrival *arrival);
// The index of the first arrival that can run and is not held, or -1.
int64_t frontier_next(const Pairing *pairing, const Strand *strand);
void frontier_step(Pairing *pairing, Strand *strand, uint32_t index);
// The same, looking only so far for what cannot happen.
void frontier_try_step(Pairing *pairing, Strand *strand, uint32_t index, Reach reach);
// Gives each arm the code that may go with it.
void frontier_follow(Pairing *pairing, const Strand *strand, Arms arms);
// Runs it until it halts or comes to a loop's header.
void frontier_approach(Pairing *pairing, Strand *strand);
void frontier_release(Pairing *pairing, Strand *strand);
// Runs it until it halts at other than a library routine. `callee`, which may be NULL, is not one.
void frontier_force(Pairing *pairing, Strand *strand, const char *callee);
// Drops what can be shown not to happen.
void frontier_prune(Pairing *pairing, Strand *strand, Reach reach);
void frontier_set(Strand *strand, Arrivals code);

// join.c. Joins what waits at a block into at most `limit` strands, and empties the list.
Strands strands_take(Pairing *pairing, uint32_t block, uint32_t limit);

// calls.c
Term position_number(Pairing *pairing);
// The callees after whose calls the IR never goes on.
Strings endless_callees(Arena *arena, const Function *source);
bool answer_unshared_call(Run *run, Term address, bool is_tail);
// Each runs an instruction of the IR, and the strand's code up to its like.
void pair_call(Pairing *pairing, Strand *strand, const Instruction *call);
void pair_trap(Pairing *pairing, Strand *strand, const Instruction *trap);
void pair_return(Pairing *pairing, Strand *strand, const Instruction *instruction);
// What the code does must not rest on a choice that the IR makes later, in answer to it.
Term as_code_sees(Graph *g, Term t);
// On the code's current path.
void expect_surroundings(Pairing *pairing, Surroundings expected, Sight sight, const char *where);

// routine.c. Returns false if the library has no such routine.
bool answer_routine(Run *run, const char *name, bool is_tail);

// atomics.c. Runs an instruction of the IR and returns true, if it is an atomic or a fence.
bool run_atomic(Pairing *pairing, const Instruction *instruction);
// atomic_routines.c. As answer_routine().
bool answer_atomic(Run *run, const char *name, bool is_tail);
// retry.c
// Whether the IR has made an atomic access that the code has yet to make.
bool owes_atomic(const Pairing *pairing, const Arrival *arrival);
// If a loop that retries that access starts here, runs all of it as run_advance() runs a block.
bool run_retries(Pairing *pairing, Term path, Arrival arrival, Arrivals *onward);

// variadic.c. Runs an instruction of the IR and returns true, if it is about a va_list.
bool run_variadic(Pairing *pairing, const Instruction *instruction);

// data.c
void place_globals(Pairing *pairing); // before either side names one
void expect_same_data(Pairing *pairing);

// familiar.c. For a proof only.
Term familiar_address(Processor *p, Term address);
// The code's values are compared with those that were noted.
void familiar_note(Pairing *pairing, Value value);
Term familiar_value(Processor *p, Term written);
void familiar_lanes(Processor *p, Term *enabled, uint32_t count);
Term familiar_load(void *pairing, Term loaded);
Term familiar_product(Pairing *pairing, Term product);
Term familiar_quotient(Graph *g, bool is_signed, Term dividend, Term divisor);
Term familiar_bytes(Pairing *pairing, Term loaded);

// claims.c
// A path, and the undefined behaviour that the IR is known not to have on it.
typedef struct {
  Term path;
  Caveats excuses;
} Ground;
static inline Ground ground_of(const Pairing *pairing, const Strand *strand) {
  return (Ground){path_of(pairing, strand), pairing->before->undefined};
}
// `also` may be 0.
bool is_excluded(Pairing *pairing, Ground ground, Term also, Term focus, Reach reach);
bool are_equal(Pairing *pairing, Ground ground, Term also, Term a, Term b, Reach reach);
// Whether the term depends on a choice of the IR.
bool is_open(Pairing *pairing, Term t);
// Whether the bits are the expected ones unless those are poison. It may fix choices of the IR.
bool is_refined(Pairing *pairing, Ground ground, Element expected, Term actual, Reach reach);
// Whether the term has the same value on each trip of a loop whose proof began at `border`.
// `except` is a leaf that it may depend on, or 0.
bool is_older(const Graph *g, Term t, Term border, Term except);
// Removes the obligations that the prover can meet.
void claims_settle(Pairing *pairing, Query *q);

// loops.c. From the strands at the header to those that leave the loop.
void loop_prove(Pairing *pairing, const Loop *loop);
