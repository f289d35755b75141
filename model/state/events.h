// Records what can be observed while a function runs, in order.
#pragma once

#include "model/state/machine.h"

// A register operand of a return or the like. `tag` is the physical register, or "".
void event_use(Machine *m, const char *tag, const char *name, Value data, uint32_t reg);

// An ordered effect; `address` may be 0 and `data` empty. Returns its position, on which free
// functions for what the world answers can depend.
Term event_effect(Machine *m, const char *tag, Term address, Value data, bool sees_memory);

// The same for an atomic or a fence, given its tag, name, address and data. `*strength` becomes
// that by which memory is to behave.
Term event_ordered(Machine *m, Event event, uint32_t *strength);

// A volatile access, given its address, size and wholeness, and for a store its bytes. Returns the
// position of the access of `before` that it is, or is a piece of.
Term event_volatile(Machine *m, Event access, uint32_t space);

// Makes a member of an aggregate part of the last access, and returns its position. Returns 0 if
// there is a gap between them.
Term event_volatile_goes_on(Machine *m, Event member);

// The position of the next event, if the guard `scope` is taken to hold.
Term position_past(Graph *g, const Event *event, Term scope);

// From here on, images and buffers may hold anything else.
void resources_change(Machine *m, Term amount);
// The state that a load from an image or a buffer sees.
Term resources_read(Machine *m);
