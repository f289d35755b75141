// A name in LLVM may hold any bytes, and JSON or a terminal cannot. There a byte that does not fit
// is spelled as LLVM spells it: \FF.
#pragma once

#include <stdbool.h>

// The text with each byte that is not UTF-8 spelled out. The caller frees it with g_free().
char *spelled_as_utf8(const char *text);

// Whether `typed` is `name`, with any of its control characters and high bytes spelled out.
bool spells_name(const char *typed, const char *name);
