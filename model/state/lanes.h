// The lanes of a GPU wave whose machine code is checked. Both sides run one arbitrary lane that is
// active on entry, and share this record. A term stands for that lane's value, and another lane's
// value is the same term over that lane's inputs.
//
// A mask is whole, but is built of leaves of which only the observed lane's bit is known. A proof
// holds whatever the other bits are. A counterexample is trusted only if they are right.
#pragma once

#include "model/state/machine.h"

// Which lane is meant: the observed one, or an arbitrary one that is off on entry.
typedef enum { LIVE, IDLE, VIEW_COUNT } View;

// A mask of the lanes in which a condition holds, and the lowest active one of them.
typedef struct {
  Term condition, mask, first;
} Vote;

// The terms of the observed lane as another lane has them.
typedef struct {
  Term lane;
  Terms images; // by term
} Neighbour;

// An access of `before` to a buffer or an image, and the state of those at the time.
typedef struct {
  Term key, state;
} ResourceUse;

typedef struct Lanes {
  uint32_t width; // 0 if the target has no lanes
  Term lane[VIEW_COUNT];
  Term entry;           // the lanes that are active on entry
  bool crossed;         // something other than a lane's own bit of a mask has mattered
  bool counts_lanes;    // the code has asked how many lanes lie below one
  bool flat_is_private; // a flat pointer may lead to private memory
  Term alone;           // whether the observed lane has no company; 0 until that matters
  LIST(Vote) votes;
  LIST(Neighbour) neighbours;
  LIST(uint8_t) traits;      // by term
  Terms bits[VIEW_COUNT][2]; // by term: a lane's bit in it, as the lower or upper half of a mask

  // What the instruction set tells AMDGPU's intrinsics, and they it.
  LIST(ResourceUse) resources;
  Terms descriptors; // of the buffers of `before`
  uint32_t generation;
  bool is_cdna2;
  Term implicit_arguments; // their address in a kernel; else 0
} Lanes;

static inline bool has_lanes(const Machine *m) { return m->lanes->width; }

void lanes_begin(Machine *m, uint32_t width);
// Says that the term has the same value in all lanes. So it is of the leaves whose names start
// with $s, & or @.
Term lanes_share(Machine *m, Term t);
void lanes_share_input(Machine *m, const Input *input);
// Whether that is plain to see.
bool lanes_agree(Machine *m, Term t);
// Notes that a scalar is used as a number, in case it is made of masks.
void lanes_count_on(Machine *m, Term t);
bool lanes_is_mask(Machine *m, Term t);

// The lanes in which a condition holds. Only the bits of lanes that are active on entry mean that.
Term lanes_mask(Machine *m, Term condition);
// Some lanes, among them the observed one and the idle one.
Term lanes_around(Machine *m);
// A value that other lanes may have changed. A counterexample must do without them. Of a mask, the
// bits of the observed lane and of the idle one are kept.
Term lanes_disturbed(Machine *m, Term value, bool is_mask);
Term lanes_bit(Machine *m, View view, Term mask);
// Whether any bit of the mask is set.
Term lanes_any(Machine *m, Term mask);
// The lowest lane that is active on entry and has the condition; any lane if there is none.
Term lanes_first(Machine *m, Term condition);
// The value in a lane that is active on entry.
Term lanes_value_at(Machine *m, Term t, Term lane);

// Doubts each counterexample that rests on a wrong picture of the other lanes.
void lanes_end(Machine *m);
