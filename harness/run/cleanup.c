// One thread waits for the signals that end lowproof, so the cleaning up is ordinary code and not a
// signal handler. Blocking them everywhere else also keeps Z3 from taking SIGINT for itself.
#include "harness/run/cleanup.h"

#include <errno.h>
#include <ftw.h>
#include <glib.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>

// Signals belong to the whole process, so this is the one piece of global state.
static struct {
  GMutex lock;
  GSList *children, *folders;
  pthread_t watcher;
  sigset_t signals;
  GMutex farewell_lock;
  void (*farewell)(void *);
  void *farewell_context;
} owned;

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk) {
  (void)status, (void)type, (void)walk;
  remove(path);
  return 0;
}

static void remove_tree(const char *folder) {
  // A thread or a dying child may still be adding files.
  for (int attempt = 0; attempt < 20 && g_file_test(folder, G_FILE_TEST_EXISTS); attempt++)
    nftw(folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

// Keeps the lock, so that no thread can start anything more or go on from a killed child.
static void release_everything(void) {
  g_mutex_lock(&owned.lock);
  for (GSList *child = owned.children; child; child = child->next)
    kill(-GPOINTER_TO_INT(child->data), SIGKILL);
  for (GSList *child = owned.children; child; child = child->next)
    waitpid(GPOINTER_TO_INT(child->data), NULL, 0);
  for (GSList *folder = owned.folders; folder; folder = folder->next)
    remove_tree(folder->data);
}

static void *watch_signals(void *unused) {
  sigset_t awaited = owned.signals;
  sigaddset(&awaited, SIGPIPE);
  pthread_sigmask(SIG_BLOCK, &awaited, NULL);
  int number;
  if (sigwait(&awaited, &number))
    return unused;
  g_mutex_lock(&owned.farewell_lock);
  if (owned.farewell)
    owned.farewell(owned.farewell_context);
  release_everything();
  signal(number, SIG_DFL);
  sigemptyset(&awaited);
  sigaddset(&awaited, number);
  pthread_sigmask(SIG_UNBLOCK, &awaited, NULL);
  raise(number);
  _exit(128 + number);
}

// SIGPIPE goes to the thread that wrote, which hands it on.
static void forward_signal(int number) {
  pthread_kill(owned.watcher, number); // NOLINT(bugprone-signal-handler): POSIX allows this call
}

void cleanup_on_interrupt(void) {
  signal(SIGXFSZ, SIG_IGN); // past `ulimit -f`, a write fails as it does on a full disk
  sigemptyset(&owned.signals);
  sigaddset(&owned.signals, SIGINT);
  sigaddset(&owned.signals, SIGTERM);
  sigaddset(&owned.signals, SIGQUIT);
  struct sigaction hangup;
  if (!sigaction(SIGHUP, NULL, &hangup) && hangup.sa_handler != SIG_IGN) // nohup is respected
    sigaddset(&owned.signals, SIGHUP);
  pthread_sigmask(SIG_BLOCK, &owned.signals, NULL);
  if (pthread_create(&owned.watcher, NULL, watch_signals, NULL)) {
    pthread_sigmask(SIG_UNBLOCK, &owned.signals, NULL);
    return;
  }
  sigaction(SIGPIPE, &(struct sigaction){.sa_handler = forward_signal}, NULL);
  atexit(release_everything);
}

void cleanup_set_farewell(void (*say)(void *), void *context) {
  g_mutex_lock(&owned.farewell_lock);
  owned.farewell = say;
  owned.farewell_context = context;
  g_mutex_unlock(&owned.farewell_lock);
}

const char *scratch_new(Arena *arena, const char **error) {
  g_autofree char *parent = g_canonicalize_filename(g_get_tmp_dir(), NULL);
  char *folder = arena_printf(arena, "%s/lowproof-XXXXXX", parent);
  g_mutex_lock(&owned.lock);
  if (g_mkdtemp(folder)) {
    owned.folders = g_slist_prepend(owned.folders, g_strdup(folder));
  } else {
    *error = arena_printf(arena, "cannot make a folder in %s: %s", parent, g_strerror(errno));
    folder = NULL;
  }
  g_mutex_unlock(&owned.lock);
  return folder;
}

void scratch_remove(const char *folder) {
  if (!folder)
    return;
  remove_tree(folder);
  g_mutex_lock(&owned.lock);
  GSList *entry = g_slist_find_custom(owned.folders, folder, (GCompareFunc)g_strcmp0);
  if (entry) {
    g_free(entry->data);
    owned.folders = g_slist_delete_link(owned.folders, entry);
  }
  g_mutex_unlock(&owned.lock);
}

pid_t cleanup_start_child(pid_t (*start)(void *), void *context) {
  g_mutex_lock(&owned.lock);
  pid_t child = start(context);
  if (child > 0)
    owned.children = g_slist_prepend(owned.children, GINT_TO_POINTER(child));
  g_mutex_unlock(&owned.lock);
  return child;
}

void cleanup_end_child(pid_t child) {
  g_mutex_lock(&owned.lock);
  kill(-child, SIGKILL);
  owned.children = g_slist_remove(owned.children, GINT_TO_POINTER(child));
  g_mutex_unlock(&owned.lock);
}
