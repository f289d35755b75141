#include "model/memory/table.h"

static uint32_t *slot_for(const Table *table, Key key) {
  uint64_t hash = 0;
  for (size_t i = 0; i < COUNT_OF(key.at); i++)
    hash = (hash ^ hash >> 29 ^ key.at[i]) * UINT64_C(0x9e3779b97f4a7c15);
  uint32_t at = (uint32_t)(hash >> 32) & (table->size - 1);
  while (table->slots[at] &&
         memcmp(&table->keys.items[table->slots[at] - 1], &key, sizeof key) != 0)
    at = (at + 1) & (table->size - 1);
  return &table->slots[at];
}

uint32_t table_find(const Table *table, Key key) { return table->size ? *slot_for(table, key) : 0; }

uint32_t table_number(Arena *arena, Table *table, Key key) {
  enum { FIRST_SIZE = 64 };
  if (2 * table->keys.count >= table->size) {
    table->size = table->size ? 4 * table->size : FIRST_SIZE;
    table->slots = NEW(arena, uint32_t, table->size);
    for (uint32_t i = 0; i < table->keys.count; i++)
      *slot_for(table, table->keys.items[i]) = i + 1;
  }
  uint32_t *slot = slot_for(table, key);
  if (!*slot) {
    PUSH(arena, table->keys, key);
    *slot = table->keys.count;
  }
  return *slot;
}
