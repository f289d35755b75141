// The inputs that say what is poison on entry. A wrong value hardly ever needs them, and they slow
// every strategy and hide most random inputs, so a question about values is first put without them.
#pragma once

#include "model/term/witness.h"

// Starts with only `g` set.
typedef struct {
  Graph *g;
  LIST(struct FlagTerm) terms;
} Flags;

bool has_flags(Flags *flags, Term t);
// A condition that holds wherever this one does, and has flags only where values depend on them.
Term whatever_flags(Flags *flags, Term condition);
// The term, and the witness for it, where no input is poison.
Term with_flags_clear(Flags *flags, Term t);
Witness *witness_with_flags_clear(Flags *flags, Term t, const Witness *witness);

// `actual` without the causes that `expected` has too.
Term poison_beyond(Graph *g, Term actual, Term expected);
