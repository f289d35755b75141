// Which argument each pointer of an IR function is based on, as far as its definition shows.
#pragma once

#include "model/program/program.h"

// Any other origin is the index of an argument plus ORIGIN_ARGUMENT.
enum {
  ORIGIN_NONE,
  ORIGIN_MIXED,   // it may be any of the others
  ORIGIN_OBJECT,  // a global or a stack slot
  ORIGIN_OUTSIDE, // memory, a call or an integer: any argument that has escaped
  ORIGIN_ARGUMENT
};

typedef struct {
  uint32_t *of;  // by register
  bool *escapes; // by origin: such a pointer is used other than to make a pointer or an access
} Origins;

Origins origins_of(Arena *arena, const Function *function);
