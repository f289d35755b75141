// llvm-reduce asks a program whether each candidate still fails. That program is a line of shell
// which passes the question on through a named pipe, so the answer costs no start of lowproof, and
// the last candidate that failed is at hand whatever becomes of llvm-reduce.
#include "harness/triage/llvm_reduce.h"

#include "harness/read/read.h"
#include "harness/run/cleanup.h"
#include "harness/run/flags.h"
#include "harness/run/process.h"

#include <errno.h>
#include <glib.h>
#include <sys/stat.h>

enum { MOST_SECONDS = 900, MOST_SECONDS_FOR_HANG = 120, MEGABYTES = 8192 };

static const char asker[] = "echo \"$1\" >question; read -r status <answer; exit \"$status\"";

typedef struct {
  Judge *judge;
  Arena *arena;
  Sample *sample;
  const char *folder, *error;
  Process process;
  FILE *questions, *answers;
  const char *pass; // that a candidate must fail in too, or NULL
  char *best;
} Session;

static void *run_llvm_reduce(void *context) {
  Session *session = context;
  Arena *arena = arena_new();
  process_run(arena, &session->process);
  arena_free(arena);
  dprintf(fileno(session->questions), "\n");
  return NULL;
}

static FILE *open_pipe(Session *session, const char *name) {
  const char *path = arena_printf(session->arena, "%s/%s", session->folder, name);
  FILE *file = mkfifo(path, 0600) ? NULL : fopen(path, "r+e");
  if (!file)
    session->error = arena_printf(session->arena, "cannot make %s: %s", path, g_strerror(errno));
  return file;
}

static void prepare(Session *session, const char *reducer) {
  Arena *arena = session->arena;
  const Program *program = session->sample->program;
  const char *input = program_is_mir(program) ? "input.mir" : "input.ll";
  Strings words = WORDS(arena, reducer, input, "--test=/bin/sh", "--test-arg=-c",
                        arena_printf(arena, "--test-arg=%s", asker), "--test-arg=sh");
  if (program_is_mir(program))
    words_append(arena, &words,
                 target_name_flags(arena, (TargetName){.triple = program->item.options.triple,
                                                       .cpu = program->item.options.cpu}));
  bool hangs = program->item.result.verdict == VERDICT_HANG;
  session->process =
      (Process){.words = words,
                .directory = session->folder,
                .environment = WORDS(arena, arena_printf(arena, "TMPDIR=%s", session->folder),
                                     "LLVM_DISABLE_SYMBOLIZATION=1"),
                .seconds = hangs ? MOST_SECONDS_FOR_HANG : MOST_SECONDS,
                .memory = (uint64_t)MEGABYTES << 20};
  g_autoptr(GError) error = NULL;
  if (!g_file_set_contents(arena_printf(arena, "%s/%s", session->folder, input), program->text, -1,
                           &error))
    session->error = arena_strdup(arena, error->message);
  else if ((session->questions = open_pipe(session, "question")))
    session->answers = open_pipe(session, "answer");
}

static bool still_fails(const Session *session, Arena *arena, const char *text) {
  const Program *original = session->sample->program;
  Program candidate = {original->setup, text, .function = original->function};
  Case item =
      judge_at_once(session->judge, arena, &candidate, patience_after(&original->item, false));
  if (!keeps_fault(arena, &item, &original->item))
    return false;
  if (session->pass)
    judge_blame(session->judge, arena, &candidate);
  return !session->pass || !g_strcmp0(candidate.item.blame.pass, session->pass);
}

static void answer_questions(Session *session) {
  g_autoptr(GHashTable) answered = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  char path[PATH_MAX];
  while (fgets(path, sizeof path, session->questions) && *g_strchomp(path)) {
    Arena *arena = arena_new();
    Diagnostic error = {0};
    g_autofree char *whole = g_canonicalize_filename(path, session->folder);
    const char *text = without_comments(arena, read_text(arena, whole, &error) ?: "");
    char *sum = g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);
    gpointer earlier;
    bool fails = g_hash_table_lookup_extended(answered, sum, NULL, &earlier)
                     ? earlier != NULL
                     : still_fails(session, arena, text);
    g_hash_table_insert(answered, sum, GINT_TO_POINTER(fails));
    if (fails) {
      g_free(session->best);
      session->best = g_strdup(text);
    }
    arena_free(arena);
    dprintf(fileno(session->answers), "%d\n", !fails);
  }
}

static void reduce_once(Session *session) {
  GThread *thread = g_thread_new("llvm-reduce", run_llvm_reduce, session);
  answer_questions(session);
  g_thread_join(thread);
}

// To name the pass of every candidate is slow, so that is done only if the result has another.
static void reduce_keeping_pass(Session *session) {
  reduce_once(session);
  Program original = *session->sample->program;
  if (!session->best || original.item.result.verdict != VERDICT_REFUTED)
    return;
  judge_blame(session->judge, session->arena, &original);
  const char *pass = original.item.blame.pass;
  session->pass = pass && !strstr(pass, "..") ? pass : NULL;
  if (!session->pass || still_fails(session, session->arena, session->best))
    return;
  g_clear_pointer(&session->best, g_free);
  reduce_once(session);
}

static void run_session(void *data, void *unused) {
  (void)unused;
  Session *session = data;
  const char *reducer =
      compiler_companion(session->arena, "llvm-reduce",
                         session->sample->program->setup->compiler->path, &session->error);
  if (reducer && (session->folder = scratch_new(session->arena, &session->error))) {
    session->error = NULL;
    prepare(session, reducer);
  }
  if (session->answers) {
    reduce_keeping_pass(session);
    fclose(session->answers);
  }
  if (session->questions)
    fclose(session->questions);
  scratch_remove(session->folder);
}

const char *samples_llvm_reduce(Judge *judge, Samples samples, bool (*wanted)(const Program *)) {
  Arena *arena = judge_arena(judge);
  LIST(Session) sessions = {0};
  EACH (sample, samples)
    if (sample_is_reducible(sample) && wanted(sample->program))
      PUSH(arena, sessions, {judge, arena_new(), .sample = sample});
  GThreadPool *pool = g_thread_pool_new(run_session, NULL, (int)judge_jobs(judge), true, NULL);
  EACH (session, sessions)
    g_thread_pool_push(pool, session, NULL);
  g_thread_pool_free(pool, false, true);

  const char *error = NULL;
  for (int judged = 0; judged < 2; judged++) {
    EACH (session, sessions) {
      const Program *old = session->sample->program;
      Program *reduced =
          session->best ? judge_program(judge, old->setup, session->best, old->function) : NULL;
      if (judged && reduced &&
          !strcmp(fault_of(arena, &reduced->item), fault_of(arena, &old->item)))
        session->sample->program = reduced;
    }
    judge_run_patiently(judge);
  }
  EACH (session, sessions) {
    error = session->error ? arena_strdup(arena, session->error) : error;
    g_free(session->best);
    arena_free(session->arena);
  }
  return error;
}
