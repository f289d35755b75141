// What the model knows about a target. Each is defined in one file under model/ops.
#pragma once

#include "model/program/program.h"

// Registers that overlap are made of the same units.
typedef struct {
  const char *unit; // NULL for a register that always reads as zero
  uint32_t unit_width, low, width;
} RegisterPart;
typedef LIST(RegisterPart) RegisterParts; // the lowest bits first

typedef struct Machine Machine;

typedef struct Target {
  const char *name;
  const char *const *architectures; // as triples and -march spell them; ends with NULL
  bool vector_true_is_all_ones;     // else 1, as for every scalar
  // Without a handler, a trap becomes the end of the program, and a debug trap nothing.
  bool traps_may_be_silent;
  // Appends the parts of a physical register, or returns false if it knows no such name.
  bool (*locate)(const Machine *m, const char *name, RegisterParts *parts);
  // Optional. The address space whose memory `*address` reaches; may widen the address to suit.
  uint32_t (*memory_of)(Machine *m, uint32_t address_space, uint32_t *address);
  // Optional. The register for the `index`th argument or result of a library call among those of
  // its kind: integers, for which `float_bits` is 0, or floats. NULL if such a float goes as an
  // integer.
  const char *(*call_register)(const Machine *m, uint32_t float_bits, uint32_t index);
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
  // Whether a value computed from G_IMPLICIT_DEF may also differ at each use, as it may in LLVM IR.
  bool undef_spreads;
} Setting;

// If `name` is `prefix` and a number below `limit`, returns what follows the number. Else NULL.
const char *numbered_register(const char *name, const char *prefix, uint32_t limit,
                              uint32_t *number);
