// Runs machine code a basic block at a time. Which path goes on next, and what a call does, is for
// the caller to say.
#pragma once

#include "model/code/shape.h"
#include "model/code/trail.h"
#include "model/isa/processor.h"

// What a path of either side has besides its registers.
typedef struct {
  Term position; // of the next effect
  const Memory *memory;
  Term resource_state;
  Term mode[MODE_COUNT];
} Surroundings;

Surroundings surroundings_of(const Machine *m);
// The machine goes on from there, on this path.
void surroundings_enter(Machine *m, Surroundings surroundings, Term path);
Surroundings surroundings_join(Machine *m, Term condition, Surroundings chosen, Surroundings other);
// The position that follows the effects from `first_event` on, which one instruction has had on
// `path` at `position`. On one path it is a constant, which the machine's own count would not be.
Term position_after(Machine *m, uint32_t first_event, Term position, Term path);

typedef enum { RUNNING, AT_CALL, AT_TAIL_CALL, AT_RETURN, AT_TRAP } Halt;

// A path of the code that waits. Its state is never changed, so a copy of it is a checkpoint.
typedef struct {
  uint32_t block, index; // of the next instruction
  Halt halt;
  Departure departure; // at which it has halted; a return with no address has none to check
  const Trail *trail;  // within the path that the caller gives
  State state;
  Surroundings surroundings;
  uint32_t steps;    // it has run at least so many instructions
  uint32_t laps;     // backward jumps since it last got further than before
  uint32_t furthest; // the highest rank of a header that it has passed
  bool is_released;  // it stands at a loop's header, and the IR has begun the same trip
  Term merged_from;  // the first term that a join may have made since it last ran, or 0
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
  bool is_tail;
  Term given_back; // the argument that the callee must leave in a register, or 0
} Passage;

typedef struct Run Run;
struct Run {
  Processor *p;
  Shape *shape;
  uint32_t steps;

  Passage own;
  State entry;
  Term return_address;
  LIST(Output) outputs;

  // Runs a call on the current path and returns true, if nothing need wait for it.
  bool (*call)(Run *run, Term address, bool is_tail);
  void *context; // for that
};

// Runs an arrival that has not halted, on `path`, until its block ends or it halts. Appends the
// arrivals that this leads to. Their trails cover its own, except where a demand fails.
void run_advance(Run *run, Term path, Arrival arrival, Arrivals *onward);

// Makes the arrival's state the current one, within `path`.
void run_resume(Run *run, Term path, const Arrival *arrival);
// The same, and Processor.same_value gets a say in what joins have left in the registers.
void run_resume_merged(Run *run, Term path, Arrival *arrival);
// Gives the arrival the current state, which must not be changed after this.
void run_suspend(Run *run, Arrival *arrival);
// The same for one whose call or trap has been answered, so that it can go on.
void run_answered(Run *run, Arrival *arrival);

bool arrivals_coincide(const Arrival *a, const Arrival *b);
// Whether `a` comes first in an order in which only a loop's next trip goes backward.
bool arrival_precedes(const Run *run, const Arrival *a, const Arrival *b);
bool arrival_at_header(const Run *run, const Arrival *arrival);
// Of two that coincide, `chosen` where the condition holds. The caller sets the trail.
Arrival arrival_join(Run *run, Term condition, Arrival chosen, Arrival other);
// The same by their own trails.
Arrival arrival_union(Run *run, Arrival first, Arrival second);
// The list with one more, which is joined with any that it coincides with. `arrivals` is unchanged.
Arrivals arrivals_with(Run *run, Arrivals arrivals, Arrival arrival);
// A copy of the list, less the one at the index if there is one.
Arrivals arrivals_without(Run *run, Arrivals arrivals, uint32_t index);
