// Spells out the pattern of a row, in the notation that rows.h describes.
#pragma once

#include "harness/campaign/ir/compose.h"

// The lines, with holes for operands, and in `*result` the name of their value or "". There are
// none if a type that the pattern needs does not exist. `block` is where they will begin.
Statements pattern_lines(Composer *c, const Row *row, Type main, const char *block,
                         const char **result);

// A type of one of these classes.
Type pattern_type(Composer *c, uint32_t classes);
