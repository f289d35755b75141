// The calling convention at work: what the code may rely on when it starts and when a call returns,
// and what it owes at each call and on its own return.
#pragma once

#include "model/code/run.h"

// Sets up the stack and the hidden pointers of the running function. Returns false on failure.
bool passage_open(Run *run, const Signature *signature);
// Where an argument that is passed by its contents lies, which is then ordinary memory. 0 for any
// other argument.
Term passage_contents(Run *run, uint32_t parameter);
// Puts the arguments in place.
Arrival passage_enter(Run *run, const Value *arguments);

// The address that a return or a tail call would now go back to, and the demand that it is right.
Term passage_link(Run *run);
void passage_returns_to(Run *run, Term address);
// Demands what the ABI asks of a return on the current path.
void passage_close(Run *run);

// Starts a call on the current path. The arguments may then be read.
Passage passage_call(Run *run, const Signature *signature, bool is_tail);
// The callee returns with these results.
void passage_return(Run *run, const Passage *call, const Value *results);

// Lists as outputs that the pieces hold these values. For one that is passed by its contents, the
// value is those bytes. `what` ends the outputs' names. `registers` may be NULL.
void passage_expect(Run *run, const Passage *passage, Pieces pieces, const Value *values,
                    const uint32_t *registers, const char *what);
// The arguments that a callee finds. They must be extended as the ABI says.
Value *passage_arguments(Run *run, const Passage *call);
// What lies where a piece belongs, with its extension.
Term passage_piece(Run *run, const Passage *passage, const Piece *piece);
