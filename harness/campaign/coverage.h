// Feedback from the compiler: what it emitted and removed, and what it ran if it can say so.
#pragma once

#include "harness/campaign/options.h"
#include "model/program/program.h"

typedef LIST(uint64_t) Features;

// Hashes of the opcodes, types and neighbours that one of the functions has and the other lacks, so
// a pass that changed nothing gives none. `salt` stands for the target and the pass.
Features coverage_features(Arena *arena, uint64_t salt, const Function *before,
                           const Function *after);
// The same for assembly: each opcode, and each pair that follow each other.
Features coverage_of_code(Arena *arena, uint64_t salt, const Function *code);
// The places in llc that compiling the module reaches; none unless it has SanitizerCoverage.
Features coverage_of_compiler(Arena *arena, const CampaignOptions *options, const char *flags,
                              const char *module);

// Types that back ends treat alike are one class, or every new width would look like progress.
uint64_t type_class(Type type);
