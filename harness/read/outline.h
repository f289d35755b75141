// The few facts that MIR takes from its embedded IR and its target. They are skimmed from the text,
// which is far faster than parsing it and works for the IR of every release. Results live in the
// arena.
#pragma once

#include "model/program/program.h"

typedef struct {
  const char *name; // of a function without its @, or #0 or !0
  const char *head; // of a function: what stands between `define` and the name
  const char *tail; // the rest of the line
} OutlineEntry;

typedef struct Outline {
  const char *triple;         // of the IR, or NULL
  const char *target;         // that triple, else the caller's triple or -march name, else ""
  const char *layout;         // or NULL
  const char *code_object;    // AMDGPU's version and its flag's prefix: "500 amdhsa", or NULL
  LIST(OutlineEntry) entries; // sorted by name
  // Of IR that was parsed: a function without a body that reaches all the data that other modules
  // see.
  const Function *exports;
} Outline;

// `ir` and `triple` may be NULL.
const Outline *read_outline(Arena *arena, const char *ir, const char *triple);

// The data layout that the IR states, or else the target's.
const char *outline_layout(const Outline *outline);
bool outline_is_amdgpu(const Outline *outline);
bool outline_is_big_endian(const Outline *outline);
uint64_t outline_pointer_bits(const Outline *outline, uint32_t address_space);
// What follows `!0 = ` or `attributes #0 = `, or NULL.
const char *outline_definition(const Outline *outline, const char *name);

// Gives the function the properties of the IR function of its name, and to MIR its keywords as
// facts.
void outline_add_properties(Arena *arena, const Outline *outline, Function *function);
// The mode that those properties ask for. Sets `unsupported` for one that FloatMode cannot hold.
void set_mode_from_properties(Function *function);

// Without type suffixes. A name that LLVM does not know is kept whole.
const char *intrinsic_base_name(Arena *arena, const char *name);
