// Numbers tuples of words, so that equal tuples get equal numbers.
#pragma once

#include "model/base/arena.h"

typedef struct {
  uint32_t at[6];
} Key;

// Empty when zeroed.
typedef struct {
  LIST(Key) keys;
  uint32_t *slots, size;
} Table;

// Numbers count up from 1, and table_find() gives 0 for a key that has none yet.
uint32_t table_number(Arena *arena, Table *table, Key key);
uint32_t table_find(const Table *table, Key key);
static inline Key table_key(const Table *table, uint32_t number) {
  return table->keys.items[number - 1];
}
