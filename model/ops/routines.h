// What the routines of compiler-rt, libm and Arm's run-time ABI compute, apart from where a calling
// convention puts their operands.
#pragma once

#include "model/ops/load_store.h"

typedef struct {
  Signature signature; // its C type; a result that it stores through a pointer is a parameter
  const struct RoutineRow *row;
  Type types[3]; // those that its name spells
} Routine;

typedef struct {
  Bulk kind;
  Value target, source; // `source` is a pointer, or the byte to fill with
  Element length;
  uint64_t align; // that both pointers must have
} BulkCopy;

// All that one call does. The caller writes to memory, as its own model of memory has it.
typedef struct {
  Value results[2]; // parallel to the signature's
  uint32_t store_count;
  struct {
    Value pointer, value; // aligned to the value's size
  } stores[2];
  bool is_bulk; // memcpy, memmove, memset or one of their kin, as the next field says
  BulkCopy bulk;
} RoutineOutcome;

// By its name in C, with the types of the setting's triple. False if there is no such routine.
bool routine_find(Machine *m, const char *name, Routine *routine);
// `arguments` is parallel to the signature's parameters, and as wide as they are.
RoutineOutcome routine_run(Machine *m, const Routine *routine, const Value *arguments);
// The generic opcode that gives its one result from its arguments, or NULL.
const char *routine_opcode(const Routine *routine);

// The last operand of the operations memcmp and bcmp: nothing but the sign of the result is used,
// and the code may have made this call after all.
enum { COMPARE_SIGN_ONLY = 1, COMPARE_GUESSED = 2 };
// The effect of sqrt on errno.
void domain_error(Machine *m, Term x);
