// Times all 2^32 inputs of the f32 fptoui expansion on one core: as terms, through
// smt/exhaust/exhaust.h with its compiling, and as a loop written by hand and built with the same
// compiler and flags.
#include "smt/exhaust/exhaust.h"
#include "harness/native/native.h"
#include "model/base/clock.h"
#include "model/term/build.h"

#include <dlfcn.h>
#include <math.h>
#include <stdio.h>
#include <sys/resource.h>

static const char by_hand[] =
    "#include <math.h>\n"
    "#include <stdint.h>\n"
    "#include <string.h>\n"
    "uint32_t differs(uint32_t first, uint32_t count) {\n"
    "  uint32_t wrong = 0;\n"
    "  for (uint32_t i = 0; i < count; i++) {\n"
    "    uint32_t bits = first + i;\n"
    "    float x;\n"
    "    memcpy(&x, &bits, sizeof x);\n"
    "    x = x > -1.0f && x < 0x1p64f ? x : 0.0f;\n"
    "    float whole = truncf(x), high = floorf(whole * 0x1p-32f);\n"
    "    float low = fmaf(high, -0x1p32f, whole);\n"
    "    wrong |= ((uint64_t)(uint32_t)high << 32 | (uint32_t)low) != (uint64_t)x;\n"
    "  }\n"
    "  return wrong;\n"
    "}\n";

// Of this process and the compilers that it ran, so that a busy machine does not skew the ratio.
static double cpu_seconds(void) {
  struct rusage children;
  getrusage(RUSAGE_CHILDREN, &children);
  return (double)clock() / CLOCKS_PER_SEC + (double)children.ru_utime.tv_sec +
         (double)children.ru_stime.tv_sec +
         (double)(children.ru_utime.tv_usec + children.ru_stime.tv_usec) * 1e-6;
}

static Term expansion_differs(Graph *g) {
  Term x = term_leaf(g, ROLE_INPUT, "x", 32);
  Term whole = term_make(g, T_FROUND, 32, ROUND_ZERO, x, 0, 0);
  Term scaled = t_binary(g, T_FMUL, whole, t_const(g, 32, 0x2f800000));
  Term high = term_make(g, T_FROUND, 32, ROUND_DOWN, scaled, 0, 0);
  Term low = term_make(g, T_FMA, 32, 0, high, t_const(g, 32, 0xcf800000), whole);
  Term lowered = t_concat(g, t_convert(g, T_TO_UINT, high, 32), t_convert(g, T_TO_UINT, low, 32));
  Term in_range = t_and(g, t_binary(g, T_FLT, t_const(g, 32, 0xbf800000), x),
                        t_binary(g, T_FLT, x, t_const(g, 32, 0x5f800000)));
  return t_and(g, in_range, t_ne(g, lowered, t_convert(g, T_TO_UINT, x, 64)));
}

// Each returns NAN if the expansion did not come out right.
static double time_terms(void) {
  Arena *arena = arena_new();
  Graph *g = graph_new(arena);
  g->raw = true;
  double start = cpu_seconds();
  Answer answer =
      exhaust(g, expansion_differs(g), &(SolverOptions){.build = native_build, .jobs = 1},
              clock_seconds() + 600);
  arena_free(arena);
  return answer.outcome == IMPOSSIBLE ? cpu_seconds() - start : NAN;
}

static double time_by_hand(void) {
  void *library = native_build(by_hand, INFINITY);
  if (!library)
    return NAN;
  uint32_t (*differs)(uint32_t, uint32_t) =
      (uint32_t(*)(uint32_t, uint32_t))dlsym(library, "differs");
  double start = cpu_seconds();
  uint32_t wrong = differs(0, 1U << 31) | differs(1U << 31, 1U << 31);
  dlclose(library);
  return wrong ? NAN : cpu_seconds() - start;
}

int main(void) {
  double native = time_by_hand(), terms = time_terms();
  if (isnan(native) || isnan(terms)) {
    fputs("bench/exhaust: a sweep failed; is clang installed?\n", stderr);
    return 2;
  }
  printf("all 2^32 inputs of fptoui f32: lowproof %.2f s, by hand %.2f s, ratio %.2f\n", terms,
         native, terms / native);
  return 0;
}
