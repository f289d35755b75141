// What facts of the kinds !tbaa, !alias.scope and !noalias say of two accesses.
#pragma once

#include "model/program/program.h"

// Whether the tag has the format that the reader takes apart.
bool type_is_understood(const Fact *tag);
bool types_are_apart(const Fact *a, const Fact *b);
// Either may be NULL. It holds within a stretch, which has no branch, call or new scope.
bool scopes_are_apart(const Fact *scopes, const Fact *outside);
bool ends_stretch(const Instruction *instruction);
