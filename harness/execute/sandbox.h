// Runs machine code for real: under QEMU, or on the host for x86-64. The functions are linked with
// a start file that loads every register from an image, calls one, and writes the image back. Only
// code whose every instruction has a meaning is run, and none of those calls the system.
#pragma once

#include "harness/run/flags.h"
#include "model/isa/processor.h"

// An image lies at IMAGE_ADDRESS. It has the top of the stack, a header, the registers in the order
// of Isa.describe, and then the world: the memory that the code's pointers lead to.
enum {
  IMAGE_ADDRESS = 0x20000000,
  IMAGE_STACK = 4096, // where the arguments on the stack start
  IMAGE_ENTRY = 6144, // which function to call
  IMAGE_ENDING = IMAGE_ENTRY + 8,
  IMAGE_UNITS = IMAGE_ENTRY + 16,
  UNIT_BYTES = 16,
  IMAGE_WORLD = 8192,
};
typedef uint8_t *Image;

// A global of the IR that lies in the world.
typedef struct {
  const char *name;
  uint64_t address;
} Resident;

typedef struct {
  // Set by the caller.
  Arena *arena;
  TargetName target;
  const Processor *processor; // for its registers
  LIST(const Function *) functions;
  LIST(Resident) residents;
  uint32_t image_size;

  const char *where; // "under QEMU" or "natively"
  Strings callees;   // the functions that are called but not there
  const char *folder;
  Strings command;
} Sandbox;

// Returns why it cannot be built, or NULL. sandbox_remove() is due either way.
const char *sandbox_build(Sandbox *sandbox);
void sandbox_remove(Sandbox *sandbox);

// Runs on `count` images that lie one after another, and replaces each with the state at its end.
// Returns how many were run. If the next one stopped the program, `*signal` says how, or is 0 for
// a timeout or a failure to start.
uint32_t sandbox_run(const Sandbox *sandbox, Image images, uint32_t count, int *signal);
// The callee at which a run has ended, or NULL if the function has returned.
const char *sandbox_callee(const Sandbox *sandbox, const uint8_t *image);
