// Type-based aliasing, for facts of the kind !tbaa.
#pragma once

#include "model/program/program.h"

// Whether the tag has the format that the reader takes apart.
bool type_is_understood(const Fact *tag);
bool types_are_apart(const Fact *a, const Fact *b);
