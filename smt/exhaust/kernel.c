#include "smt/exhaust/kernel.h"

#include "model/backend/generate.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdlib.h>

enum { MAX_THREADS = 256 };

double evaluating_seconds(uint32_t terms, double inputs) { return 4e-9 * terms * inputs; }

// The optimiser's time grows faster than the function does.
double compiling_seconds(uint32_t terms) { return 0.25 + 5e-4 * terms + 1e-7 * terms * terms; }

Kernel kernel_build(const SolverOptions *options, const Graph *g, const Layout *layout,
                    const Term *roots, uint32_t count, const char *loop, double deadline) {
  char *source = NULL;
  size_t size = 0;
  FILE *out = options->build ? open_memstream(&source, &size) : NULL;
  if (!out)
    return (Kernel){0};
  generate_prelude(out);
  generate_function(out, "terms", g, layout, roots, count);
  fputs(loop, out);
  void *library = fclose(out) ? NULL : options->build(source, deadline);
  free(source);
  return (Kernel){library, library ? (KernelFunction *)dlsym(library, "kernel") : NULL};
}

void kernel_free(Kernel kernel) {
  if (kernel.library)
    dlclose(kernel.library);
}

void run_on_threads(unsigned jobs, void *(*work)(void *), void *context) {
  pthread_t threads[MAX_THREADS];
  unsigned started = 0;
  while (started + 1 < jobs && started < MAX_THREADS &&
         !pthread_create(&threads[started], NULL, work, context))
    started++;
  work(context);
  while (started)
    pthread_join(threads[--started], NULL);
}
