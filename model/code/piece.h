// For passage.c: the spots of a placement, at one call.
#pragma once

#include "model/code/passage.h"
#include "model/isa/act.h"

// Not for a register.
Term spot_address(const Processor *p, const Passage *passage, Spot spot);
Term spot_read(Processor *p, const Passage *passage, Spot spot, uint32_t width);
// Leaves the other bits of a register as they are.
void spot_write(Processor *p, const Passage *passage, Spot spot, Term bits);
void pieces_write(Processor *p, const Passage *passage, Pieces pieces, const Value *values);
// Keeps what the pieces hold, once they are written, to show with a counterexample.
void pieces_note_carriers(Processor *p, Pieces pieces, const Value *values);
// As an output is named.
const char *spot_name(const Processor *p, Spot spot);
