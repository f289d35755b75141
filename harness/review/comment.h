// A review as text for a terminal, and as a comment for a pull request.
#pragma once

#include "harness/review/review.h"

// "1 made wrong, 4 right", or that there was nothing to check. In the arena.
const char *remarks_summary(Arena *arena, Remarks remarks);
void print_remark(FILE *out, const Remark *remark);
void print_comment(FILE *out, Remarks remarks);
