#include "model/base/arena.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct Chunk {
  struct Chunk *next;
  max_align_t data[];
} Chunk;

struct Arena {
  Chunk *chunks;
  char *unused;
  size_t room;
};

// Under AddressSanitizer each allocation is its own chunk, so that overruns are seen.
#ifdef __has_feature
#if __has_feature(address_sanitizer)
#define SEPARATE_ALLOCATIONS
#endif
#endif
#if defined(__SANITIZE_ADDRESS__) || defined(SEPARATE_ALLOCATIONS)
enum { CHUNK_SIZE = 0 };
#else
enum { CHUNK_SIZE = 32 << 10 };
#endif

static void *zeroed(size_t size) {
  void *memory = calloc(1, size);
  if (!memory) {
    fputs("lowproof: error: out of memory\n", stderr);
    _Exit(2);
  }
  return memory;
}

static void *add_chunk(Arena *arena, size_t size) {
  Chunk *chunk = zeroed(sizeof(Chunk) + size);
  chunk->next = arena->chunks;
  arena->chunks = chunk;
  return chunk->data;
}

Arena *arena_new(void) { return zeroed(sizeof(Arena)); }

void arena_free(Arena *arena) {
  if (!arena)
    return;
  while (arena->chunks) {
    Chunk *next = arena->chunks->next;
    free(arena->chunks);
    arena->chunks = next;
  }
  free(arena);
}

void *arena_alloc(Arena *arena, size_t size) {
  if (size >= CHUNK_SIZE / 4 + 1 || !CHUNK_SIZE)
    return add_chunk(arena, size);
  size = (size + _Alignof(max_align_t) - 1) & -_Alignof(max_align_t);
  if (size >= arena->room) {
    arena->unused = add_chunk(arena, CHUNK_SIZE);
    arena->room = CHUNK_SIZE;
  }
  void *memory = arena->unused;
  arena->unused += size;
  arena->room -= size;
  return memory;
}

void *arena_copy(Arena *arena, const void *data, size_t size) {
  void *copy = arena_alloc(arena, size);
  return size ? memcpy(copy, data, size) : copy;
}

char *arena_strdup(Arena *arena, const char *text) {
  return text ? arena_copy(arena, text, strlen(text) + 1) : NULL;
}

char *arena_strndup(Arena *arena, const char *text, size_t length) {
  return memcpy(arena_alloc(arena, length + 1), text, length);
}

char *arena_vprintf(Arena *arena, const char *format, va_list arguments) {
  va_list again;
  va_copy(again, arguments);
  size_t size = (size_t)vsnprintf(NULL, 0, format, again) + 1;
  va_end(again);
  char *text = arena_alloc(arena, size);
  vsnprintf(text, size, format, arguments);
  return text;
}

char *arena_printf(Arena *arena, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  char *text = arena_vprintf(arena, format, arguments);
  va_end(arguments);
  return text;
}

void *arena_grow(Arena *arena, void *items, uint32_t count, uint32_t *capacity, size_t item_size) {
  if (count < *capacity)
    return items;
  *capacity = count ? count * 2 : 2;
  void *larger = arena_alloc(arena, *capacity * item_size);
  return count ? memcpy(larger, items, count * item_size) : larger;
}

void strings_add(Arena *arena, Strings *list, const char *text) {
  EACH (item, *list)
    if (!strcmp(*item, text))
      return;
  PUSH(arena, *list, text);
}

bool has_word(const char *words, const char *word) {
  size_t length = strlen(word);
  for (const char *at = words; length && at && (at = strstr(at, word)); at++)
    if ((at == words || at[-1] == ' ') && (!at[length] || at[length] == ' '))
      return true;
  return false;
}
