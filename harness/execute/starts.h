// The start file of each instruction set, in its assembly. See sandbox.h for what it does.
#pragma once

#include "model/base/arena.h"

typedef struct {
  const char *architecture;   // as an ELF triple spells it
  const char *emulator, *cpu; // as QEMU does
  const char *prefix;         // of the triples that it serves
  // The text has lines LOAD and STORE for the moves of the registers. It defines lowproof.start and
  // lowproof.stopped, and may use IMAGE, SIZE, ENTRY, ENDING and lowproof.functions.
  const char *text;
  const char *stop; // goes on at lowproof.stopped with NUMBER as the ending
  // The instruction that moves a register from or to this offset in the image, or NULL for none.
  const char *(*move)(Arena *arena, const char *unit, uint32_t width, bool loads, uint32_t offset);
} Start;

// NULL if there is none.
const Start *start_for(const char *triple);
