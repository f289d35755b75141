#include "model/state/target.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

const char *numbered_register(const char *name, const char *prefix, uint32_t limit,
                              uint32_t *number) {
  size_t length = strlen(prefix);
  if (strncmp(name, prefix, length) != 0 || !isdigit((unsigned char)name[length]))
    return NULL;
  char *end;
  unsigned long value = strtoul(name + length, &end, 10);
  *number = (uint32_t)value;
  return value < limit ? end : NULL;
}

uint32_t bits_kept(const CallMask *mask, const char *unit, uint32_t width) {
  uint32_t number;
  for (const UnitRange *range = mask->kept; range < mask->kept + COUNT_OF(mask->kept); range++)
    if (range->prefix && numbered_register(unit, range->prefix, range->last + 1, &number) &&
        number >= range->first)
      return range->width ? range->width : width;
  return 0;
}
