// The flags of llc and opt, which come from strangers' RUN lines. A flag has one dash or two, and
// its value follows `=`. Results live in the arena.
#pragma once

#include "model/base/arena.h"

// The flags among a command's arguments: values given as separate words are joined with `=`, and
// the input file is left out, as are `-o` and other flags that only say what to report and where.
// Sets `*input`, unless that is NULL, to the input file.
Strings flags_from_words(Arena *arena, Strings words, const char **input);

// Why these flags may not be passed on, or NULL. Refused is whatever could load code, start a
// program, read a response file or write a file.
const char *flags_refusal(Arena *arena, Strings flags);

// The value of the last flag of this name: "" if it has none, NULL if there is no such flag.
const char *flags_value(Strings flags, const char *name);
// Whether the flag is given, and not as =0 or =false.
bool flags_switch_on(Strings flags, const char *name);
Strings flags_without(Arena *arena, Strings flags, const char *name);
// With -name=value in place of any flag of that name.
Strings flags_with(Arena *arena, Strings flags, const char *name, const char *value);
// The passes that -run-pass or -passes lists. Sets `*name` to that flag's, if there are any.
Strings flags_passes(Arena *arena, Strings flags, const char **name);

// Whether llc, given these, runs to the end of its pipeline.
bool flags_reach_assembly(Strings flags);

// Whether a flag lets the compiler change the results of floating-point operations.
bool flags_loosen_floats(Strings flags);
// Whether they let any multiplication fuse with an addition.
bool flags_fuse_floats(Strings flags);

// Each is NULL where it is not stated.
typedef struct {
  const char *triple, *cpu, *features;
} TargetName;

// From -mtriple and -march, -mcpu and every -mattr.
TargetName flags_target(Arena *arena, Strings flags);
// The triple with the architecture that -march names, if the flags have it. `triple` may be NULL.
const char *flags_architecture(Arena *arena, Strings flags, const char *triple);
// The triple that llc compiles for: what the flags state, over `stated`, which may be NULL.
const char *flags_triple(Arena *arena, Strings flags, const char *stated);
// Without the flags that only choose among ways of generating code, or check or annotate it.
Strings flags_of_meaning(Arena *arena, Strings flags);
// From TRIPLE[:CPU[:FEATURES]], or NULL.
TargetName target_name_parse(Arena *arena, const char *text);
// The flags that select the target.
Strings target_name_flags(Arena *arena, TargetName target);
