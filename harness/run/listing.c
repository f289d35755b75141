#include "harness/run/listing.h"

#include "harness/run/process.h"

#include <glib.h>
#include <string.h>
#include <sys/stat.h>

Strings listing_of(Arena *arena, const char *folder, const char **error) {
  g_autoptr(GError) failure = NULL;
  g_autoptr(GDir) listing = g_dir_open(folder, 0, &failure);
  if (!listing && error)
    *error = arena_strdup(arena, failure->message);
  const char *slash = g_str_has_suffix(folder, "/") ? "" : "/";
  Strings paths = {0};
  for (const char *name; listing && (name = g_dir_read_name(listing));) {
    const char *path = arena_printf(arena, "%s%s%s", folder, slash, name);
    if (*name != '.')
      PUSH(arena, paths, path);
  }
  words_sort(paths);
  return paths;
}

static void add_files(Arena *arena, const char *path, GHashTable *seen, Strings *files,
                      const char **error) {
  struct stat status;
  if (stat(path, &status) || S_ISREG(status.st_mode)) {
    PUSH(arena, *files, path);
    return;
  }
  if (!S_ISDIR(status.st_mode) ||
      !g_hash_table_add(
          seen, arena_printf(arena, "%ju:%ju", (uintmax_t)status.st_dev, (uintmax_t)status.st_ino)))
    return;
  Strings paths = listing_of(arena, path, error);
  EACH (inner, paths)
    add_files(arena, *inner, seen, files, error);
}

Strings listing_below(Arena *arena, const char *folder, const char **error) {
  g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
  Strings files = {0};
  add_files(arena, folder, seen, &files, error);
  return files;
}

bool has_test_suffix(const char *path) {
  const char *dot = strrchr(path, '.');
  return dot && (!g_ascii_strcasecmp(dot, ".mir") || !g_ascii_strcasecmp(dot, ".ll") ||
                 !g_ascii_strcasecmp(dot, ".bc"));
}
