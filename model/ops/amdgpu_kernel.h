// Where a kernel finds its arguments. From LLVM's "User Guide for AMDGPU Backend", "Kernel Argument
// Segment".
#pragma once

#include "model/state/machine.h"

enum { KERNEL_IMPLICIT_BYTES = 256 };

// In bytes, from the start of the segment.
typedef struct {
  uint64_t *offsets; // by parameter
  uint64_t end, implicit;
  uint32_t align; // of the segment: that of its most aligned argument, and at least 16
} KernelSegment;

// Fails the machine if an argument is passed by reference.
KernelSegment kernel_segment(Machine *m, Parameters parameters);
