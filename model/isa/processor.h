// The state on which machine code runs: a register file and a private frame, beside the machine's
// memory and path. There is no poison. Everything lives in the graph's arena.
#pragma once

#include "model/isa/abi.h"
#include "model/isa/frame.h"

typedef struct {
  const char *name; // $x0: also the input that it holds on entry
  uint32_t width;
} Unit;

// What is copied at a branch and merged at a join.
typedef struct {
  Term *units; // 0 for one that still has its value from entry
  Frame frame;
} State;

typedef enum { GO_JUMP, GO_CALL, GO_RETURN, GO_TRAP, GO_END } Way;

// A change of control that the last instruction asked for.
typedef struct {
  Way way;
  Term condition;   // within the path on which the instruction ran
  Term address;     // for a trap, its code or 0; 0 for GO_END
  const char *trap; // the generic opcodes that the trap may stand for, with spaces between them
} Departure;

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
  uint32_t stack_align;   // in bytes, at each call
  uint32_t red_zone;      // the bytes below the stack pointer that signals leave alone
  uint32_t stack_space;   // the address space of the stack
  bool stack_grows_up;
  bool big_endian;
  void *facts; // the instruction set's own, such as its features

  State state;
  Areas areas;
  LIST(Departure) departures;
  struct Observer *observer; // may be NULL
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

// The code is wrong if this does not hold on the current path.
void processor_demand(Processor *p, Term condition, const char *otherwise);
// What the ABI or the hardware promises of the inputs.
void processor_given(Processor *p, Term condition);

// Runs one instruction, and leaves in `departures` where it asks to go.
void processor_step(Processor *p, const Instruction *instruction);
