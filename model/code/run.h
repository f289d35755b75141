// Runs a function of machine code. Basic blocks run once each, in order, under their path
// conditions, and states are merged where paths join. What happens in a call is the world's to say.
#pragma once

#include "model/code/shape.h"
#include "model/isa/processor.h"

// A jump that was taken and whose block has not run yet.
typedef struct {
  Term condition;
  State state;
  Term position; // of the next effect
} Arrival;
typedef LIST(Arrival) Arrivals;

// Bits that the code must produce where the guard holds.
typedef struct {
  const char *name;
  Term guard;
  Value expected;
  Term actual;
  uint32_t reg; // the register of the IR that they are from, or NO_REGISTER
} Output;

// The stack pointer and the hidden pointers, as the callee of one call finds them.
typedef struct {
  const Placement *placement;
  Term stack;
  Term *pointers;
} Passage;

typedef struct Run Run;
struct Run {
  Processor *p;
  Shape shape;
  Shortcuts shortcuts; // grows when a run finds more; it must then be made again
  Strings endless;     // the callees after which the shape does not go on
  Arrivals *waiting;   // by basic block
  Arrivals returns;
  uint32_t block, steps;
  uint32_t trips; // how often to run a loop before the rest counts as unfinished

  Passage own;
  State entry;
  Term return_address;
  LIST(Output) outputs;

  // Each runs on the current path, and leaves the path on which the code goes on.
  void (*call)(Run *run, Term address, bool is_tail);
  void (*trap)(Run *run, Departure trap);
  // From the arrivals at the header to those that leave the loop. May be replaced.
  void (*run_loop)(Run *run, const Loop *loop);
  // May be NULL. It sees the state on entry to each block, and after each instruction.
  void (*watch)(Run *run, const Instruction *instruction);
  void *context; // for those
};

// Runs the arrivals within a loop, once, or with NULL those of the whole function.
void run_region(Run *run, const Loop *loop);
void run_unrolled(Run *run, const Loop *loop);

// The current path and state. The state must not be changed after this.
Arrival run_here(Run *run);
// Joins the arrivals into the current path and state, and empties the list. The path is false if
// there are none.
void run_resume(Run *run, Arrivals *arrivals);

// The position that follows the effects from `first_event` on, which one instruction has had on
// `path` at `position`. On one path it is a constant, which the machine's own count would not be.
Term position_after(Machine *m, uint32_t first_event, Term position, Term path);
