// A file that lowproof is asked to write may replace only an earlier one of its own kind.
#pragma once

#include <stdbool.h>

// Whether `path` is a regular file that is not empty, and lacks `mark` near its start.
bool holds_other_work(const char *path, const char *mark);
