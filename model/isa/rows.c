// Finds instruction sets, and the rows of their tables.
#include "model/isa/mir.h"

#include <assert.h>

const Isa *isa_find(const char *triple) {
  size_t length = triple ? strcspn(triple, "-") : 0;
  for (const Isa *const *isa = all_isas; length && *isa; isa++)
    for (const char *const *name = (*isa)->architectures; *name; name++)
      if (strlen(*name) == length && !strncmp(*name, triple, length))
        return *isa;
  return NULL;
}

static bool matches(const char *pattern, const char *text, Match *match, uint32_t part) {
  for (; *pattern && *pattern != '{' && *pattern != '*'; pattern++, text++)
    if (*pattern != *text)
      return false;
  if (!*pattern)
    return !*text;
  assert(part < MAX_PATTERN_PARTS);
  match->text[part] = text;
  match->choice[part] = 0;
  for (uint32_t length = 0; *pattern == '*'; length++) {
    match->length[part] = length;
    if (matches(pattern + 1, text + length, match, part + 1))
      return true;
    if (!text[length])
      return false;
  }
  const char *end = strchr(pattern, '}');
  assert(end);
  for (const char *at = pattern + 1; at <= end; match->choice[part]++) {
    uint32_t length = 0, same = 0;
    for (; at[length] != ',' && at[length] != '}'; length++)
      same += same == length && at[length] == text[same];
    match->length[part] = length;
    if (same == length && matches(end + 1, text + length, match, part + 1))
      return true;
    at += length + 1;
  }
  return false;
}

bool pattern_matches(const char *pattern, const char *text, Match *match) {
  return matches(pattern, text, match, 0);
}

const Row *row_find(const Isa *isa, const char *opcode, Match *match) {
  *match = (Match){0};
  static const RowFamily *const made_up[] = {&mir_rows, NULL};
  bool is_made_up = starts_with(opcode, MIR_PREFIX);
  opcode += is_made_up ? strlen(MIR_PREFIX) : 0;
  for (const RowFamily *const *family = is_made_up ? made_up : isa->families; *family; family++)
    for (const Row *row = (*family)->rows; row < (*family)->rows + (*family)->count; row++)
      if (matches(row->pattern, opcode, match, 0))
        return row;
  return NULL;
}
