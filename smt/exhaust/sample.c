// The long test. Drawing a row takes longer than compiled terms take to run it, so the compiled
// loop runs a batch around each row: the row itself, and others that differ from it in a few bits.
#include "smt/exhaust/exhaust.h"

#include "model/backend/evaluate.h"
#include "model/backend/probe.h"
#include "model/backend/sampler.h"
#include "model/base/clock.h"
#include "model/term/primitives_random.h"
#include "smt/exhaust/kernel.h"

#include <math.h>
#include <stdatomic.h>

enum { BATCH_BITS = 6, BATCH = 1 << BATCH_BITS, TERMS_PER_ROUND = 1 << 20 };

// Limb k of input i is `row[k] ^ (i * step[k] & mask[k])`.
typedef struct {
  uint64_t *row, *step, *mask;
} Batch;

typedef uint32_t BatchKernel(const uint64_t *row, const uint64_t *step, const uint64_t *mask);

typedef struct {
  const Graph *g;
  Term goal;
  Layout layout;
  Kernel kernel;
  uint64_t runs, seed;
  double deadline;
  atomic_uint threads;
  _Atomic uint64_t claimed, tested;
  atomic_bool found; // the thread that sets this writes the rest
  uint64_t *hit;
  bool confirmed;
} Trial;

static const char *batch_loop(Arena *arena, uint32_t limbs) {
  return arena_printf(arena,
                      "uint32_t kernel(const uint64_t *base, const uint64_t *step,\n"
                      "                const uint64_t *mask) {\n"
                      "  uint32_t hit = 0;\n"
                      "#pragma clang loop unroll(disable) interleave(disable)\n"
                      "  for (uint32_t i = 0; i < %d; i++) {\n"
                      "    uint64_t row[%u], result;\n"
                      "#pragma clang loop unroll(full)\n"
                      "    for (uint32_t k = 0; k < %u; k++)\n"
                      "      row[k] = base[k] ^ (i * step[k] & mask[k]);\n"
                      "    terms(row, &result);\n"
                      "    hit |= result;\n"
                      "  }\n"
                      "  return hit;\n"
                      "}\n",
                      BATCH, limbs, limbs);
}

// Makes the batch differ in a range of one leaf's bits, often its lowest. An odd step sends the
// batch's inputs to different values there. Returns whether the range is wide enough for that.
static bool vary_leaf(const Layout *layout, Batch batch, uint64_t *state) {
  const LeafSlot *slot = &layout->slots.items[random_below(state, layout->slots.count)];
  uint32_t limb = random_below(state, limb_count(slot->width));
  uint32_t width = slot->width - limb * 64 < 64 ? slot->width - limb * 64 : 64;
  uint32_t least = width < BATCH_BITS ? width : BATCH_BITS;
  uint32_t length = least + (random_below(state, 3) ? random_below(state, width - least + 1) : 0);
  uint32_t low = random_below(state, 2) ? random_below(state, width - length + 1) : 0;
  batch.step[slot->limb + limb] = (random_next(state) | 1) << low;
  batch.mask[slot->limb + limb] = word64_ones(length) << low;
  return length >= BATCH_BITS;
}

static void vary_batch(const Layout *layout, Batch batch, uint64_t *state) {
  memset(batch.mask, 0, layout->limbs * sizeof *batch.mask);
  if (layout->has_functions) {
    batch.step[SEED_LIMB] = 1;
    batch.mask[SEED_LIMB] = UINT32_MAX;
  }
  for (uint32_t tries = 0; tries < layout->slots.count * 2; tries++)
    if (vary_leaf(layout, batch, state) && random_below(state, 4))
      break;
}

// Finds the input of the batch on which the goal is 1, and leaves it in `row`.
static bool evaluate_batch(const Trial *trial, Evaluator *evaluator, Batch batch, uint32_t size,
                           uint64_t *row) {
  for (uint32_t i = 0; i < size; i++) {
    for (uint32_t k = 0; k < trial->layout.limbs; k++)
      row[k] = batch.row[k] ^ (i * batch.step[k] & batch.mask[k]);
    evaluator_run_row(evaluator, row);
    if (!bits_is_zero(evaluator_value(evaluator, trial->goal)))
      return true;
  }
  return false;
}

static void *run_batches(void *context) {
  Trial *trial = context;
  const Layout *layout = &trial->layout;
  Arena *arena = arena_new();
  uint64_t state = trial->seed + trial->threads++;
  Sampler *sampler = sampler_new(arena, trial->g, layout, random_next(&state));
  Evaluator *evaluator = evaluator_new(arena, trial->g, &trial->goal, 1);
  BatchKernel *kernel = (BatchKernel *)trial->kernel.function;
  uint64_t *row = NEW(arena, uint64_t, layout->limbs);
  Batch batch = {NEW(arena, uint64_t, layout->limbs), NEW(arena, uint64_t, layout->limbs),
                 NEW(arena, uint64_t, layout->limbs)};
  uint32_t size = kernel ? BATCH : 1;
  uint64_t round = (TERMS_PER_ROUND / BATCH / layout->cone.count + 1) * BATCH, first;
  while (!trial->found && clock_seconds() < trial->deadline &&
         (first = atomic_fetch_add(&trial->claimed, round)) < trial->runs) {
    uint64_t done = 0;
    for (; done < round && first + done < trial->runs; done += size) {
      sampler_next(sampler, batch.row);
      if (kernel)
        vary_batch(layout, batch, &state);
      if (kernel && !kernel(batch.row, batch.step, batch.mask))
        continue;
      bool confirmed = evaluate_batch(trial, evaluator, batch, size, row);
      if (!kernel && !confirmed)
        continue;
      if (!atomic_exchange(&trial->found, true)) {
        memcpy(trial->hit, row, layout->limbs * sizeof *row);
        trial->confirmed = confirmed;
      }
      break;
    }
    trial->tested += done;
  }
  arena_free(arena);
  return NULL;
}

Answer exhaust_sample(Graph *g, Term goal, uint64_t runs, const SolverOptions *options,
                      double deadline) {
  Arena *arena = arena_new();
  Trial trial = {.g = g, .goal = goal, .runs = runs, .seed = options->seed, .deadline = deadline};
  trial.layout = layout_new(arena, g, &goal, 1);
  trial.hit = NEW(arena, uint64_t, trial.layout.limbs);
  uint32_t terms = trial.layout.cone.count;
  double left = deadline - clock_seconds();
  // A slow compiler must leave the evaluator some of the time.
  if (2 * compiling_seconds(terms) < fmin(left, evaluating_seconds(terms, (double)runs)))
    trial.kernel =
        kernel_build(options, g, &trial.layout, &goal, 1, batch_loop(arena, trial.layout.limbs),
                     clock_seconds() + left * 0.8);
  run_on_threads(options->jobs, run_batches, &trial);
  kernel_free(trial.kernel);
  Answer answer = {UNDECIDED, "test", NULL, trial.tested};
  if (trial.confirmed)
    answer = (Answer){POSSIBLE, "test",
                      probe_simplify(g, goal, layout_witness(arena, &trial.layout, trial.hit)), 0};
  else if (trial.found)
    answer = (Answer){.outcome = SOLVER_FAULT, .method = "generated C and the evaluator disagree"};
  arena_free(arena);
  return answer;
}
