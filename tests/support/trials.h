// Executes the functions of a sandbox on the same random inputs, and compares what a caller sees.
#pragma once

#include "harness/execute/image.h"

// The world is this many buffers. The first is for a global, and pointers lead to the others.
enum { TRIAL_BUFFERS = 6 };

typedef struct {
  // Set by the caller.
  Arena *arena;
  const Convention *convention;
  // For code that is defined only on some inputs. Pointers do not overlap, narrow numbers are
  // small, and an input on which the function crashes is left out.
  bool is_gentle;

  uint32_t count;
  Image inputs, expected;
} Trials;

uint32_t trials_image_size(const Trials *trials);
// Draws the inputs, and runs the sandbox's first function. Returns false if that does not run.
bool trials_draw(Trials *trials, const Sandbox *sandbox, uint64_t *random);
// Whether that function of the sandbox gives something else, crashes or hangs.
bool trials_differ(const Trials *trials, const Sandbox *sandbox, uint32_t function);
