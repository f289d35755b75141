// Smaller or plainer versions of a program, the boldest first. Any of them may be nonsense, or no
// longer fail: the judge decides. They live in the arena.
#pragma once

#include "harness/triage/joining.h"

typedef Strings Editor(Arena *arena, const Program *program);

// Each instruction of straight-line MIR alone, between copies from and to registers.
Editor isolate_instructions;
// The same, each with the instructions that feed it.
Editor slice_instructions;
// Such a program without an instruction or a flag, with plainer constants or with narrower types.
Editor simplify_instructions;
// A short function of IR without an instruction, a branch, an unused argument or a flag.
Editor simplify_ir;
// Those of them that have no loop.
Editor straighten_ir;
// Whether the text is laid out as that prints it, with its function named `f`.
bool text_is_sketch(const char *text);
// MIR without the fields around its body, or IR without its preamble.
Editor drop_fields;
// Either without one line.
Editor drop_lines;
// IR with one width or one length of vector made smaller throughout.
Editor narrow_ir_types;
