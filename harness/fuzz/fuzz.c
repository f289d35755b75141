// All subjects share one target. An engine stops at its first crash, so a session is a series of
// rounds: each crash settles one subject, which the target passes over from then on.
#include "harness/fuzz/fuzz.h"

#include "harness/fuzz/crash.h"
#include "harness/run/cleanup.h"
#include "harness/run/process.h"
#include "model/base/clock.h"

#include <glib.h>
#include <math.h>
#include <unistd.h>

enum {
  MAX_FALSE_LEADS = 8,
  MAX_ROUND_SECONDS = 300, // AFL++'s corpus is saved between rounds
  UNAIDED_SECONDS = 10,
  VECTORS_PER_INPUT = 16,
  MIN_INPUT_LENGTH = 1024,
};

static void add_model(Arena *arena, FuzzSubjects *subjects, const CatalogEntry *entry,
                      const UserModel *user, const Request *request) {
  for (const LoweringVariant *variant = entry->model->variants; variant->name; variant++) {
    if (request->function && strcmp(request->function, variant->name) != 0)
      continue;
    if (!request->wrong)
      PUSH(arena, *subjects, subject_of_model(arena, entry, user, variant, NULL));
    for (const LoweringMistake *mistake = entry->model->mistakes; mistake->name; mistake++)
      if (request->wrong && !strcmp(mistake->variant, variant->name) &&
          (!request->mistake || !strcmp(request->mistake, mistake->name)))
        PUSH(arena, *subjects, subject_of_model(arena, entry, user, variant, mistake));
  }
}

static void add_user_model(Arena *arena, FuzzSubjects *subjects, const char *path,
                           const Request *request) {
  const char *error = NULL;
  const UserModel *user = user_model_load(arena, path, &error);
  if (user)
    add_model(arena, subjects, &user->entry, user, request);
  else
    PUSH(arena, *subjects, subject_unreadable(path, error));
}

FuzzSubjects subjects_collect(Arena *arena, const Request *request) {
  FuzzSubjects subjects = {0};
  Request files = *request;
  Strings names = {0}, models = {0};
  files.operands = names;
  EACH (operand, request->operands) {
    const char *model = catalog_find(*operand) ? NULL : user_model_path(arena, *operand);
    strings_add(arena,
                model                    ? &models
                : catalog_find(*operand) ? &names
                                         : &files.operands,
                model ?: *operand);
  }
  if (!request->operands.count && !request->before)
    for (const CatalogEntry *entry = catalog_entries(); entry->name; entry++)
      PUSH(arena, names, entry->name);
  EACH (name, names)
    add_model(arena, &subjects, catalog_find(*name), NULL, request);
  EACH (path, models)
    add_user_model(arena, &subjects, *path, request);
  Cases cases = files.operands.count || files.before ? cases_collect(arena, &files) : (Cases){0};
  EACH (item, cases)
    PUSH(arena, subjects, subject_of_case(arena, item));
  return subjects;
}

typedef struct {
  Arena *arena;
  const FuzzOptions *options;
  LIST(FuzzSubject *) subjects; // those in the target, in its order
  uint32_t open;                // how many of them are not settled
  FuzzTarget target;
  FuzzRun run;
  const char *state_path;
  SubjectState *states;
  double start;
  FuzzOutcome outcome;
} Session;

static void report(const FuzzOptions *options, const FuzzSubject *subject) {
  if (options->report)
    options->report(options->context, subject);
}

static void settle(Session *session, FuzzSubject *subject, Result result, const char *crash) {
  result.method = engine_name(session->options->engine);
  result.seconds = clock_seconds() - session->start;
  subject->item.result = result;
  subject->item.settled = true;
  subject->crash = crash;
  session->open--;
  if (crash) {
    PUSH(session->arena, session->outcome.crashes, crash);
    const char *error = crash_annotate(session->arena, subject, session->options->request);
    session->outcome.error = error ? error : session->outcome.error;
  }
  report(session->options, subject);
}

// A file that settles nothing is removed, so that each one in crashes/ is a finding.
static void take_crash(Session *session, const char *path) {
  const char *label = crash_label(session->arena, path, NULL);
  bool is_ours = false, kept = false;
  EACH (each, session->subjects) {
    FuzzSubject *subject = *each;
    if (g_strcmp0(subject->label, label) != 0)
      continue;
    is_ours = true;
    if (subject->item.settled)
      continue;
    Result result = crash_judge(session->arena, subject, &session->target, path);
    kept |= result.verdict != VERDICT_TESTED;
    if (result.verdict != VERDICT_TESTED)
      settle(session, subject, result, path);
    else if (++subject->false_leads == MAX_FALSE_LEADS)
      settle(session, subject,
             (Result){.verdict = VERDICT_UNSUPPORTED,
                      .reason = "the fuzzer keeps stopping at inputs that are no counterexample"},
             NULL);
  }
  if (!is_ours)
    session->outcome.error =
        arena_printf(session->arena, "the fuzz target failed on %s, which names no subject", path);
  else if (!kept && access(crash_note(session->arena, path), F_OK))
    unlink(path);
}

static void seed_corpus(Session *session, bool only_zeros) {
  EACH (subject, session->subjects)
    if (!session->outcome.error && !(*subject)->item.settled)
      session->outcome.error =
          subject_seed(session->arena, *subject, session->run.corpus, only_zeros);
}

// Returns whether the engine stopped at a crash.
static bool run_round(Session *session, double seconds) {
  size_t size = session->subjects.count * sizeof *session->states, read = 0;
  for (uint32_t i = 0; i < session->subjects.count; i++)
    session->states[i].finished = session->subjects.items[i]->item.settled;
  if ((session->outcome.error =
           engine_write(session->arena, session->state_path, session->states, size)))
    return false;
  session->run.seconds = fmin(seconds, MAX_ROUND_SECONDS);
  FuzzOutcome round = engine_run(session->arena, &session->target, &session->run);
  session->run.seed++;
  session->outcome.runs += round.runs;
  session->outcome.error = round.error;
  g_autofree char *states = NULL;
  if (g_file_get_contents(session->state_path, &states, &read, NULL) && read == size)
    memcpy(session->states, states, size);
  EACH (path, round.crashes)
    take_crash(session, *path);
  return round.crashes.count;
}

// Goes on until the deadline, and past it while the engine has not got through its corpus.
static void run_rounds(Session *session, double deadline) {
  for (bool go_on = true; go_on && session->open && !session->outcome.error;) {
    bool crashed = run_round(session, deadline - clock_seconds());
    go_on = crashed || clock_seconds() + 0.5 < deadline;
  }
}

static void run_session(Session *session) {
  double seconds = session->options->seconds;
  session->start = clock_seconds();
  seed_corpus(session, true);
  // The catalog's seeds were written with its mistakes in view. To show what the engine finds, it
  // first has some time without them.
  if (session->subjects.items[0]->mistake)
    run_rounds(session, session->start + fmin(seconds / 2, UNAIDED_SECONDS));
  seed_corpus(session, false);
  run_rounds(session, session->start + seconds);
  for (uint32_t i = 0; i < session->subjects.count && !session->outcome.error; i++)
    if (!session->subjects.items[i]->item.settled)
      settle(session, session->subjects.items[i],
             (Result){.verdict = VERDICT_TESTED, .tested = session->states[i].vectors}, NULL);
}

FuzzOutcome fuzz_subjects(Arena *arena, FuzzSubjects subjects, const FuzzOptions *options) {
  Session session = {.arena = arena,
                     .options = options,
                     .run = {.corpus = arena_printf(arena, "%s/corpus", options->out),
                             .crashes = arena_printf(arena, "%s/crashes", options->out),
                             .seed = options->seed,
                             .max_length = MIN_INPUT_LENGTH}};
  EACH (subject, subjects) {
    if (subject->item.settled) {
      report(options, subject);
      continue;
    }
    PUSH(arena, session.subjects, subject);
    session.run.max_length =
        MAX(session.run.max_length, FUZZ_MAX_LINE + subject->size * VECTORS_PER_INPUT);
  }
  session.open = session.subjects.count;
  const char *folder = session.open ? scratch_new(arena, &session.outcome.error) : NULL;
  if (!folder)
    return session.outcome;
  session.outcome.error = subjects_build(arena, session.subjects.items, session.subjects.count,
                                         options->engine, folder, &session.target);
  if (!session.outcome.error) {
    session.states = NEW(arena, SubjectState, session.subjects.count);
    session.state_path = arena_printf(arena, "%s/state", session.target.folder);
    session.run.environment =
        WORDS(arena, arena_printf(arena, FUZZ_STATE_VARIABLE "=%s", session.state_path));
    run_session(&session);
  }
  scratch_remove(folder);
  return session.outcome;
}
