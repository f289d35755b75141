#include "harness/read/spelling.h"

#include <glib.h>

char *spelled_as_utf8(const char *text) {
  GString *spelled = g_string_new(NULL);
  for (const char *end; !g_utf8_validate(text, -1, &end); text = end + 1)
    g_string_append_printf(g_string_append_len(spelled, text, end - text), "\\%02X",
                           (unsigned char)*end);
  return g_string_free(g_string_append(spelled, text), false);
}

bool spells_name(const char *typed, const char *name) {
  for (; *name; name++) {
    unsigned char byte = *name;
    if (*typed == *name)
      typed++;
    else if (!g_ascii_isprint(byte) && *typed == '\\' &&
             g_ascii_xdigit_value(typed[1]) == byte >> 4 &&
             g_ascii_xdigit_value(typed[2]) == (byte & 15))
      typed += 3;
    else
      return false;
  }
  return !*typed;
}
