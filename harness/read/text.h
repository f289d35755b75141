// Lines and places in the text of a file, for the readers. Nothing here owns the text.
#pragma once

#include "model/program/program.h"

#include <string.h>

typedef struct {
  const char *start, *end; // without the line break
  uint32_t number;
} Line;

// The first line of `text`, which is given that number.
static inline Line first_line(const char *text, uint32_t number) {
  return (Line){text, strchrnul(text, '\n'), number};
}
// Past the last line comes an empty one that starts at the end of the text.
static inline Line next_line(Line line) {
  return first_line(line.end + (*line.end != 0), line.number + 1);
}

static inline bool is_blank(char c) { return c == ' ' || c == '\t' || c == '\r'; }
static inline const char *skip_blanks(const char *text) {
  while (is_blank(*text))
    text++;
  return text;
}
// Whether the text is MIR rather than LLVM IR.
bool text_is_mir(const char *text);
// Whether it is neither, by the name of its file or else by its lines.
bool text_is_assembly(const char *path, const char *text);
// Whether `word` is one of `list`, which ends in NULL.
bool is_one_of(const char *word, const char *const *list);

// Reads the string whose opening quote is at `*cursor`, with LLVM's escapes (\\ and \41), and moves
// past it. Returns NULL if it is not closed on its line. `length` may be NULL.
const char *read_quoted(Arena *arena, const char **cursor, size_t *length);

// `at` points into `line`, or is NULL.
Diagnostic diagnostic_at(Arena *arena, const char *path, Line line, const char *at,
                         const char *message);
// A quick count that refuses an oversized text before it is parsed. Returns false with `error`.
bool check_text_limits(Arena *arena, const char *path, const char *text, Diagnostic *error);
// Why a type is past the limits, or NULL. `lanes` is 0 for a scalar.
const char *type_limit_message(Arena *arena, uint64_t bits, uint64_t lanes);
// Why so many items are past the limits, or NULL.
const char *item_limit_message(Arena *arena, uint64_t in_function, uint64_t in_file);
