// The atomics of the IR, as the machine code finds them, and what it has done about them so far.
// Nothing here is per path: each record has its own guard.
#pragma once

#include "model/isa/ordered.h"

typedef enum { SITE_LOAD, SITE_STORE, SITE_UPDATE, SITE_SWAP_IF, SITE_FENCE } SiteKind;

// One atomic that the IR performs. Its terms are free of the IR's choices.
typedef struct {
  SiteKind kind;
  const Instruction *instruction;
  const MemoryOperand *access; // NULL for a fence
  Term guard, position;
  Term address;
  Term old;      // what it reads, with element 0 lowest; 0 for a store
  Term expected; // by a compare-exchange
  Term writes;
} AtomicSite;

// A fence that the code has passed, or one that it owes. `set` is of Barrier, and AFTER_SEQUENTIAL.
typedef struct {
  Term guard, position;
  uint32_t accesses; // how many the machine had made
  uint32_t set;
} Fence;
// Puts earlier SEQUENTIAL stores ahead of later loads.
enum { AFTER_SEQUENTIAL = FULL_BARRIER + 1 };

typedef struct {
  Term guard, position, address; // the address is 0 if the reservation is dropped
  Term steady;                   // nothing breaks it
  uint32_t size, strength;
} Reservation;

struct Atomics {
  LIST(AtomicSite) sites;
  LIST(Fence) fences, debts;
  LIST(Reservation) reservations;
};

// Made on first use.
Atomics *atomics_of(Processor *p);
// Whether the IR is at this site when the code is here.
Term site_is_next(Processor *p, const AtomicSite *site);

// A plain load, or with a value a plain store, which may be all that an atomic needs.
Term plain_access(Act *a, Term address, uint32_t size, Term value, Manner manner);

// barriers.c
// What a fence of the IR asks of the hardware, as a set of Barrier.
uint32_t fence_needs(const Processor *p, const Instruction *fence);
// Demands the fences that go before an access of this strength, and notes those that must follow.
// The current path is that on which it stands for the site.
void order_site(Processor *p, const AtomicSite *site, uint32_t strength, uint32_t failure_strength);
void note_fence(Processor *p, uint32_t set);
// Demands those that were to follow, once the code has run.
void atomics_close(Processor *p);
