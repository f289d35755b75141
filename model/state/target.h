// What the model knows about a target. Each is defined in one file under model/ops.
#pragma once

#include "model/program/program.h"

// What a write does to the bits of the unit above those that it names.
typedef enum { REST_KEPT, REST_ZEROED, REST_ONES } Rest;

// Registers that overlap are made of the same units.
typedef struct {
  const char *unit; // NULL for a register that always reads as zero
  uint32_t unit_width, low, width;
  Rest rest;
} RegisterPart;
typedef LIST(RegisterPart) RegisterParts; // the lowest bits first

// Units with a prefix and a number, of which a callee preserves the low `width` bits, or all for 0.
typedef struct {
  const char *prefix;
  uint32_t first, last, width;
} UnitRange;

// A register mask of a call.
typedef struct {
  const char *names; // as MIR spells it, with spaces between several
  UnitRange kept[6];
  bool is_special; // it preserves more than a library routine does
  bool is_rough;   // releases differ, so the ranges say only what may be preserved
} CallMask;

typedef struct Machine Machine;

typedef struct Target {
  const char *name;
  const char *const *architectures; // as triples and -march spell them; ends with NULL
  bool vector_true_is_all_ones;     // else 1, as for every scalar
  // Without a handler, a trap becomes the end of the program, and a debug trap nothing.
  bool traps_may_be_silent;
  // Appends the parts of a physical register, or returns false if it knows no such name.
  bool (*locate)(const Machine *m, const char *name, RegisterParts *parts);
  const char *reserved; // the units that calls and the function itself leave alone, with spaces
  bool (*platform_reserves)(const char *triple, const char *unit); // optional; further ones
  const CallMask *masks; // the C convention's is first; ends with one that has no names
  // Optional. The address space whose memory `*address` reaches; may widen the address to suit.
  uint32_t (*memory_of)(Machine *m, uint32_t address_space, uint32_t *address);
  // Optional. Where address spaces share a memory, pointers into two with different numbers, other
  // than 0, cannot reach the same byte.
  uint32_t (*segment_of)(uint32_t address_space);
  uint32_t constant_spaces; // a bit for each address space in which nothing changes
  // Optional. The register for the `index`th argument or result of a library call among those of
  // its kind: integers, for which `float_bits` is 0, or floats. NULL if such a float goes as an
  // integer.
  const char *(*call_register)(const Machine *m, uint32_t float_bits, uint32_t index);
  bool pairs_neighbours;       // in a reduction to a float extreme, where any order is right
  bool extends_call_arguments; // an `int` fills its register with its sign
} Target;

// What is fixed for both sides of a case.
typedef struct {
  const Target *target;                // NULL if unknown
  const char *triple, *cpu, *features; // each may be NULL
  const Target *const *all_targets;    // to recognise register names by; ends with NULL
  Strings flags;                       // all that the compiler was given, such as -target-abi=lp64d
  unsigned release;                    // the major version of that compiler, or 0
  bool strict_poison, loose_floats;
  Strings callees; // those that `before` calls by name; any other is a routine of a library
} Setting;

// How many low bits of a unit of this width the mask preserves.
uint32_t bits_kept(const CallMask *mask, const char *unit, uint32_t width);
// If `name` is `prefix` and a number below `limit`, returns what follows the number. Else NULL.
const char *numbered_register(const char *name, const char *prefix, uint32_t limit,
                              uint32_t *number);
