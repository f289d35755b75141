#include "harness/output/destination.h"

#include <glib.h>
#include <stdio.h>
#include <string.h>

bool holds_other_work(const char *path, const char *mark) {
  if (!g_file_test(path, G_FILE_TEST_IS_REGULAR) || g_str_has_prefix(path, "/dev/std"))
    return false;
  FILE *file = fopen(path, "re");
  if (!file)
    return true;
  char head[1024];
  size_t size = fread(head, 1, sizeof head, file);
  fclose(file);
  return size && !memmem(head, size, mark, strlen(mark));
}
