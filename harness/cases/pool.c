// A worker checks the next case of a loaded batch, and loads the next batch only when no case is
// waiting. So compiling overlaps checking, and no more batches hold their programs than there are
// workers. A verdict that is ahead of its turn is kept as text, so a slow case holds nobody up.
#include "harness/cases/pool.h"

#include "harness/cases/base.h"
#include "harness/cases/blame.h"
#include "harness/cases/decide.h"
#include "harness/execute/confirm.h"

#include <glib.h>
#include <pthread.h>

// Walks over terms recurse, and a long function makes deep terms.
enum { WORKER_STACK_BYTES = 128 << 20 };

typedef struct {
  bool loaded;
  Arena *programs; // freed when every case has its verdict
  Arena *verdicts; // freed when every case has been reported
  Cases cases;
  const Case **finished; // by position; NULL until then
  uint32_t claimed, done;
} Work;

typedef struct {
  Work *work;
  uint32_t index;
} Place;

// The cases of one identity. The first is checked, and the others take its result.
typedef struct {
  const Result *result; // NULL until then
  LIST(Place) waiting;
} Twins;

typedef struct {
  const Request *request;
  const PoolOptions *options;
  Batches batches;
  GMutex lock; // over all that follows
  GCond changed;
  Arena *arena;
  GHashTable *twins; // by identity
  Work *work;
  uint32_t first_open; // no batch ahead of this one has a case left to claim
  uint32_t started, loading, batches_done;
  uint64_t cases_done;
  double wasted; // seconds spent on machine code that was then not decided
} Pool;

static void finish_if_done(Pool *pool, Work *work) {
  if (work->done == work->cases.count) {
    arena_free(work->programs);
    pool->batches_done++;
  }
  g_cond_broadcast(&pool->changed);
}

// This and the next two hold the lock on entry and on return, and not while they work.
static void load_next(Pool *pool) {
  uint32_t index = pool->started++;
  pool->loading++;
  g_mutex_unlock(&pool->lock);
  Work work = {.loaded = true, .programs = arena_new(), .verdicts = arena_new()};
  work.cases = batch_load(work.programs, pool->request, &pool->batches.items[index]);
  work.finished = NEW(work.verdicts, const Case *, work.cases.count);
  g_mutex_lock(&pool->lock);
  pool->loading--;
  pool->work[index] = work;
  finish_if_done(pool, &pool->work[index]);
}

// In a long run, most cases that are not decided at once never are, and they would take most of its
// time. So each second that is lost on one shortens the wait for the next, and so does the length
// of the run.
static double patience_for(const Pool *pool, const Case *item) {
  const double LEAST = 1, PER_INSTRUCTION = 0.002, PER_BATCH = 0.2, whole = item->options.timeout;
  if (pool->request->timeout_given || !item->after || !item->after->is_assembly)
    return whole;
  double least = LEAST + PER_INSTRUCTION * function_size(item->after);
  double lost = pool->wasted + PER_BATCH * pool->batches.count;
  return MIN(whole, MAX(least, whole / (1 + lost / DEFAULT_TIMEOUT * 2)));
}

static void conclude(Pool *pool, Place place, Twins *twins, Solver *solver) {
  Work *work = place.work;
  Case item = work->cases.items[place.index];
  const Result *shared = twins ? twins->result : NULL;
  double whole = item.options.timeout;
  item.options.timeout = patience_for(pool, &item);
  g_mutex_unlock(&pool->lock);
  Arena *arena = arena_new();
  if (shared) {
    item.result = *shared;
    item.result.seconds = 0;
  } else {
    case_decide(arena, solver, &item);
    confirm_result(arena, item.before, item.after, &item.options, &item.result);
  }
  item.options.timeout = whole;
  blame_case(arena, solver, pool->request, &item);
  Result own = item.result;
  base_weigh(arena, solver, pool->request, &pool->batches.items[work - pool->work], &item);
  g_mutex_lock(&pool->lock);
  if (item.after && item.after->is_assembly && verdict_exit_code(own.verdict) == 3)
    pool->wasted += own.seconds;
  if (twins && !shared) {
    own = result_copy(pool->arena, own);
    twins->result = arena_copy(pool->arena, &own, sizeof own);
  }
  item = case_copy(work->verdicts, &item);
  work->finished[place.index] = arena_copy(work->verdicts, &item, sizeof item);
  arena_free(arena);
  work->done++;
  pool->cases_done++;
  finish_if_done(pool, work);
}

static void check_next(Pool *pool, Work *work, Solver *solver) {
  Place place = {work, work->claimed++};
  const char *identity = work->cases.items[place.index].identity;
  Twins *twins = identity ? g_hash_table_lookup(pool->twins, identity) : NULL;
  if (twins && !twins->result) {
    PUSH(pool->arena, twins->waiting, place);
    return;
  }
  bool first = identity && !twins;
  if (first)
    g_hash_table_insert(pool->twins, arena_strdup(pool->arena, identity),
                        twins = NEW(pool->arena, Twins, 1));
  conclude(pool, place, twins, solver);
  for (uint32_t i = 0; first && i < twins->waiting.count; i++)
    conclude(pool, twins->waiting.items[i], twins, solver);
}

static Work *work_with_open_case(Pool *pool) {
  for (uint32_t index = pool->first_open; index < pool->started; index++) {
    Work *work = &pool->work[index];
    if (work->claimed < work->cases.count)
      return work;
    if (work->loaded && index == pool->first_open)
      pool->first_open++;
  }
  return NULL;
}

static void *run_worker(void *context) {
  Pool *pool = context;
  Solver *solver = solver_new(pool->options->solver);
  g_mutex_lock(&pool->lock);
  for (;;) {
    Work *work = work_with_open_case(pool);
    if (work)
      check_next(pool, work, solver);
    else if (pool->started < pool->batches.count)
      load_next(pool);
    else if (pool->loading)
      g_cond_wait(&pool->changed, &pool->lock);
    else
      break;
  }
  g_mutex_unlock(&pool->lock);
  solver_free(solver);
  return NULL;
}

// The case at this position once it is finished, or NULL if the batch has no more.
static const Case *await_case(Pool *pool, const Work *work, uint32_t index) {
  const PoolOptions *options = pool->options;
  g_mutex_lock(&pool->lock);
  while (!work->loaded || (index < work->cases.count && !work->finished[index])) {
    g_cond_wait(&pool->changed, &pool->lock);
    uint64_t cases = pool->cases_done;
    double share = (double)pool->batches_done / pool->batches.count;
    g_mutex_unlock(&pool->lock);
    if (options->progress)
      options->progress(options->context, cases, share);
    g_mutex_lock(&pool->lock);
  }
  const Case *item = index < work->cases.count ? work->finished[index] : NULL;
  g_mutex_unlock(&pool->lock);
  return item;
}

static void report_in_order(Pool *pool) {
  for (Work *work = pool->work; work < pool->work + pool->batches.count; work++) {
    const Case *item;
    for (uint32_t index = 0; (item = await_case(pool, work, index)); index++)
      pool->options->report(pool->options->context, item);
    arena_free(work->verdicts);
  }
}

uint64_t pool_check_batches(const Request *request, Batches batches, const PoolOptions *options) {
  Arena *arena = arena_new();
  g_autoptr(GHashTable) twins = g_hash_table_new(g_str_hash, g_str_equal);
  Pool pool = {request, options, batches, .arena = arena, .twins = twins};
  pool.work = NEW(arena, Work, pool.batches.count);
  g_mutex_init(&pool.lock);
  g_cond_init(&pool.changed);

  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, WORKER_STACK_BYTES);
  pthread_t *workers = NEW(arena, pthread_t, options->jobs);
  unsigned count = 0;
  while (count < options->jobs && !pthread_create(&workers[count], &attributes, run_worker, &pool))
    count++;
  pthread_attr_destroy(&attributes);
  if (!count)
    run_worker(&pool);
  report_in_order(&pool);
  while (count)
    pthread_join(workers[--count], NULL);

  g_mutex_clear(&pool.lock);
  g_cond_clear(&pool.changed);
  arena_free(arena);
  return pool.cases_done;
}

void pool_check(const Request *request, const PoolOptions *options) {
  Arena *arena = arena_new();
  if (!pool_check_batches(request, plan_request(arena, request), options)) {
    Case nothing = case_nothing_found(arena, request);
    options->report(options->context, &nothing);
  }
  arena_free(arena);
}
