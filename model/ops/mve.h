// What MVE's intrinsics share with its instructions, where an emulator checks it. The meanings
// follow the pseudocode in the Armv8-M Architecture Reference Manual, C2.4.
#pragma once

#include "model/ops/ops.h"

enum { MVE_BYTES = 16 };

// An intrinsic has the first eight as operands, and an instruction in its name.
typedef enum {
  MVE_UNSIGNED = 1 << 0,
  MVE_TOP = 1 << 1, // the odd narrow lanes, not the even ones
  MVE_EXCHANGES = 1 << 2,
  MVE_SUBTRACTS = 1 << 3,
  MVE_ROUNDS = 1 << 4,
  MVE_SATURATES = 1 << 5,
  MVE_TO_UNSIGNED = 1 << 6,
  MVE_NOT_HALVED = 1 << 7,
  MVE_LONG = 1 << 8, // the lanes of the result are twice as wide as those of `x`
  MVE_NARROW = 1 << 9,
  MVE_EXTENDS = 1 << 10,  // its operands, to the width of the result
  MVE_RIGHT = 1 << 11,    // it shifts by the negated amount
  MVE_INVERTS = 1 << 12,  // its second operand
  MVE_ABSOLUTE = 1 << 13, // it takes magnitudes
  MVE_WORDS = 1 << 14,    // its lanes are 32 bits wide, whatever the type says
} MveFlag;

typedef struct Mve Mve;

// The layout has a letter for each operand of the predicated intrinsic:
//   x y z  values; in capitals, also the result's inactive lanes.  w  the high word of z
//   i p    the inactive lanes and the predicate, which the plain intrinsic lacks
//   a      a small constant;  u t e s r q v h  the first eight flags, in order
typedef struct {
  const char *name, *layout;
  Term (*each)(Mve *v);   // gives one lane of a vector; may also keep `scalar` up to date
  Term (*across)(Mve *v); // or gives a scalar
  uint32_t flags;
  const char *opcode, *float_opcode; // generic, with ? for the sign's letter
} MveOperation;

struct Mve {
  Machine *m;
  Graph *g;
  const MveOperation *operation;
  uint32_t flags, constant;
  uint32_t bits, width; // of a lane of `x`; of a lane of the result, or of all of a scalar one
  bool floats;          // `x` holds them
  Value x, y, z;        // a scalar stands for all lanes
  Element enabled[MVE_BYTES];
  // The hardware gives the default NaN, and takes a denormal single for zero. Unless `flushes`, it
  // is assumed to meet none.
  bool is_hardware, flushes;

  uint32_t lane;
  Term poison; // of what has been read
  Element scalar;
};

// By the intrinsic's name, without its prefix and `.predicated`. NULL if there is none.
const MveOperation *mve_find(const char *name);
// Takes one operand of a layout, other than `i` and `p`.
void mve_take(Mve *v, char letter, Value value);
// Returns the vector, if there is one, with every lane active.
Value mve_run(Mve *v);
// Byte by byte. The result has the lanes of `active`.
Value mve_merge(Graph *g, const Element *enabled, Value active, Value inactive);
// Which bytes an IR predicate enables. Fails unless it is one.
void mve_spread(Machine *m, Value predicate, Element *enabled);
// An operand, as float arithmetic sees it.
Term mve_float_input(Mve *v, Term x);
// Whether this stage of an interleaving access to `count` vectors moves that word of memory.
bool mve_stage_moves(uint32_t count, uint32_t stage, uint32_t word);

// For the meanings.
static inline bool mve_has(const Mve *v, MveFlag flag) { return v->flags & flag; }
Term mve_read(Mve *v, Value value, uint32_t lane);
Term mve_is_enabled(Mve *v, uint32_t lane);
static inline Term mve_extend(Mve *v, Term x, uint32_t width) {
  return extend(v->g, !mve_has(v, MVE_UNSIGNED), x, width);
}
// A generic opcode on up to three terms, of which the rest are 0.
Term mve_apply(Mve *v, const char *opcode, uint32_t width, Term x, Term y, Term z);
Term mve_apply_float(Mve *v, const char *opcode, uint32_t width, Term x, Term y, Term z);

// Each ends with a row that has no name.
extern const MveOperation mve_lane_operations[], mve_scalar_operations[];
