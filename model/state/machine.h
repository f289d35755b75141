// The context in which meanings run: one side of a case, as terms. Execution is predicated. Every
// effect is recorded with the path condition under which it happens, so the state is never copied
// or merged at a branch. Everything lives in the graph's arena.
#pragma once

#include "model/state/target.h"
#include "model/state/value.h"

// An input as the user knows it: a physical register, an argument, an address.
typedef struct {
  const char *name;
  Term bits;
  Term poison;  // a mask with a bit for each byte or element; 0 if it cannot be poison
  uint32_t reg; // the virtual register that receives it, or NO_REGISTER
} Input;
enum { NO_REGISTER = INT32_MAX };

typedef struct {
  Term condition;
  const char *cause;
} Caveat;
typedef LIST(Caveat) Caveats;

typedef struct {
  const char *name; // of the whole register
  RegisterParts parts;
  Term guard;
  Value value;
  const Value *units; // by part: all of its unit, just after the write
  uint32_t reg;       // where the value came from, or NO_REGISTER
  bool retracted;     // it only carried an argument to a library call
} RegisterWrite;

// See registers.h.
typedef struct {
  const char *name;
  uint32_t width;
  Value value;
  Value latest; // the same where `guard`, that of the last write, holds
  Term guard;
  Term spoiled, unsure; // a library call has changed it; a call with an unknown mask may have
  uint32_t calls;       // how many of the file's it has been through
  uint32_t written_at;  // the file's count of operations then
  bool is_replaced;     // nothing is left of what it held on entry
  bool has_result;      // of a library call, which nothing has read yet
  bool is_held;         // it was read after an operation that might have become a call
} RegisterUnit;

typedef struct {
  Term guard, position; // the position is 0 for a library routine
  const CallMask *mask; // NULL if it is not known
} Clobber;

typedef struct {
  const Target *target; // the setting's, or the one whose names the function uses
  LIST(RegisterUnit) units;
  LIST(Clobber) calls;
  Caveats spoiled_reads; // each with its unit
  uint32_t operations;   // generic instructions so far
  uint32_t changes;      // writes and calls so far
  uint32_t writes_before_call;
  bool has_clobbers;
} RegisterFile;

// How a function of MIR is left.
typedef enum {
  EXIT_RETURN,
  EXIT_PROGRAM,    // the wave ends
  EXIT_EPILOG,     // it runs on into a shader's epilog
  EXIT_BY_ROUTINE, // a return that a library routine makes, with the registers as they then are
  EXIT_COUNT
} Exit;

// An address as a term plus a constant, so that most comparisons need no terms.
typedef struct {
  uint32_t space; // which memory: an address space, or PRIVATE_SPACE plus an object's index
  Term term, base;
  uint64_t offset;
} Address;
enum { PRIVATE_SPACE = 1 << 24 };

// The contents of all memory, which never change; see model/memory. NULL is what it holds on entry.
typedef struct Memory Memory;
typedef struct MemoryWorld MemoryWorld;

// What the two sides of a case have in common, and neither decides.
typedef struct {
  MemoryWorld *memory; // made when first needed
  // May be NULL. Gives an equal term for what either side has loaded, which both then share.
  Term (*same_bytes)(void *context, Term loaded);
  void *context;
} World;

typedef struct {
  Term guard;
  Address address;
  Term length; // as wide as the address
  uint64_t align;
  bool store;
  Term provenance;    // in IR beside IR, the argument or object of its pointer; 0 if not known
  uint32_t alias;     // what `before` promises of it
  Term era, releases; // of the memory then
  uint32_t effect;    // for a volatile access, the index of its event plus 1; else 0
  bool is_atomic;
} Access;

// A memcpy of a known length. Its two ranges are the same or apart, or the input does not count.
typedef struct {
  Term guard;
  Address target, source;
  uint64_t length;
} Copy;

// A dynamic alloca. The depth of the stack names the latest one that has not been freed.
typedef struct {
  Term guard, era, pointer, size;
  uint64_t align;
  Term below, depth; // before it, and with it
} Allocation;

// An access as it was asked for, from which the places of stack objects are guessed.
typedef struct {
  Term address;
  Term value;  // in the target's byte order; 0 if it is not known
  Term length; // of a memcpy or the like; else 0
  bool store;
  Term era; // of the memory then
} Sighting;
typedef LIST(Sighting) Sightings;

typedef enum {
  STREAM_USES,    // the operands of returns and their kin
  STREAM_EFFECTS, // calls, atomics, volatile bytes, stores to images and buffers
  STREAM_COUNT
} Stream;

// What an atomic ordering guarantees, as a set. That of a failed compare-exchange is shifted up.
enum { IS_COHERENT = 1, DOES_ACQUIRE = 2, DOES_RELEASE = 4, IS_SEQUENTIAL = 8, ON_FAILURE = 4 };

// Something observable. Two events correspond if they have the same tag, address and position, and
// the one in `after` is at least as strong.
typedef struct {
  Stream stream;
  const char *tag, *name;
  Term guard;
  Term position;     // how many events of the stream happened earlier
  uint32_t size;     // of a volatile access, which takes a position for each byte; else 0
  bool is_whole;     // such an access may not be split
  uint32_t strength; // of an atomic
  Term address;      // or 0
  Value data;        // may be empty
  uint32_t reg;      // where the data came from, or NO_REGISTER
  bool sees_memory;
  bool sees_private; // at a loop's cut, private objects too
  const Memory *memory;
} Event;
enum { POSITION_WIDTH = 32 };

typedef enum {
  FLUSH_F32_INPUTS,
  FLUSH_F32_OUTPUTS,
  FLUSH_OTHER_INPUTS,
  FLUSH_OTHER_OUTPUTS,
  MODE_COUNT
} ModeBit;

// One executed instruction.
typedef struct {
  const Instruction *instruction;
  Term guard;
  const Value *results;
  uint32_t accesses; // how many the machine had made by its end
  const Value *in;   // its operands; NULL for a phi and in machine code
  Term position;     // in the stream of effects, as it began; 0 where `in` is NULL
} Executed;

// A register or stack slot in which machine code finds an argument, or part of one.
typedef struct {
  const char *name;
  uint32_t parameter;
  Term bits;
} Carrier;

typedef struct {
  uint32_t block;
  Term condition;
} Jump;

// An input that is fixed for one run.
typedef struct {
  const char *name;
  Bits value;
} Pin;
typedef LIST(Pin) Pins;

struct Machine {
  Graph *g;
  Arena *arena;
  const Setting *setting;
  const Function *function;
  const Function *counterpart; // the other side, or NULL
  const Machine *reference;    // for `after`: `before`, already run
  Role side;
  bool poison_is_real; // otherwise, in machine code, a violation gives arbitrary bits
  bool keeps_spreads;  // see spread.h
  Pins pins;
  struct Wave *wave;   // NULL unless the machine is one lane of several
  struct Lanes *lanes; // the same beside machine code, shared by both sides; see lanes.h

  Term path;
  const Instruction *instruction; // the one being run
  LIST(Jump) jumps;               // out of the current block
  bool returned;                  // from the current block
  Term mode[MODE_COUNT];
  LIST(RegisterWrite) writes;
  RegisterFile file;
  Term exits[EXIT_COUNT];
  World *world;
  const Memory *memory;
  Term memory_scope; // if set, `memory` counts only where this holds
  LIST(Access) accesses;
  LIST(Copy) copies;
  LIST(Allocation) allocations;
  Sightings *sightings; // or NULL
  LIST(Event) events;
  Term positions[STREAM_COUNT];
  Term resource_state; // changes whenever images and buffers may have

  Term possible;       // what holds of all real inputs, such as the alignment of a stack slot
  Caveats undefined;   // undefined behaviour
  Term unfinished;     // a loop was still running when unrolling stopped
  Term endless;        // and it was in a state that it had been in before
  Caveats doubts;      // where the model is too coarse for a counterexample to be trusted
  const char *failure; // why the function has no meaning; execution stops
  bool malformed;      // the failure is one that LLVM's verifier would report
  uint32_t inexact_flags;
  bool approximate; // it has an operation whose error is unspecified
  uint32_t calls;
  Strings assumes;
  bool *taken;      // by fact of the function; see ledger.h
  Caveats unbacked; // where a fact of one side may have no like on the other

  LIST(Input) inputs;
  Terms undefs;            // the choices that are made afresh at each use
  Terms frozen;            // those that a freeze made
  uint32_t *choice_counts; // by register, to name choices; the last is for no register
  bool *holds_float;       // by register
  LIST(Executed) trace;
  LIST(Carrier) carriers;
  Terms branches; // the conditions that were not constant
};

Machine *machine_new(Graph *g, const Setting *setting, const Function *function,
                     const Function *counterpart, const Machine *reference);

// Stops execution: the function has no meaning here. The first cause is kept.
void machine_fail(Machine *m, const char *format, ...) __attribute__((format(printf, 2, 3)));
// The same, for an instruction whose operands do not fit its opcode.
void machine_malformed(Machine *m, const char *cause);
void machine_assume(Machine *m, const char *assumption);
// The target, or NULL after failing because `what` needs one.
const Target *machine_target(Machine *m, const char *what);

// Leaves the block where the condition holds.
void machine_jump(Machine *m, Term condition, uint32_t block);

// Leaves the function on the current path.
void machine_leave(Machine *m, Exit exit);

// These three take a condition that counts only on the current path.
void machine_undefined(Machine *m, Term condition, const char *cause);
// A use of a value that must not be poison.
void machine_require(Machine *m, Term poison, const char *cause);
void machine_doubt(Machine *m, Term condition, const char *cause);
Term caveats_any(Graph *g, Caveats caveats);

// Arbitrary bits, chosen once.
Term machine_choice(Machine *m, uint32_t width);
// Whether to depart from the result that hardware usually gives, such as the sign of a zero. Beside
// machine code, one guess at the choices of `before` takes no liberty.
Term machine_liberty(Machine *m);

// Arbitrary bits that machine_refresh() chooses again.
Term machine_undef(Machine *m, uint32_t width);
// Arbitrary bits that a freeze has fixed, so that all who read them must see the same.
Term machine_frozen(Machine *m, uint32_t width);
// The value with its undefs chosen again: for good if `freeze`, else as further undefs.
Value machine_refresh(Machine *m, Value value, bool freeze);
// What an operation gives when `condition` says that its operands broke its rules.
Element machine_violate(Machine *m, Element element, Term condition);

// The bits of an input: a leaf, its pinned value, or in a wave the observed lane's share.
Term machine_leaf(Machine *m, const char *name, uint32_t width);
// Records an input under the name by which a counterexample shows it.
void machine_note_input(Machine *m, Input input);
// A named input that is never poison.
Term machine_input(Machine *m, const char *name, uint32_t width);
// The leaf that says which of the `count` parts of an input are poison.
Term poison_mask(Graph *g, const char *input, uint32_t count);
