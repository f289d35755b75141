// Addresses as a base plus a constant. Sums that differ only in how they are grouped or scaled get
// the same base, so that most comparisons need no terms.
#pragma once

#include "model/state/machine.h"

Address address_of(Graph *g, uint32_t space, Term term);
Address address_add(Graph *g, Address address, uint64_t offset);
// The same without building a term, for a question about the base and the offset only.
Address address_beyond(const Graph *g, Address address, uint64_t offset);
// The term that is the same for all such sums.
Term address_plain(Graph *g, Address address);

static inline bool same_base(Address a, Address b) {
  return a.space == b.space && a.base == b.base;
}
// How far the first lies past the second, which has the same base.
uint64_t address_distance(const Graph *g, Address address, Address start);
// Whether it is plain that `size` bytes there lie within the `length` at `start`.
bool address_within(const Graph *g, Address address, uint64_t size, Address start, uint64_t length);

// Offsets as numbers that are in order on both sides of the base, and back.
uint64_t address_place(const Graph *g, Address address);
Address address_at_place(Graph *g, uint32_t space, Term base, uint64_t place);

Term is_misaligned(Graph *g, Term address, uint64_t align);
// Whether `length` bytes, not none, run past the end of the address space.
Term range_wraps(Graph *g, Term address, Term length);
// Of two ranges, neither of them empty.
Term ranges_overlap(Graph *g, Term a, Term a_length, Term b, Term b_length);

// Of an integer in memory: `size` bytes from `offset` on, and two integers one after the other.
Term bytes_within(Graph *g, bool big_endian, Term value, uint64_t offset, uint32_t size);
static inline Term bytes_joined(Graph *g, bool big_endian, Term first, Term second) {
  return big_endian ? t_concat(g, first, second) : t_concat(g, second, first);
}
