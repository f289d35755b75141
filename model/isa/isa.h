// An instruction set: its registers, its calling conventions and the table of its instructions.
// Each is one folder here, and the build finds the `const Isa` that it defines.
#pragma once

#include "model/state/machine.h"

typedef struct Act Act;
typedef struct Dialect Dialect;
typedef struct Placement Placement;
typedef struct Processor Processor;

// A range of bits in the register file, which is a list of units. It may run on into the units that
// follow.
typedef struct {
  uint32_t unit, low, width; // the width is 0 for no register
  Rest rest;
  bool is_zero; // it reads as zero and ignores writes
} Bitfield;

// Where control can go from an instruction, besides into a callee and back.
typedef enum {
  JUMPS = 1 << 0,    // to a label among its operands
  COMPUTED = 1 << 1, // to a label in a jump table, or out of the function
  LEAVES = 1 << 2,   // and never on to the next instruction
  CALLS = 1 << 3,    // on to the next instruction only if the callee returns
} Transfer;

// A family of opcodes with one meaning. In a pattern, {a,b,} matches one of its alternatives, and
// * any text. The first row that matches counts.
typedef struct {
  const char *pattern;
  void (*meaning)(Act *a);
  int parameter;       // for a function that serves several rows
  const char *generic; // likewise: the generic opcode that it applies
  uint32_t transfer;   // a set of Transfer
  bool may_fail;       // it is a store-conditional
} Row;

// The start of a row. Further fields follow by name.
#define ROW(opcodes, function, value)                                                              \
  .pattern = (opcodes), .meaning = (function), .parameter = (value)

typedef struct {
  const char *source; // the specification, and its part, that the meanings are from
  const Row *rows;
  size_t count;
} RowFamily;

typedef struct Isa {
  const char *name;
  const char *const *architectures; // as triples spell them; ends with NULL
  const RowFamily *const *families; // ends with NULL

  // Reads the triple, features and function, then adds the units and sets the processor's facts.
  void (*describe)(Processor *p);
  // `name` is as in MIR, without its $. Returns false if there is no such register.
  bool (*locate)(const Processor *p, const char *name, Bitfield *field);
  // Fills in an empty placement, or calls machine_fail(). `is_call` is false for the signature of
  // the running function.
  void (*place)(Processor *p, const Signature *signature, bool is_call, Placement *placement);

  // The rest are optional.
  const Dialect *dialect; // see mir.h
  // In place of the row's own, where that depends on the operands or on the code around them.
  uint32_t (*transfer)(const Function *code, const Instruction *instruction, const Row *row);
  // Runs `a->row->meaning`, with what is common to all instructions, such as predication.
  void (*perform)(Act *a);
  // Sets up what the ABI promises on entry, beyond the placement. The arguments are in place.
  void (*enter)(Processor *p, const Placement *own);
  // Demands what the ABI asks beyond the placement: at a call, or with NULL at a return.
  void (*hand_over)(Processor *p, const Placement *call);
  // Sets up what the ABI promises when a call has returned, beyond the placement.
  void (*resume)(Processor *p, const Placement *call);
} Isa;

// Ends with NULL.
extern const Isa *const all_isas[];

// For a triple or an architecture. NULL if there is none.
const Isa *isa_find(const char *triple);

enum { MAX_PATTERN_PARTS = 8 };

// What each pair of braces and each star of a pattern matched, in order.
typedef struct {
  uint32_t choice[MAX_PATTERN_PARTS]; // which alternative
  const char *text[MAX_PATTERN_PARTS];
  uint32_t length[MAX_PATTERN_PARTS];
} Match;

bool pattern_matches(const char *pattern, const char *text, Match *match);
// NULL if the opcode has no meaning.
const Row *row_find(const Isa *isa, const char *opcode, Match *match);
