#include "harness/output/markdown.h"

#include "harness/output/terminal.h"

#include <glib.h>
#include <string.h>

const char *as_markdown(Arena *arena, const char *text) {
  // An underscore inside a word means nothing.
  g_autoptr(GRegex) special =
      g_regex_new("[\\\\`*<>\\[\\]|&#@$~]|(?<![[:alnum:]])_|_(?![[:alnum:]])", 0, 0, NULL);
  g_autofree char *escaped =
      g_regex_replace(special, printable(arena, text), -1, 0, "\\\\\\0", 0, NULL);
  return arena_strdup(arena, escaped);
}

// The fence is longer than any run of backticks in the text, so the text stays inside it.
void print_fenced(FILE *out, const char *text) {
  size_t longest = 2;
  for (const char *at = text; (at = strchr(at, '`')); at += strspn(at, "`"))
    longest = MAX(longest, strspn(at, "`"));
  g_autofree char *fence = g_strnfill(longest + 1, '`');
  fprintf(out, "%stext\n%s%s%s\n", fence, text, g_str_has_suffix(text, "\n") ? "" : "\n", fence);
}
