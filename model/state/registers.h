// The physical registers of MIR: a file of units, which registers that overlap share. A unit comes
// into the file when it is first touched. The machine also keeps a log of the writes, which are the
// outputs of a function that has no return.
#pragma once

#include "model/state/machine.h"

// Empty, after failing, if no target has such a register.
RegisterParts register_parts(Machine *m, const char *name);
uint32_t register_width(Machine *m, const char *name);

// The register on entry, cut to `width` bits unless that is 0.
Input register_input(Machine *m, const char *name, uint32_t width);
Value register_part_on_entry(Machine *m, RegisterPart part);

// The present contents, cut to `width` bits unless that is 0. `reg` is where they go, if known.
Value register_read(Machine *m, const char *name, uint32_t width, uint32_t reg);
Value register_part(Machine *m, RegisterPart part);

// A narrow value goes to the low bits, and the rest of the register becomes arbitrary. The first
// enters the log, and the second is for the result of a call.
void register_write(Machine *m, const char *name, Value value, uint32_t reg);
void register_receive(Machine *m, const char *name, Value value);
void register_clobber(Machine *m, const char *name);
// Notes that the register has carried an argument or the result of a library routine.
void register_spoil(Machine *m, const char *name, bool has_result);
// Takes the last write to `name` out of the log, if it was made on this path and since the last
// call: it only carried an argument to a library routine.
void register_retract(Machine *m, const char *name);

// A call on the current path changes what its mask does not preserve. A NULL mask is that of the C
// convention. `position` is the call's, or 0 for a library routine.
void registers_call(Machine *m, const char *mask, Term position);
// Whether a function must leave the unit as it found it, and whether the C convention says that of
// some of its bits.
bool unit_is_reserved(const Machine *m, const char *unit);
bool unit_is_saved(const Machine *m, const char *unit);
