// Runs a function on a machine. Blocks run once each, in order, under their path conditions; a
// loop's blocks run again for each trip.
#pragma once

#include "model/exec/flow.h"
#include "model/ops/ops.h"

// A jump that was taken and whose block has not run yet.
typedef struct {
  Term condition;
  Value *phis; // what the block's phis receive, by their position in it
  Term exec;   // in a wave
} Edge;
typedef LIST(Edge) Edges;

typedef enum { DEFINED, DERIVED_FROM_UNDEF, UNDEF } Definedness;

// A virtual register.
typedef struct {
  Value latest; // from the last time that its definition ran
  Value merged; // from the last trip that really happened, for uses outside its loop
  const Loop *loop;
  Definedness definedness;
  bool used;
} RegisterSlot;

typedef struct Execution Execution;
struct Execution {
  Machine *m;
  Flow flow;
  RegisterSlot *slots; // by register
  Edges *waiting;      // by block
  uint32_t block;      // the one being run
  uint32_t trips;      // how often to run a loop before the rest counts as unfinished
  uint32_t steps;      // instructions so far
  bool count_on;       // past that limit, while each trip is certain
  bool same_undefs;    // do not choose them again at each use; not for a query
  bool undef_in_memory;
  // May be replaced. The first runs an instruction other than a phi, and the second a whole loop,
  // from the edges that wait at its header to those that leave it.
  void (*run_instruction)(Execution *e, const Instruction *instruction);
  void (*run_loop)(Execution *e, const Loop *loop);
  void *context; // for those two
};

// Binds the arguments, and leaves one edge waiting at the entry.
Execution *execution_new(Machine *m, uint32_t trips);
// Runs the waiting edges within a loop, once, or with NULL those of the whole function.
void execute_region(Execution *e, const Loop *loop);
// Removes the edges that wait at a block, of which there must be some, and joins them into one.
Edge execution_take_edges(Execution *e, uint32_t block);
// The defaults of the two hooks.
void execute_instruction(Execution *e, const Instruction *instruction);
void unroll_loop(Execution *e, const Loop *loop);

// `width` is how much of a physical register to read; 0 for all. Empty if it is not a register.
Value execution_read(Execution *e, const Operand *operand, uint32_t width, uint32_t destination);
void execution_define(Execution *e, const Operand *operand, Value value, uint32_t source);
// What a phi receives from the block being run.
Value incoming_value(Execution *e, const Instruction *phi);
// Defines its register. The trace keeps the pointer.
void execute_phi(Execution *e, const Instruction *phi, Value *value);
bool is_phi(const Instruction *instruction);
uint32_t phi_count(const Function *function, uint32_t block);
