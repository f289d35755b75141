// Lists of words, as command lines are made of.
#include "harness/run/process.h"

#include <glib.h>
#include <string.h>

Strings words_from(Arena *arena, const char *const *words) {
  Strings list = {0};
  for (; *words; words++)
    PUSH(arena, list, *words);
  return list;
}

void words_append(Arena *arena, Strings *list, Strings more) {
  EACH (word, more)
    PUSH(arena, *list, *word);
}

const char *words_join(Arena *arena, Strings words, const char *separator) {
  g_autoptr(GString) text = g_string_new("");
  EACH (word, words)
    g_string_append_printf(text, "%s%s", word == words.items ? "" : separator, *word);
  return arena_strdup(arena, text->str);
}

static bool can_be_shown(const char *word) {
  bool valid = g_utf8_validate(word, -1, NULL);
  for (const char *at = word; valid && *at; at = g_utf8_next_char(at))
    valid = !g_unichar_iscntrl(g_utf8_get_char(at));
  return valid;
}

// Has the shell make the bytes that JSON or a terminal would not pass on.
static char *quote_by_printf(const char *word) {
  GString *text = g_string_new("\"$(printf '");
  for (; *word; word++)
    g_string_append_printf(text, g_ascii_isalnum(*word) || strchr("./_", *word) ? "%c" : "\\%03o",
                           (unsigned char)*word);
  return g_string_free(g_string_append(text, "')\""), false);
}

const char *words_quote(Arena *arena, Strings words) {
  static const char plain[] = G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-+=.,/:@%";
  Strings quoted = {0};
  EACH (word, words) {
    bool as_it_is = can_be_shown(*word) || g_str_has_suffix(*word, "\n");
    g_autofree char *safe = as_it_is ? g_shell_quote(*word) : quote_by_printf(*word);
    bool needs_quotes = !**word || (*word)[strspn(*word, plain)];
    PUSH(arena, quoted, needs_quotes ? arena_strdup(arena, safe) : *word);
  }
  return words_join(arena, quoted, " ");
}

static int compare_words(const void *a, const void *b) {
  return strcmp(*(const char *const *)a, *(const char *const *)b);
}

void words_sort(Strings words) {
  if (words.count)
    qsort(words.items, words.count, sizeof *words.items, compare_words);
}
