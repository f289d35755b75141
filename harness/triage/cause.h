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
  Strings suspects;    // for machine code, the families of the opcodes that the guilty pass changed
  const char *variant; // what selects one of several lowerings of the opcode, or ""
  const char *trigger; // what the counterexample needs, which kin have in common
  const char *architecture;
  const char *stage;   // the pass, or what stands for several
  const char *subject; // mostly the family of `opcode`
  const char *sign;    // the fault and the subject, which another target may show too
  // The stage and the sign. With different keys the causes differ, unless one goes through the
  // other or the two are kin.
  const char *key;
} Cause;

// How the stage begins if it is the choice of instructions.
#define SELECTION "selection by "
// And if it is a later pass that crashes, most likely in code of the target.
#define LATE_CRASH "late crash in "
// How the fault of a crash goes on, before the node.
#define CANNOT_SELECT "Cannot select "
// A vector of one element is made a scalar by code that all operations share.
#define LONE_ELEMENT "a vector of one element"

// The verdict, and its kind or message.
const char *fault_of(Arena *arena, const Case *item);
// The worst that its counterexample shows; HARM_NONE unless it gives a wrong value.
Harm case_harm(const Case *item);
// Without the numbers of registers. NULL if there is none, or if a value is wrong.
const char *broken_rule(Arena *arena, const Case *item);
// Whether a smaller program may stand for the original.
bool keeps_fault(Arena *arena, const Case *smaller, const Case *original);
// More than a campaign has, by default, to refute a program.
#define GENERATED_SECONDS 0.4
// The seconds that such a program gets: a refutation that takes far longer is not waited for.
double patience_after(const Case *original, bool is_generated);
bool blames_pass(const Case *item, const char *pass);

// Of the opcodes that are more than plumbing.
Strings source_families(Arena *arena, const Function *function);
bool has_lone_element(const Function *function);
bool has_loop(const Function *function);
// Whether a wide integer argument only begins in the last register for arguments.
bool splits_argument(const Case *item);
Cause cause_of(Arena *arena, const Case *item);

bool same_cause(const Cause *a, const Cause *b);
// Whether wrong machine code comes of this fault in a generic pass.
bool cause_covers(const Cause *generic, const Cause *code);
// For wrong machine code. Sets the subject and the suspects.
const char *describe_fault_in_code(Arena *arena, const Case *item, Cause *cause);
// For a crash or a hang. Sets the subject, and gives the fault with what else tells it apart.
const char *describe_stop(Arena *arena, const Case *item, const char *fault, Cause *cause);
// Whether the wrong expansion of `inner` is a part of what `outer` became.
bool goes_through(const Case *outer, const Case *inner);
