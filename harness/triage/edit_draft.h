// A program in the form that campaigns generate.
#pragma once

#include "harness/campaign/generate/draft.h"
#include "harness/triage/judge.h"

// Generic MIR without its copies from and to registers, in the arena. Any other has no lines.
const Draft *draft_of(Arena *arena, const Program *program);
