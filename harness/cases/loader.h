// What the ways of loading a batch share.
#pragma once

#include "harness/cases/plan.h"

typedef struct {
  Arena *arena;
  const Request *request;
  const Batch *batch;
  TargetName chosen; // by --target
  Strings flags;     // the batch's, and those that the input's module flags stand for
  Cases cases;
} Loader;

bool loader_wants(const Loader *loader, const char *name);
// The result is valid until the next case is added.
Case *loader_add(Loader *loader, const char *name, uint32_t line);
// Adds a case for a function of the user's, and returns it unless the function is malformed.
Case *loader_add_function(Loader *loader, const Function *before);

// The batch's input after its steps. If there is none, adds a case that says why and returns NULL.
const char *loader_text(Loader *loader);
// Reads IR as llc does, which puts its own target and data layout in place of the module's.
const Module *loader_read_as_llc(Loader *loader, const char *text, const char **triple,
                                 Diagnostic *error);

// `module` may be NULL.
const char *loader_triple(const Loader *loader, const Module *module);
void loader_set_target(const Loader *loader, Case *item, const char *triple);
// The function with the attributes that llc makes of its flags.
const Function *loader_apply_flags(const Loader *loader, const Function *function,
                                   const char *triple);

// If the file cannot be read, adds a case that says so and returns NULL.
const Module *loader_read(Loader *loader, SourceFile input, const char *triple);
// The same for the source of machine code, which must be IR with a known target.
const Module *loader_read_source(Loader *loader, const char *text, const char **triple);
TargetName loader_assembly_target(const Loader *loader, const char *triple);
// Gives the case an `after` that was written down.
void loader_take_output(const Loader *loader, Case *item, const Function *after);

// Adds a case if two modules of IR differ in data that no function reaches. Either may be NULL.
void loader_compare_exports(Loader *loader, const Module *before, const Module *after);

void load_compiled(Loader *loader);
void load_checks(Loader *loader);
