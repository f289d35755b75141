// A counterexample may use any address, and a process only a few. This moves what it has in memory
// into the world of an image. Which numbers are addresses is a guess, so the result must be
// replayed.
#pragma once

#include "harness/execute/image.h"

typedef struct {
  Bindings settings; // for check_run()
  uint32_t image_size;
} Relocated;

// The size is 0 if it does not fit. With `marks`, the bytes among the outputs do not start as zero,
// so that a stray store of zero shows.
Relocated relocated(Arena *arena, const Function *source, const Convention *convention,
                    const Counterexample *counterexample, bool marks);

// NULL if there is none.
const char *binding_value(Bindings bindings, const char *name);
// Whether the name is that of a byte of memory, as memory0[0x10].
bool names_memory(const char *name, uint64_t *address);
// Whether the global lies in the world, and not with the code.
bool is_resident(const Global *global);
