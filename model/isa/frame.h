// Memory that only the machine code has: its stack frame, and what lies behind the ABI's hidden
// pointers. An address belongs to an area if it is computed from the area's root. Taking an address
// for the wrong kind cannot make a proof: an access here must lie within its area, and any other
// must be one that `before` allows.
#pragma once

#include "model/state/machine.h"

typedef struct {
  Term root;         // a leaf
  int64_t low, high; // the offsets that may be accessed; the stack's open end is checked apart
  bool read_only;
} Area;
typedef LIST(Area) Areas;

// One byte, at `base + offset` from the root of an area.
typedef struct {
  uint32_t area;
  Term base;
  int64_t offset;
  Term byte;
} FrameByte;

// Never changed once another state shares it.
typedef struct {
  LIST(FrameByte) bytes; // sorted by place
  bool shared;
} Frame;
