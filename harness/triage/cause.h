// What a failure is put down to, and whether two have the same cause. Results live in the arena.
#pragma once

#include "harness/cases/case.h"

typedef struct {
  const char *pass;    // or ""
  const char *opcode;  // the one to blame, or ""
  const char *type;    // of its first result or operand, or ""
  Type main;           // that type itself
  const char *name;    // those two for people, as the program spells them
  Strings opcodes;     // all that are more than plumbing
  uint32_t flags;      // on those
  Strings shape;       // the opcodes of the expansion that compute something, sorted
  const char *promise; // of an undefined result: the line whose flag or assertion is false, or NULL
  // Failures with different keys have different causes, unless one goes through the other.
  const char *key;
} Cause;

// The verdict, and its kind or message.
const char *fault_of(Arena *arena, const Case *item);
// The worst that its counterexample shows; HARM_NONE unless it gives a wrong value.
Harm case_harm(const Case *item);
// Whether a smaller program may stand for the original.
bool keeps_fault(Arena *arena, const Case *smaller, const Case *original);
// The seconds that such a program gets: a refutation that takes far longer is not waited for.
double patience_after(const Case *original);
bool blames_pass(const Case *item, const char *pass);

// Of the opcodes that are more than plumbing.
Strings source_families(Arena *arena, const Function *function);
Cause cause_of(Arena *arena, const Case *item);

bool same_cause(const Cause *a, const Cause *b);
// Whether the wrong expansion of `inner` is a part of what `outer` became.
bool goes_through(const Case *outer, const Case *inner);
