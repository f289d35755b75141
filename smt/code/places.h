// Where the code keeps the stack objects of the IR. A first run, in which they are nowhere, shows
// which addresses and values the two sides use alike. Each later run then checks that guess.
#pragma once

#include "smt/code/pairing.h"

// An object that needs a place.
typedef struct {
  const char *name; // also that of its address while it has none
  uint64_t size, align;
  int64_t slot;   // its index among the IR's stack objects, or -1
  bool is_wanted; // else it gets a place only if it shares one with another
  bool escapes;
  const char *root; // the input that its address is an offset from, or NULL if it has no place
  int64_t offset;
  bool is_sure; // no other place could be right
} Guest;

struct Guests {
  LIST(Guest) all;
  uint32_t rounds;
  bool is_settled;
  bool needs_trips; // a loop that cannot end on its first trip may hide an object
};

// places.c
// Whether this run has to be one that only looks for places.
bool places_are_sought(Pairing *pairing);
// Puts each guest that has a place there. It comes before the arguments are in place.
void places_apply(Pairing *pairing);
// A guest that is no alloca: its address, whether or not it has a place yet.
Term guest_address(Pairing *pairing, const char *name, uint64_t size, uint64_t align);
// Whether the two overlap in their places, and whether they may be in use at one time.
bool guests_meet(const Guest *a, const Guest *b);
bool guests_collide(Pairing *pairing, const Guest *a, const Guest *b);

// votes.c. After a run that looks for places.
void places_learn(Pairing *pairing);

// variadic.c
// Gives the IR the unnamed arguments, if it uses them. It comes after places_apply().
void variadic_enter(Pairing *pairing);
