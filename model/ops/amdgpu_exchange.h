// How AMDGPU's lanes read each other's registers, for the intrinsics and for the instructions.
#pragma once

#include "model/state/machine.h"

// The lane that the observed one reads, and what happens if that is out of range or not active.
typedef struct {
  Term lane, in_range;
  Term enabled;          // otherwise nothing is written
  bool fetches_inactive; // it then gets whatever that lane holds
  bool gives_zero;       // otherwise nothing is written
} Exchange;

// `control` is as the instructions encode it.
Exchange exchange_by_dpp(Machine *m, uint32_t control, uint32_t rows, uint32_t banks,
                         bool gives_zero);
// Within a row of 16 lanes, or with its neighbour. `selector` has 4 bits for each lane of a row, or
// is the observed lane's own 32.
Exchange exchange_in_rows(Machine *m, Term selector, bool crosses, bool fetches_inactive,
                          bool gives_zero);
Exchange exchange_by_address(Machine *m, Term address);

// Returns what is read, and sets whether it is written. `active` is a mask.
Term exchanged(Machine *m, Exchange how, Term active, Term value, Term *is_written);
