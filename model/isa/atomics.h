// What the files that deal with atomics share.
#pragma once

#include "model/isa/ordered.h"

// One more Barrier, which puts earlier SEQUENTIAL stores ahead of later loads.
enum { AFTER_SEQUENTIAL = FULL_BARRIER + 1 };

// Whether the IR is at this site when the code is here.
Term site_is_next(Processor *p, const AtomicSite *site);

// A plain load, or with a value a plain store, which may be all that an atomic needs.
Term plain_access(Act *a, Term address, uint32_t size, Term value, Manner manner);
// Whether that takes an access for something else, even if it happens to have the site's address.
bool is_apart_from_site(Act *a, const AtomicSite *site, Term address, bool store);

// On the current path, on all of which one of the deferred commits has happened.
void take_deferred_effect(Processor *p);

// barriers.c
// What a fence of the IR asks of the hardware, as a set of Barrier.
uint32_t fence_needs(const Processor *p, const Instruction *fence);
// Demands the fences that go before an access of this strength, and notes those that must follow.
// The current path is that on which it stands for the site.
void order_site(Processor *p, const AtomicSite *site, uint32_t strength, uint32_t failure_strength);
void note_fence(Processor *p, uint32_t set);
// Demands those that were to follow, once the code has run.
void atomics_close(Processor *p);
