// The instructions that implement atomics. Each takes the place of the atomic that the IR has next
// at that address, reads what that one reads, and must be ordered at least as the ABI maps it.
#pragma once

#include "model/isa/act.h"

// How an access orders others by itself. A SEQUENTIAL load also waits for earlier SEQUENTIAL
// stores. A LIBRARY access is atomic at any alignment.
typedef enum { ACQUIRES = 1, RELEASES = 2, SEQUENTIAL = 4, LIBRARY = 8 } Strength;

// Which earlier accesses a fence puts ahead of which later ones.
typedef enum {
  READ_READ = 1,
  READ_WRITE = 2,
  WRITE_READ = 4,
  WRITE_WRITE = 8,
  FULL_BARRIER = 15,
} Barrier;

// Values are integers in the target's byte order. All but LIBRARY accesses must be aligned.
Term ordered_load(Act *a, Term address, uint32_t size, uint32_t strength);
void ordered_store(Act *a, Term address, Term value, uint32_t strength);

// Both return the old value. `combine` gives the new one. The access may be wider than the IR's if
// it leaves the other bytes as they are.
typedef Term Combine(Act *a, Term old, Term operand);
Term ordered_update(Act *a, Term address, Term operand, Combine *combine, uint32_t strength);
Term ordered_swap_if(Act *a, Term address, Term expected, Term value, uint32_t strength,
                     uint32_t failure_strength);

Term load_reserved(Act *a, Term address, uint32_t size, uint32_t strength);
// Returns whether it succeeded. If not, it has no effect.
Term store_conditional(Act *a, Term address, Term value, uint32_t strength);
void drop_reservation(Act *a);

// `set` is of Barrier.
void barrier(Act *a, uint32_t set);
