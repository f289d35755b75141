// For prover.c: the part of a graph that one claim is about, and its copy in a graph of its own.
#pragma once

#include "model/term/build.h"

// A truth-valued term and the value that it has.
typedef struct {
  Term term;
  bool value;
} Literal;
typedef LIST(Literal) Literals;

// What is noted of a term. A field counts only while it equals the region's number for it.
typedef struct {
  uint32_t known, seen, opened, walked, copied;
  bool value;    // if known
  uint8_t sides; // if walked
  Term equal;    // if known: a constant, or 0
  Term copy;
  const Terms *mentions; // never out of date
} Mark;

typedef struct {
  Graph *g;
  LIST(Mark) marks; // by term
  uint32_t claim, attempt, walk;
  uint32_t size; // how many terms are opened
  Terms work;
} Region;

// Forgets all that was known and opened, or only the latter.
void region_begin_claim(Region *region);
void region_begin_attempt(Region *region);

// Notes that a term has a value, and so do its conjuncts. Appends those that are new and have no
// conjuncts. Returns false if that contradicts what is known.
bool region_assume(Region *region, Arena *arena, Literal literal, Literals *facts);
// Appends the conjuncts of a literal that are not known to hold. Returns false if one is known not
// to, or if there are more than `limit`.
bool region_residue(Region *region, Arena *arena, Literal literal, uint32_t limit, Literals *rest);

// An opened term is copied as the operation that it is. Opens up to `count` terms, nearest first.
void region_open(Region *region, Term root, uint32_t count);
// Opens up to `count` terms that lie below only one of the two, and then `shared` below both.
void region_open_difference(Region *region, Term a, Term b, uint32_t count, uint32_t shared);
// Puts the terms that lie close below this one on the edge of the region.
void region_mention(Region *region, Term t);
// Whether a term that lies close below this one is in the region or on its edge.
bool region_is_mentioned(Region *region, Term t);

// The literal in another graph. What is known replaces the terms below it.
Term region_copy(Region *region, Graph *into, Literal literal);
