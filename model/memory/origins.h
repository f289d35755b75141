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
  bool escapes;     // such a pointer is used other than to make a pointer or a plain access
  bool is_merged;   // with another, in a phi or a select
  bool is_compared; // so that its address matters
  bool is_indexed;  // by a variable
  bool is_accessed;
  bool is_exclusive; // a noalias or byval argument
  bool has_lifetime; // a marker starts it
} Origin;

typedef struct {
  uint32_t *of; // by register
  LIST(Origin) all;
  uint32_t first_slot, first_global;
} Origins;

Origins origins_of(Arena *arena, const Function *function);
// Of the pointer through which the instruction loads, or stores. ORIGIN_NONE if that is not known.
uint32_t accessed_origin(const Origins *origins, const Instruction *instruction, bool store);
// Of the stack object that a lifetime marker speaks of, or ORIGIN_NONE.
uint32_t marked_origin(const Origins *origins, const Instruction *marker);
// Whether only pointers with this very origin reach the object.
static inline bool is_confined(const Origin *origin) {
  return !origin->escapes && !origin->is_merged;
}
