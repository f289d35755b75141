// A unified diff, and the two texts of each file that it changes. Results live in the arena.
#pragma once

#include "model/program/program.h"

typedef struct {
  char mark;                   // + or -, or a blank for context
  uint32_t old_line, new_line; // where it is, or where it would be on the side that lacks it
  const char *text;
} DiffLine;

typedef struct {
  const char *path;     // on the new side, without git's b/
  const char *blobs[2]; // git's names for the old and the new text; may be NULL
  bool is_new;
  LIST(DiffLine) lines;
} FileDiff;
typedef LIST(FileDiff) FileDiffs;

// Deleted files are left out. Sets `error->message` if the text is no diff, or is cut short.
FileDiffs diff_parse(Arena *arena, const char *path, const char *text, Diagnostic *error);

typedef struct {
  const char *old_text, *new_text;
  const char *new_path; // a file that holds the new text, or NULL
} FileVersions;

// A diff holds only parts of a file. The rest comes from the checkout around the current folder,
// which may have either side, or else from git's objects. Returns false and fills in `error` if
// none of these fits.
bool diff_versions(Arena *arena, const FileDiff *file, FileVersions *versions, Diagnostic *error);
