// The provenance of each pointer of a function, as far as its definition shows.
#pragma once

#include "model/program/program.h"

enum {
  ORIGIN_NONE,
  ORIGIN_MIXED,   // it may be any of the others
  ORIGIN_OUTSIDE, // memory, a call or an integer: any other that has escaped
  ORIGIN_ARGUMENT // plus the index of an argument. The stack objects, globals and allocations
                  // follow
};

typedef enum { FROM_ANYWHERE, FROM_ARGUMENT, FROM_STACK, FROM_GLOBAL, FROM_ALLOCATION } Source;

typedef struct {
  Source source;
  bool escapes;      // such a pointer is used other than to make a pointer or a plain access
  bool is_captured;  // and other than by a callee that promises not to keep it
  bool is_merged;    // with another, in a phi or a select
  bool is_compared;  // so that its address matters
  bool is_indexed;   // by a variable
  bool is_accessed;  // by a plain access
  bool is_volatile;  // by a volatile one
  bool is_exclusive; // a noalias or byval argument
  bool has_lifetime; // a marker starts it
} Origin;

typedef struct {
  uint32_t *of; // by register
  LIST(Origin) all;
  uint32_t first_slot, first_global;
  // By block, sets of the first 32 stack objects: those that may have been captured or merged ahead
  // of it, and then those that are within it by the end of each instruction.
  uint32_t **lost;
  bool calls_copy;
} Origins;

// With `calls_copy`, passing an object by its contents counts as a plain access.
Origins origins_of(Arena *arena, const Function *function, bool calls_copy);
// Of the pointer through which the instruction loads, or stores. ORIGIN_NONE if that is not known.
uint32_t accessed_origin(const Origins *origins, const Instruction *instruction, bool store);
// The set of stack objects to which only pointers with their own origin can lead at that point.
uint32_t slots_unknown_at(const Function *function, const Origins *origins,
                          const Instruction *instruction);
// Of the stack object that a lifetime marker speaks of, or ORIGIN_NONE.
uint32_t marked_origin(const Origins *origins, const Instruction *marker);
// Whether the function has no other pointer to the object than those with this very origin.
static inline bool is_unique(const Origin *origin) {
  return !origin->is_captured && !origin->is_merged;
}
// Whether no callee has one either.
static inline bool is_confined(const Origin *origin) {
  return !origin->escapes && !origin->is_merged;
}
