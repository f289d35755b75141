#include "harness/review/diff.h"

#include "harness/read/read.h"
#include "harness/read/text.h"
#include "harness/run/process.h"

#include <glib.h>
#include <stdlib.h>

enum { OLD_SIDE, NEW_SIDE };
enum { GIT_SECONDS = 60 };

// What follows `+++ `: quoted by git if it is unusual, and ended by a tab if a date comes next.
static const char *header_path(Arena *arena, Line line) {
  char *path = arena_strndup(arena, line.start + 4, line.end - line.start - 4);
  path[strcspn(path, "\t")] = 0;
  if (*path != '"' || !g_str_has_suffix(path + 1, "\""))
    return path;
  path[strlen(path) - 1] = 0;
  g_autofree char *plain = g_strcompress(path + 1);
  return arena_strdup(arena, plain);
}

// `-START,COUNT` or `+START`. A range of no lines names the line before it.
static bool read_range(char **at, const char *opening, uint32_t *start, uint32_t *count) {
  if (!starts_with(*at, opening) || !g_ascii_isdigit((*at)[strlen(opening)]))
    return false;
  *start = strtoul(*at + strlen(opening), at, 10);
  *count = **at == ',' ? strtoul(*at + 1, at, 10) : 1;
  *start += !*count;
  return true;
}

// Moves `*line` to the hunk's last. Returns a fault, or NULL.
static const char *read_hunk(Arena *arena, Line *line, FileDiff *file) {
  uint32_t next[2], left[2];
  char *at = (char *)line->start;
  if (!read_range(&at, "@@ -", &next[OLD_SIDE], &left[OLD_SIDE]) ||
      !read_range(&at, " +", &next[NEW_SIDE], &left[NEW_SIDE]))
    return "expected the start of a hunk of a unified diff, such as @@ -1,5 +1,6 @@";
  while (left[OLD_SIDE] || left[NEW_SIDE]) {
    *line = next_line(*line);
    // Editors and mailers strip the blank from an empty line of context.
    char mark = *line->start == '\n' ? ' ' : *line->start;
    if (mark == '\\')
      continue;
    bool in_old = mark == ' ' || mark == '-', in_new = mark == ' ' || mark == '+';
    if ((!in_old && !in_new) || in_old > left[OLD_SIDE] || in_new > left[NEW_SIDE])
      return "the hunk does not have as many lines as its header says";
    const char *text = MIN(line->start + 1, line->end);
    PUSH(arena, file->lines,
         {mark, next[OLD_SIDE], next[NEW_SIDE], arena_strndup(arena, text, line->end - text)});
    next[OLD_SIDE] += in_old, left[OLD_SIDE] -= in_old;
    next[NEW_SIDE] += in_new, left[NEW_SIDE] -= in_new;
  }
  return NULL;
}

static void read_index(Arena *arena, Line line, FileDiff *file) {
  const char *at = line.start + strlen("index ");
  for (int side = OLD_SIDE; side <= NEW_SIDE; side++) {
    size_t length = strspn(at, "0123456789abcdef");
    file->blobs[side] = length ? arena_strndup(arena, at, length) : NULL;
    at += length + strspn(at + length, ".");
  }
}

FileDiffs diff_parse(Arena *arena, const char *path, const char *text, Diagnostic *error) {
  FileDiffs files = {0};
  FileDiff coming = {0}, deleted = {0}, *open = NULL;
  bool is_diff = !text[strspn(text, " \t\n")];
  for (Line line = first_line(text, 1); *line.start; line = next_line(line)) {
    const char *fault = NULL;
    if (starts_with(line.start, "diff ")) {
      is_diff = true;
      open = NULL;
      coming = (FileDiff){0};
    } else if (starts_with(line.start, "index ")) {
      read_index(arena, line, &coming);
    } else if (starts_with(line.start, "--- ") && starts_with(next_line(line).start, "+++ ")) {
      is_diff = true;
      coming.is_new = !strcmp(header_path(arena, line), "/dev/null");
      line = next_line(line);
      coming.path = header_path(arena, line);
      coming.path += starts_with(coming.path, "b/") ? 2 : 0;
      open = &deleted;
      if (strcmp(coming.path, "/dev/null") != 0) {
        PUSH(arena, files, coming);
        open = &files.items[files.count - 1];
      }
      coming = (FileDiff){0};
    } else if (open && starts_with(line.start, "@@")) {
      fault = read_hunk(arena, &line, open);
    }
    if (fault) {
      *error = diagnostic_at(arena, path, line, NULL, fault);
      return files;
    }
  }
  if (!is_diff)
    *error = (Diagnostic){
        path, .message = "this is no unified diff; give what `git diff --no-color` prints"};
  return files;
}

// The other side of `text`, or NULL if the diff does not fit it as this side.
static const char *apply(Arena *arena, const FileDiff *file, const char *text, int side) {
  g_autoptr(GString) other = g_string_new(NULL);
  Line line = first_line(text, 1);
  EACH (change, file->lines) {
    uint32_t number = side == OLD_SIDE ? change->old_line : change->new_line;
    for (; line.number < number && *line.start; line = next_line(line))
      g_string_append_c(g_string_append_len(other, line.start, line.end - line.start), '\n');
    if (line.number != number)
      return NULL;
    if (change->mark != (side == OLD_SIDE ? '-' : '+'))
      g_string_append_printf(other, "%s\n", change->text);
    if (change->mark == (side == OLD_SIDE ? '+' : '-'))
      continue;
    // Only the file has lost its byte-order mark.
    const char *wanted = change->text + (starts_with(change->text, "\xEF\xBB\xBF") ? 3 : 0);
    size_t length = line.end - line.start;
    if (!*line.start || strlen(wanted) != length || strncmp(wanted, line.start, length) != 0)
      return NULL;
    line = next_line(line);
  }
  g_string_append(other, line.start);
  return text_from_bytes("", arena_strdup(arena, other->str), other->len, &(Diagnostic){0});
}

// A text that fits both sides has the lines that only the longer one has.
static bool fits(Arena *arena, const FileDiff *file, const char *text, FileVersions *versions) {
  int growth = 0;
  EACH (line, file->lines)
    growth += (line->mark == '+') - (line->mark == '-');
  const char *older = text ? apply(arena, file, text, NEW_SIDE) : NULL;
  const char *newer = text ? apply(arena, file, text, OLD_SIDE) : NULL;
  *versions = older && (!newer || growth >= 0) ? (FileVersions){older, text, NULL}
                                               : (FileVersions){text, newer, NULL};
  return older || newer;
}

// git names a file from the top of the checkout, and the user may be anywhere below that.
static Strings places_of(Arena *arena, const char *path) {
  Strings places = WORDS(arena, path);
  g_autofree char *here = g_get_current_dir();
  const char *up = "";
  for (const char *at = here; !g_path_is_absolute(path) && (at = strchr(at, '/')); at++) {
    up = arena_printf(arena, "../%s", up);
    PUSH(arena, places, arena_printf(arena, "%s%s", up, path));
  }
  return places;
}

static const char *blob_text(Arena *arena, const char *name) {
  if (!name)
    return NULL;
  ProcessResult result =
      process_run(arena, &(Process){.words = WORDS(arena, "git", "cat-file", "blob", name),
                                    .seconds = GIT_SECONDS});
  return process_succeeded(result)
             ? text_from_bytes("", (char *)result.output, strlen(result.output), &(Diagnostic){0})
             : NULL;
}

bool diff_versions(Arena *arena, const FileDiff *file, FileVersions *versions, Diagnostic *error) {
  bool found = false;
  Strings places = places_of(arena, file->path);
  EACH (place, places) {
    if (!g_file_test(*place, G_FILE_TEST_IS_REGULAR))
      continue;
    found = true;
    const char *text = read_text(arena, *place, &(Diagnostic){0});
    if (fits(arena, file, text, versions) && (!file->is_new || !*versions->old_text)) {
      versions->new_path = versions->new_text == text ? *place : NULL;
      return true;
    }
  }
  if ((file->is_new && fits(arena, file, "", versions)) ||
      fits(arena, file, blob_text(arena, file->blobs[NEW_SIDE]), versions) ||
      fits(arena, file, blob_text(arena, file->blobs[OLD_SIDE]), versions))
    return true;
  *error = (Diagnostic){
      file->path, .message = found
                                 ? "the file is neither the old nor the new side of the diff"
                                 : "no such file; run this in the checkout that the diff is about"};
  return false;
}
