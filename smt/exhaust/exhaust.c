// Runs every input of a space. Both questions are one sweep, which tallies a value under a guard: a
// goal is a guard whose first hit ends the sweep. Threads take chunks in order from one counter.
#include "smt/exhaust/exhaust.h"

#include "model/backend/evaluate.h"
#include "model/backend/generate.h"
#include "model/base/clock.h"
#include "model/term/primitives.h"
#include "smt/exhaust/kernel.h"
#include "smt/exhaust/space.h"

#include <assert.h>
#include <math.h>
#include <pthread.h>
#include <stdatomic.h>

enum { GUARD, VALUE, ROOTS };
enum { CHUNKS_PER_CLOCK_READING = 16 };

// A sweep that has run this long gives up if it needs this many times the time that is left.
static const double TRIAL_SECONDS = 0.5, HOPELESS = 3;

// Generated C has this type too.
typedef struct {
  Uint128 minimum, maximum;
  uint32_t hit;
} Tally;

static const Tally NO_TALLY = {~(Uint128)0, 0, false};

typedef void ChunkKernel(uint32_t chunk, uint32_t size, Tally *tally);

typedef struct {
  Space space;
  Layout layout;
  Term roots[ROOTS]; // in the space's graph
  bool stop_at_hit;
  uint32_t chunks, chunk_size;
  Kernel kernel;
  double start, deadline;
  atomic_uint next_chunk;
  atomic_bool stop;
  pthread_mutex_t lock; // for the rest
  Tally tally;
  uint32_t chunks_done, first_hit;
} Sweep;

static Tally tally_merge(Tally a, Tally b) {
  if (!b.hit)
    return a;
  return (Tally){a.minimum < b.minimum ? a.minimum : b.minimum,
                 a.maximum > b.maximum ? a.maximum : b.maximum, true};
}

// The loop has only reductions and no exit, so that it vectorises.
static const char *chunk_loop(Arena *arena, const Sweep *sweep) {
  const char *row = "0";
  EACH (slot, sweep->layout.slots)
    row =
        arena_printf(arena, "%s, %s", row, slot->term == sweep->space.chunk ? "chunk" : "position");
  uint32_t width = term_width(sweep->space.graph, sweep->roots[VALUE]);
  return arena_printf(arena,
                      "typedef struct { Uint128 minimum, maximum; uint32_t hit; } Tally;\n"
                      "typedef %s Value;\n"
                      "void kernel(uint32_t chunk, uint32_t size, Tally *tally) {\n"
                      "  Value minimum = -1, maximum = 0;\n"
                      "  bool hit = false;\n"
                      "  for (uint32_t position = 0; position < size; position++) {\n"
                      "    uint64_t row[] = {%s}, results[3];\n"
                      "    terms(row, results);\n"
                      "    Value value = limbs_word(results + 1, %u), guard = -(Value)results[0];\n"
                      "    Value low = value | ~guard, high = value & guard;\n"
                      "    minimum = %s;\n"
                      "    maximum = high > maximum ? high : maximum;\n"
                      "    hit |= results[0];\n"
                      "  }\n"
                      "  *tally = (Tally){minimum, maximum, hit};\n"
                      "}\n",
                      generate_word_type(width), row, width,
                      sweep->stop_at_hit ? "0" : "low < minimum ? low : minimum");
}

// If the sweep stops at a hit, `*position` is left at that hit.
static Tally evaluate_chunk(const Sweep *sweep, Evaluator *evaluator, uint32_t chunk,
                            uint32_t *position) {
  Bits guard = evaluator_value(evaluator, sweep->roots[GUARD]);
  Bits value = evaluator_value(evaluator, sweep->roots[VALUE]);
  Tally tally = NO_TALLY;
  uint64_t row[3] = {0};
  for (*position = 0; *position < sweep->chunk_size; ++*position) {
    EACH (slot, sweep->layout.slots)
      row[slot->limb] = slot->term == sweep->space.chunk ? chunk : *position;
    evaluator_run_row(evaluator, row);
    Uint128 word = limbs_word(value.limbs, value.width);
    tally = tally_merge(tally, (Tally){word, word, *guard.limbs});
    if (tally.hit && sweep->stop_at_hit)
      break;
  }
  return tally;
}

static bool out_of_time(const Sweep *sweep, uint32_t chunk) {
  double now = clock_seconds(), spent = now - sweep->start, left = sweep->deadline - now;
  return left < 0 ||
         (spent > TRIAL_SECONDS && spent * (sweep->chunks - chunk) > HOPELESS * left * (chunk + 1));
}

static void *sweep_chunks(void *context) {
  Sweep *sweep = context;
  Arena *arena = arena_new();
  ChunkKernel *kernel = (ChunkKernel *)sweep->kernel.function;
  Evaluator *evaluator = evaluator_new(arena, sweep->space.graph, sweep->roots, ROOTS);
  Tally total = NO_TALLY;
  uint32_t done = 0, first_hit = UINT32_MAX, chunk, position;
  while (!sweep->stop && (chunk = sweep->next_chunk++) < sweep->chunks) {
    if ((!kernel || done % CHUNKS_PER_CLOCK_READING == 0) && out_of_time(sweep, chunk)) {
      sweep->stop = true;
      break;
    }
    Tally tally;
    if (kernel)
      kernel(chunk, sweep->chunk_size, &tally);
    else
      tally = evaluate_chunk(sweep, evaluator, chunk, &position);
    total = tally_merge(total, tally);
    if (tally.hit && sweep->stop_at_hit) {
      first_hit = chunk;
      sweep->stop = true;
      break;
    }
    done++;
  }
  pthread_mutex_lock(&sweep->lock);
  sweep->tally = tally_merge(sweep->tally, total);
  sweep->chunks_done += done;
  sweep->first_hit = first_hit < sweep->first_hit ? first_hit : sweep->first_hit;
  pthread_mutex_unlock(&sweep->lock);
  arena_free(arena);
  return NULL;
}

static unsigned thread_count(const SolverOptions *options, uint32_t bits) {
  return options->jobs && bits > POSITION_BITS + 1 ? options->jobs : 1;
}

static double seconds_in_evaluator(const Space *space, const SolverOptions *options) {
  return evaluating_seconds(space->terms.count, ldexp(1, (int)space->bits)) /
         thread_count(options, space->bits);
}

// Vector code gets through some hundred times as many terms as the evaluator.
static double seconds_compiled(const Space *space, const SolverOptions *options) {
  return options->build
             ? compiling_seconds(space->terms.count) + seconds_in_evaluator(space, options) / 150
             : INFINITY;
}

// Returns false if the space is too large to start on. `flip` is xored into the value.
static bool run_sweep(Arena *arena, Sweep *sweep, const Graph *g, const Term roots[ROOTS],
                      Uint128 flip, const SolverOptions *options) {
  Space *space = &sweep->space;
  uint32_t count = roots[VALUE] ? ROOTS : 1;
  *space = space_measure(arena, g, roots, count);
  if (g->fault || space->bits > EXHAUST_MAX_BITS)
    return false;
  space_build(arena, space, g, roots, count);
  uint32_t width = roots[VALUE] ? term_width(g, roots[VALUE]) : 1;
  Term mask = term_constant(space->graph, (Bits){width, (uint64_t[]){flip, flip >> 64}});
  sweep->roots[GUARD] = space->roots[GUARD];
  sweep->roots[VALUE] =
      roots[VALUE] ? term_intern(space->graph, T_XOR, width, 0, space->roots[VALUE], mask, 0)
                   : mask;
  if (space->graph->fault)
    return false;
  sweep->layout = layout_new(arena, space->graph, sweep->roots, ROOTS);
  sweep->chunk_size = 1U << (space->bits < POSITION_BITS ? space->bits : POSITION_BITS);
  sweep->chunks = (UINT64_C(1) << space->bits) / sweep->chunk_size;
  if (seconds_compiled(space, options) < seconds_in_evaluator(space, options))
    sweep->kernel = kernel_build(options, space->graph, &sweep->layout, sweep->roots, ROOTS,
                                 chunk_loop(arena, sweep), sweep->deadline);
  sweep->tally = NO_TALLY;
  sweep->first_hit = UINT32_MAX;
  sweep->start = clock_seconds();
  pthread_mutex_init(&sweep->lock, NULL);
  run_on_threads(thread_count(options, space->bits), sweep_chunks, sweep);
  pthread_mutex_destroy(&sweep->lock);
  kernel_free(sweep->kernel);
  return true;
}

uint32_t exhaust_bits(const Graph *g, const Term *roots, uint32_t count) {
  Arena *arena = arena_new();
  uint32_t bits = space_measure(arena, g, roots, count).bits;
  arena_free(arena);
  return bits;
}

double exhaust_seconds(const Graph *g, const Term *roots, uint32_t count,
                       const SolverOptions *options) {
  Arena *arena = arena_new();
  Space space = space_measure(arena, g, roots, count);
  arena_free(arena); // only the counts are read below
  if (space.bits > EXHAUST_MAX_BITS)
    return INFINITY;
  return fmin(seconds_in_evaluator(&space, options), seconds_compiled(&space, options));
}

static Answer explain_hit(Arena *arena, const Sweep *sweep, const Graph *g, Term goal) {
  Evaluator *evaluator = evaluator_new(arena, sweep->space.graph, sweep->roots, ROOTS);
  uint32_t position;
  if (!evaluate_chunk(sweep, evaluator, sweep->first_hit, &position).hit)
    return (Answer){.outcome = SOLVER_FAULT, .method = "generated C and the evaluator disagree"};
  uint64_t number = (uint64_t)sweep->first_hit << POSITION_BITS | position;
  Witness *witness = space_witness(&sweep->space, g, goal, number);
  return (Answer){witness ? POSSIBLE : UNDECIDED, "exhaustive", witness, 0};
}

Answer exhaust(Graph *g, Term goal, const SolverOptions *options, double deadline) {
  Arena *arena = arena_new();
  Sweep sweep = {.stop_at_hit = true, .deadline = deadline};
  Answer answer = {.outcome = UNDECIDED, .method = "exhaustive"};
  if (run_sweep(arena, &sweep, g, (Term[]){goal, 0}, 0, options)) {
    if (sweep.tally.hit)
      answer = explain_hit(arena, &sweep, g, goal);
    else if (sweep.chunks_done == sweep.chunks)
      answer.outcome = IMPOSSIBLE;
    else
      answer.tested = (uint64_t)sweep.chunks_done * sweep.chunk_size;
  }
  arena_free(arena);
  return answer;
}

static Bits bits_from_word(Arena *arena, uint32_t width, Uint128 word) {
  return bits_from_limbs(arena, width, (uint64_t[]){word, word >> 64});
}

Extremes exhaust_extremes(Graph *g, Term value, bool is_signed, Term guard,
                          const SolverOptions *options, double deadline) {
  uint32_t width = term_width(g, value);
  assert(width <= 128);
  Uint128 flip = (Uint128)is_signed << (width - 1); // turns signed order into unsigned order
  Arena *arena = arena_new();
  Sweep sweep = {.deadline = deadline};
  bool ran = run_sweep(arena, &sweep, g, (Term[]){guard, value}, flip, options);
  arena_free(arena);
  return (Extremes){.complete = ran && sweep.chunks_done == sweep.chunks,
                    .empty = !sweep.tally.hit,
                    .minimum = bits_from_word(g->arena, width, sweep.tally.minimum ^ flip),
                    .maximum = bits_from_word(g->arena, width, sweep.tally.maximum ^ flip)};
}
