// Memory that is freed all at once, and growing lists that live in it. One thread uses an arena at
// a time. Allocation does not fail: the process stops if the machine has no memory left.
#pragma once

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

typedef struct Arena Arena;

Arena *arena_new(void);
void arena_free(Arena *arena);

// The result is zeroed.
void *arena_alloc(Arena *arena, size_t size);
void *arena_copy(Arena *arena, const void *data, size_t size);
char *arena_strdup(Arena *arena, const char *text);
char *arena_strndup(Arena *arena, const char *text, size_t length);
char *arena_printf(Arena *arena, const char *format, ...) __attribute__((format(printf, 2, 3)));
char *arena_vprintf(Arena *arena, const char *format, va_list arguments)
    __attribute__((format(printf, 2, 0)));

#define NEW(arena, type, count) ((type *)arena_alloc((arena), sizeof(type) * (size_t)(count)))
#define COUNT_OF(array) (sizeof(array) / sizeof(*(array)))

// A list is empty when zeroed. Pushing may move its items.
#define LIST(type)                                                                                 \
  struct {                                                                                         \
    type *items;                                                                                   \
    uint32_t count, capacity;                                                                      \
  }

// Returns storage with room for one more item.
void *arena_grow(Arena *arena, void *items, uint32_t count, uint32_t *capacity, size_t item_size);

#define PUSH(arena, list, ...)                                                                     \
  do {                                                                                             \
    __typeof__(*(list).items) pushed_ = __VA_ARGS__;                                               \
    (list).items =                                                                                 \
        arena_grow((arena), (list).items, (list).count, &(list).capacity, sizeof(pushed_));        \
    (list).items[(list).count++] = pushed_;                                                        \
  } while (0)

// Declares `item` as a pointer to each element in turn.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define EACH(item, list)                                                                           \
  for (__typeof__(*(list).items) *item = (list).items; item && item < (list).items + (list).count; \
       item++)
// NOLINTEND(bugprone-macro-parentheses)

typedef LIST(const char *) Strings;

static inline bool starts_with(const char *text, const char *prefix) {
  return *text == *prefix && !strncmp(text, prefix, strlen(prefix));
}

// Appends `text` unless the list has it. The text is not copied.
void strings_add(Arena *arena, Strings *list, const char *text);
// Whether `word` is among the words, which have spaces between them.
bool has_word(const char *words, const char *word);
