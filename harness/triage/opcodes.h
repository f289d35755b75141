// What triage makes of an opcode's name. Results live in the arena.
#pragma once

#include "model/base/arena.h"

// Copies, extensions, merges and the like.
bool only_moves_bits(const char *opcode);

// One name for the opcodes that compilers lower with the same code, such as G_ROTL and G_ROTR, and
// for the widths and operand forms of one machine instruction.
const char *opcode_family(Arena *arena, const char *opcode);

// The opcode in a line of IR or MIR as llc prints it, or NULL.
const char *opcode_in_line(Arena *arena, const char *line);
