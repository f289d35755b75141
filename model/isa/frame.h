// The contents of the memory that only the machine code has: its stack frame, and what lies behind
// the ABI's hidden pointers. A byte that nothing wrote is an arbitrary choice.
#pragma once

#include "model/memory/address.h"

// Some bytes at an offset from the root of an area, as one integer in the target's byte order.
typedef struct {
  uint32_t area, size;
  int64_t offset;
  Term value;
} Slot;

typedef struct {
  LIST(Slot) slots; // sorted by place, and apart
  bool borrowed;    // another frame has the same list, so it is copied before a change
  bool big_endian;
} Frame;

// A frame with the same contents. The two then change apart.
Frame frame_copy(Frame *frame);
Term frame_read(Machine *m, Frame *frame, uint32_t area, int64_t offset, uint32_t size);
void frame_write(Machine *m, Frame *frame, uint32_t area, int64_t offset, Term value);
// The bytes from `low` up to `high` become arbitrary.
void frame_forget(Machine *m, Frame *frame, uint32_t area, int64_t low, int64_t high);
// `chosen` where the condition holds, and `other` elsewhere.
Frame frame_merge(Machine *m, Term condition, Frame chosen, Frame other);
