#include "harness/triage/judge.h"

#include "harness/cases/blame.h"
#include "harness/cases/decide.h"
#include "harness/cases/plan.h"
#include "harness/read/text.h"
#include "harness/run/process.h"
#include "harness/triage/joining.h"

#include <glib.h>
#include <string.h>

enum { CASES_PER_TASK = 16 };

// One thread's piece of work: programs to compile and check, cases only to check, or one to blame.
typedef struct {
  Judge *judge;
  Arena *arena;
  double timeout;
  Joined joined;
  Cases cases;
  Program *blamed;
} Task;

struct Judge {
  Arena *arena;
  unsigned jobs;
  double timeout, compile_seconds;
  SolverOptions solver;
  GHashTable *setups, *programs;
  Programs waiting;
  LIST(Task *) tasks;
};

Judge *judge_new(unsigned jobs, double timeout, uint64_t seed, double compile_seconds) {
  Arena *arena = arena_new();
  Judge judge = {arena,
                 jobs,
                 timeout,
                 compile_seconds,
                 {.knowledge = knowledge_new(), .jobs = 1, .seed = seed},
                 g_hash_table_new(g_str_hash, g_str_equal),
                 .programs = g_hash_table_new(g_str_hash, g_str_equal)};
  return arena_copy(arena, &judge, sizeof judge);
}

void judge_free(Judge *judge) {
  EACH (task, judge->tasks)
    arena_free((*task)->arena);
  knowledge_free(judge->solver.knowledge);
  g_hash_table_destroy(judge->setups);
  g_hash_table_destroy(judge->programs);
  arena_free(judge->arena);
}

double judge_compile_seconds(const Judge *judge, double otherwise) {
  return judge->compile_seconds > 0 ? judge->compile_seconds : otherwise;
}

unsigned judge_jobs(const Judge *judge) { return judge->jobs; }

Arena *judge_arena(Judge *judge) { return judge->arena; }

const Setup *judge_setup(Judge *judge, Setup setup) {
  char *key = arena_printf(judge->arena, "%s %d %g %s", setup.compiler->path, setup.strict_poison,
                           setup.compile_seconds, words_quote(judge->arena, setup.flags));
  if (!g_hash_table_contains(judge->setups, key))
    g_hash_table_insert(judge->setups, key, arena_copy(judge->arena, &setup, sizeof setup));
  return g_hash_table_lookup(judge->setups, key);
}

Program *judge_program(Judge *judge, const Setup *setup, const char *text, const char *function) {
  g_autofree char *key = g_strdup_printf("%p %s\n%s", (const void *)setup, function ?: "", text);
  Program *program = g_hash_table_lookup(judge->programs, key);
  if (program)
    return program;
  program = NEW(judge->arena, Program, 1);
  *program =
      (Program){.setup = setup, .text = arena_strdup(judge->arena, text), .function = function};
  g_hash_table_insert(judge->programs, arena_strdup(judge->arena, key), program);
  PUSH(judge->arena, judge->waiting, program);
  return program;
}

Program *judge_adopt(Judge *judge, const Setup *setup, const char *text, const Case *item) {
  Program *program = judge_program(judge, setup, text, item->function);
  program->item = *item;
  program->judged = true;
  return program;
}

void judge_again(Judge *judge, Program *program) {
  program->judged = false;
  program->timeout = 0;
  PUSH(judge->arena, judge->waiting, program);
}

const char *without_comments(Arena *arena, const char *text) {
  g_autoptr(GString) plain = g_string_new(NULL);
  for (Line line = first_line(text, 1); *line.start; line = next_line(line))
    if (!strchr(";#\n", *skip_blanks(line.start)))
      g_string_append_c(g_string_append_len(plain, line.start, line.end - line.start), '\n');
  return arena_strdup(arena, plain->str);
}

bool program_is_mir(const Program *program) { return text_is_mir(program->text); }

const char *program_file(Arena *arena, const Program *program) {
  const Setup *setup = program->setup;
  char comment = program_is_mir(program) ? '#' : ';';
  return arena_printf(arena, "%c RUN: %s %s %%s -o -\n%s%s", comment,
                      tool_name(setup->compiler->tool), words_quote(arena, setup->flags),
                      setup->strict_poison ? arena_printf(arena, "%c" STRICT_POISON_NOTE, comment)
                                           : "",
                      program->text);
}

// Keeps the two functions, and drops the terms.
static void check(Task *task, Solver *solver, Case *item) {
  if (item->settled)
    return;
  Arena *scratch = arena_new();
  case_decide(scratch, solver, item);
  item->source = (Strings){0};
  item->result = result_copy(task->arena, item->result);
  item->settled = true;
  arena_free(scratch);
}

static Cases compile_programs(Task *task) {
  Arena *arena = task->arena;
  Program all = *task->joined.programs.items[0];
  const Setup *setup = all.setup;
  EACH (program, task->joined.programs)
    all.is_hasty &= (*program)->is_hasty;
  double seconds = all.is_hasty ? GLIMPSE_SECONDS : setup->compile_seconds;
  Request request = {.function = task->joined.programs.count > 1 ? NULL : all.function,
                     .short_functions = all.is_hasty,
                     .compiler = setup->compiler,
                     .compile_seconds = judge_compile_seconds(task->judge, seconds),
                     .options = {.strict_poison = setup->strict_poison, .timeout = task->timeout}};
  all.text = joined_text(arena, &task->joined);
  SourceFile file = {program_is_mir(&all) ? "program.mir" : "program.ll",
                     .text = program_file(arena, &all)};
  return batches_load(arena, &request, plan_source(arena, &request, file));
}

static void check_task(Task *task) {
  Programs programs = task->joined.programs;
  Cases cases = programs.count ? compile_programs(task) : task->cases;
  Solver *solver = solver_new(task->judge->solver);
  bool takes_any = programs.count && !programs.items[0]->function;
  for (uint32_t i = 0; i < cases.count; i++) {
    if (cases.count == programs.count && programs.items[i]->timeout > 0)
      cases.items[i].options.timeout = MIN(task->timeout, programs.items[i]->timeout);
    check(task, solver, &cases.items[i]);
    if (takes_any &&
        (verdict_exit_code(cases.items[i].result.verdict) == 1 || i + 1 == cases.count))
      cases = (Cases){cases.items + i, 1, 0};
  }
  solver_free(solver);
  // A verdict on the whole file, such as flags that are refused, is that of each program.
  for (uint32_t i = 0; i < programs.count; i++) {
    Program *program = programs.items[i];
    program->item = cases.items[cases.count == programs.count ? i : 0];
    if (cases.count > 1 && cases.count != programs.count)
      case_settle(&program->item, VERDICT_ERROR,
                  "the compiler's functions do not match the input's");
    program->judged = true;
    program->shared = programs.count > 1;
  }
}

Case judge_at_once(Judge *judge, Arena *arena, Program *program, double timeout) {
  check_task(&(Task){judge, arena, MIN(timeout, judge->timeout), .joined = {{&program, 1, 1}}});
  return program->item;
}

void judge_blame(Judge *judge, Arena *arena, Program *program) {
  if (program->item.blame.pass || verdict_exit_code(program->item.result.verdict) != 1)
    return;
  // The code around the pass is to have the function's own name.
  Program again = *program;
  if (program->shared && !program_is_mir(program) &&
      judge_at_once(judge, arena, &again, judge->timeout).result.verdict ==
          program->item.result.verdict)
    *program = again;
  Solver *solver = solver_new(judge->solver);
  Request limits = {.compile_seconds =
                        judge_compile_seconds(judge, program->setup->compile_seconds)};
  blame_case(arena, solver, &limits, &program->item);
  solver_free(solver);
}

static void run_task(void *data, void *unused) {
  (void)unused;
  Task *task = data;
  if (task->blamed)
    judge_blame(task->judge, task->arena, task->blamed);
  else
    check_task(task);
  // One program that cannot be read must not decide for the others.
  Programs programs = task->joined.programs;
  for (uint32_t i = 0; programs.count > 1 && i < programs.count; i++)
    if (programs.items[i]->item.result.verdict == VERDICT_ERROR)
      judge_at_once(task->judge, task->arena, programs.items[i], task->timeout);
}

static Task *add_task(Judge *judge) {
  Task *task = NEW(judge->arena, Task, 1);
  *task = (Task){judge, arena_new(), .timeout = judge->timeout};
  PUSH(judge->arena, judge->tasks, task);
  return task;
}

static void run_tasks_from(Judge *judge, uint32_t first) {
  GThreadPool *pool = g_thread_pool_new(run_task, NULL, (int)judge->jobs, true, NULL);
  for (uint32_t i = first; i < judge->tasks.count; i++)
    g_thread_pool_push(pool, judge->tasks.items[i], NULL);
  g_thread_pool_free(pool, false, true);
}

void judge_run(Judge *judge) {
  uint32_t first = judge->tasks.count;
  g_autoptr(GHashTable) open = g_hash_table_new(NULL, NULL);
  EACH (waiting, judge->waiting) {
    Program *program = *waiting;
    if (program->judged)
      continue;
    Task *task = g_hash_table_lookup(open, program->setup);
    if (task && joined_add(task->arena, &task->joined, program))
      continue;
    task = add_task(judge);
    joined_add(task->arena, &task->joined, program);
    if (!program->alone)
      g_hash_table_insert(open, (void *)program->setup, task);
  }
  judge->waiting.count = 0;
  run_tasks_from(judge, first);
}

void judge_blame_all(Judge *judge, Programs programs) {
  uint32_t first = judge->tasks.count;
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  EACH (program, programs)
    if (!(*program)->item.blame.pass && g_hash_table_add(seen, *program))
      add_task(judge)->blamed = *program;
  run_tasks_from(judge, first);
}

void judge_run_patiently(Judge *judge) {
  double usual = judge->timeout;
  judge->timeout = MAX(usual, DEFAULT_TIMEOUT);
  judge_run(judge);
  judge->timeout = usual;
}

void judge_cases(Judge *judge, Cases cases) {
  uint32_t first = judge->tasks.count;
  for (uint32_t at = 0; at < cases.count; at += CASES_PER_TASK)
    add_task(judge)->cases = (Cases){cases.items + at, MIN(cases.count - at, CASES_PER_TASK), 0};
  run_tasks_from(judge, first);
}
