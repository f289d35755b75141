// Text from an input, as Markdown in which it stays text.
#pragma once

#include "model/base/arena.h"

#include <stdio.h>

// For use in a line.
const char *as_markdown(Arena *arena, const char *text);
void print_fenced(FILE *out, const char *text);
