// What running all inputs and running many have in common: a compiled loop, and threads to run it.
#pragma once

#include "model/backend/layout.h"
#include "smt/base/options.h"

// Rough costs, to choose between the evaluator and the compiler.
double evaluating_seconds(uint32_t terms, double inputs);
double compiling_seconds(uint32_t terms);

typedef void KernelFunction(void); // to be cast to the function's own type

typedef struct {
  void *library;
  KernelFunction *function; // NULL if it could not be built
} Kernel;

// `loop` is C that defines the function `kernel`. It can call `terms`, which is the roots as
// generate_function() writes them.
Kernel kernel_build(const SolverOptions *options, const Graph *g, const Layout *layout,
                    const Term *roots, uint32_t count, const char *loop, double deadline);
void kernel_free(Kernel kernel);

// Calls `work(context)` on up to `jobs` threads at once, this one included, and waits for them.
void run_on_threads(unsigned jobs, void *(*work)(void *), void *context);
