// Maps from places to terms, as binary tries that are never changed. Equal maps have equal numbers,
// in whatever order they were filled.
#pragma once

#include "model/memory/table.h"
#include "model/term/term.h"

typedef uint32_t Bytes; // a number in a table of nodes; 0 is the empty map

typedef struct {
  uint64_t place;
  Term term;
} PlacedByte;
typedef LIST(PlacedByte) PlacedBytes;

uint32_t bytes_count(const Table *nodes, Bytes bytes);
// 0 if there is none.
Term bytes_at(const Table *nodes, Bytes bytes, uint64_t place);
Bytes bytes_with(Arena *arena, Table *nodes, Bytes bytes, PlacedByte byte);
// Without the places from `first` to `last`.
Bytes bytes_without(Arena *arena, Table *nodes, Bytes bytes, uint64_t first, uint64_t last);
// Appends them all, in the order of their places.
void bytes_list(Arena *arena, const Table *nodes, Bytes bytes, PlacedBytes *list);
