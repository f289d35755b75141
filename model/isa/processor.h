// The state on which machine code runs: a register file and a private frame, beside the machine's
// memory and path. There is no poison. Everything lives in the graph's arena.
#pragma once

#include "model/isa/abi.h"
#include "model/isa/frame.h"
#include "model/isa/sites.h"
#include "model/isa/stack.h"

typedef struct {
  const char *name; // $x0: also the input that it holds on entry
  uint32_t width;
} Unit;

// In place of a unit's value: the one that it had on entry, and one that is yet to be chosen.
enum { AS_ON_ENTRY = 0, CLOBBERED = INT32_MAX };

// What is copied at a branch and merged at a join.
typedef struct {
  Term *units;
  Frame frame;
} State;

typedef enum { GO_JUMP, GO_CALL, GO_RETURN, GO_TRAP, GO_END } Way;

// A change of control that the last instruction asked for.
typedef struct {
  Way way;
  Term condition;   // within the path on which the instruction ran
  Term address;     // for a trap, its code or 0; 0 for GO_END
  const char *trap; // the generic opcodes that the trap may stand for, with spaces between them
  const State *otherwise; // if set, the state in which the code goes on where it is not taken
} Departure;

// Memory that takes the place of all other, for running single instructions. A load has no value.
typedef struct {
  Term (*access)(Processor *p, Term condition, Term address, uint32_t size, Term value,
                 Manner manner);
} Bus;

struct Processor {
  Machine *m;
  Graph *g;
  const Isa *isa;
  const Function *function; // the machine code
  const Function *source;   // the IR that it was compiled from, or NULL

  // Set by Isa.describe.
  LIST(Unit) units;
  Bitfield stack_pointer;
  Bitfield link;          // holds the return address; no register if a call pushes it
  uint32_t address_width; // of code and of ordinary data
  uint32_t narrow_spaces; // a bit for each address space whose pointers have 32 bits instead
  uint32_t stack_align;   // in bytes, at each call
  uint32_t red_zone;      // the bytes below the stack pointer that signals leave alone
  uint32_t stack_space;   // the address space of the stack
  bool stack_grows_up;
  bool big_endian;
  bool follows_mode; // its instructions flush denormals as Machine.mode says
  AtomicMapping mapping;
  void *facts; // the instruction set's own, such as its features

  uint32_t first_virtual; // the units from here on are the virtual registers of MIR
  const Placement *own;   // of the running function, once it is entered
  State entry;
  Bus *bus; // or NULL
  // May be NULL. Each gives a term that is equal on the current path, and more like the IR's.
  Term (*same_address)(Processor *p, Term address);
  Term (*same_value)(Processor *p, Term written);
  void (*same_lanes)(Processor *p, Term *enabled, uint32_t count);
  void *context; // for those

  State state;
  Areas areas; // the first is the stack, if there is one
  Terms roots; // by term: the root of an area that it is computed from
  Term code;   // the function's address
  LIST(Departure) departures;
  Caveats faults; // where a demand is not met
  Lodgings lodgings;
  Sightings *sightings; // if set, all loads and stores go there
  Lodgings given_away;  // and the room that callees get for arguments goes here
  Lookups lookups;
  Atomics atomics;
  Operands written; // by the running instruction, for the trace
  LIST(Value) results;
};

// Runs Isa.describe. Each register holds the input of its name.
Processor *processor_new(Machine *m, const Isa *isa, const Function *source);
// Adds `count` units named by the prefix and a number, or with a count of 0 one without a number.
void processor_add_units(Processor *p, const char *prefix, uint32_t count, uint32_t width);
// Whether the function's attributes or the compiler's flags leave this feature on, as -mattr spells
// it. Features that a processor or another feature implies are not seen.
bool processor_has_feature(const Processor *p, const char *feature);

static inline Bitfield unit_field(const Processor *p, uint32_t unit) {
  return (Bitfield){.unit = unit, .width = p->units.items[unit].width};
}
// `name` may have its $. Fails and gives a bit that is always zero if there is no such register.
Bitfield processor_locate(Processor *p, const char *name);
Term processor_read(Processor *p, Bitfield field);
// The value is as wide as the field.
void processor_write(Processor *p, Bitfield field, Term value);

State state_copy(Processor *p, State *state);
// `chosen` where the condition holds, and `other` elsewhere.
State state_merge(Processor *p, Term condition, State chosen, State other);
// The field becomes arbitrary.
void processor_clobber(Processor *p, Bitfield field);

// The code is wrong if this does not hold on the current path.
void processor_demand(Processor *p, Term condition, const char *otherwise);
// Refutes nothing where `they_match` fails, unless it is plain which access of the code stands for
// which volatile or atomic one of the IR.
void processor_doubt_effects(Processor *p, Term they_match);
// What the ABI or the hardware promises of the inputs.
void processor_given(Processor *p, Term condition);
void processor_given_aligned(Processor *p, Term address, uint64_t align);
// The width of a pointer into an address space.
uint32_t space_width(const Processor *p, uint32_t space);

// Runs one instruction, and leaves in `departures` where it asks to go.
void processor_step(Processor *p, const Instruction *instruction);
