// Signed pointers, as AArch64's intrinsics and instructions both have them. A signature is an
// unknown function of the pointer and the modifier, one for each key. All that is known is that
// authenticating what it gave brings the pointer back.
#pragma once

#include "model/ops/ops.h"

typedef enum { KEY_IA, KEY_IB, KEY_DA, KEY_DB, KEY_COUNT } Key;

Term pointer_signed(Graph *g, Key key, Term pointer, Term modifier);
Term pointer_authenticated(Graph *g, Key key, Term pointer, Term modifier);
Term pointer_stripped(Graph *g, Key key, Term pointer);
Term generic_signature(Graph *g, Term value, Term modifier);
