// Starting a compiler costs as much as a hundred short functions, so programs share its runs, as
// the functions f0, f1 and so on of one module. Results live in the arena.
#pragma once

#include "harness/triage/judge.h"

// A module of MIR with nothing but one function, `f`. `body` starts at bb.0.
const char *bare_program(Arena *arena, bool legalized, const char *body);
bool program_is_bare(const Program *program);

typedef struct {
  Programs programs;
  Strings preamble; // of IR: the lines outside the functions
} Joined;

// Returns false if the program cannot share a module with those that are there. Any can be first.
bool joined_add(Arena *arena, Joined *joined, Program *program);
const char *joined_text(Arena *arena, const Joined *joined);
