// The atomics of the IR, as the machine code finds them, and what it has done about them so far.
// Nothing here is per path: each record has its own guard.
#pragma once

#include "model/state/machine.h"

// What the ABI's mapping of atomics rests on. Zeroed, the target has none.
typedef struct {
  uint32_t widest, widest_reserved; // in bytes, the plain and reserved accesses that are atomic
  const char *wide_assumption;      // on which a plain one wider than an address is, or NULL
  uint32_t implicit;                // the set of Barrier that holds without a fence
  // A sequentially consistent access that is not SEQUENTIAL needs a fence ahead of it if it loads,
  // or after it if it stores.
  bool fences_loads, fences_stores;
} AtomicMapping;

typedef enum { SITE_LOAD, SITE_STORE, SITE_UPDATE, SITE_SWAP_IF, SITE_FENCE } SiteKind;

// One atomic that the IR performs. Its terms are free of the IR's choices.
typedef struct {
  SiteKind kind;
  const Instruction *instruction;
  const MemoryOperand *access; // NULL for a fence
  Term guard, position;
  Term address;
  Term old;      // what it reads, with element 0 lowest; 0 for a store
  bool is_guess; // that rests on a choice of the IR, which the code may have made otherwise
  Term expected; // by a compare-exchange
  Term writes;
  Term luck; // of a weak one that the code tries once: it does not fail for no reason. Else 0
} AtomicSite;

// A fence that the code has passed, or one that it owes. `set` is of Barrier.
typedef struct {
  Term guard, position;
  uint32_t accesses; // how many the machine had made
  uint32_t set;
  Term address; // of the atomic that needs it, or 0
} Fence;

typedef struct {
  Term guard, position, address; // the address is 0 if the reservation is dropped
  Term steady;                   // nothing breaks it
  Term unchecked; // what was read, if it takes a store of the same to show that it was read at once
  uint32_t size, strength;
} Reservation;

typedef struct {
  AtomicSite site;
  Term guard, value;
} Commit;
typedef LIST(Commit) Commits;

typedef struct {
  LIST(AtomicSite) sites;
  LIST(Fence) fences, debts;
  LIST(Reservation) reservations;
  Terms disturbances; // where another thread makes an attempt fail
  // In a loop that retries an atomic, its effect waits for the end, so that it is unconditional.
  bool defers;
  Commits deferred;
} Atomics;
