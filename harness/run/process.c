// Starts children with vfork(), which GLib's spawning cannot do once limits are to be set: fork()
// would copy the page tables of a process that holds gigabytes, for each run of a compiler.
#include "harness/run/process.h"

#include "harness/run/cleanup.h"
#include "model/base/clock.h"

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { ERRORS_KEPT = 64 << 20 };

typedef struct {
  const Process *process;
  const char *program;
  char **arguments, **environment;
  int streams[3];
  volatile int failure; // errno, which the child writes into the memory that it shares
} Launch;

static void set_limit(int resource, rlim_t soft, rlim_t hard) {
  setrlimit(resource, &(struct rlimit){soft, hard});
}

// Runs on the parent's stack and heap, so it makes system calls and nothing else.
__attribute__((noinline, no_sanitize("address"))) static void become_child(Launch *launch) {
  const Process *process = launch->process;
  setpgid(0, 0);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, NULL);
  for (int stream = 0; stream < 3; stream++)
    dup2(launch->streams[stream], stream);
  set_limit(RLIMIT_CORE, 0, 0);
  if (process->cpu_seconds > 0) {
    rlim_t seconds = (rlim_t)ceil(fmin(process->cpu_seconds, 1e9));
    set_limit(RLIMIT_CPU, seconds, seconds + 1);
  }
  if (process->memory)
    set_limit(RLIMIT_AS, process->memory, process->memory);
  if (!process->directory || !chdir(process->directory))
    execve(launch->program, launch->arguments, launch->environment);
  launch->failure = errno;
}

static pid_t start_child(void *context) {
  // NOLINTBEGIN(clang-analyzer-security.insecureAPI.vfork,clang-analyzer-unix.Vfork)
  pid_t child = vfork();
  if (child == 0) {
    become_child(context);
    _exit(127);
  }
  // NOLINTEND(clang-analyzer-security.insecureAPI.vfork,clang-analyzer-unix.Vfork)
  if (child < 0)
    ((Launch *)context)->failure = errno;
  return child;
}

// A file in memory, so that the child reads at its own pace and no pipe can break.
static int open_input(const char *text, size_t size) {
  int file = memfd_create("input", MFD_CLOEXEC);
  size = size || !text ? size : strlen(text);
  if (file >= 0 && size && pwrite(file, text, size, 0) != (ssize_t)size) {
    close(file);
    return -1;
  }
  return file;
}

static char **child_environment(Arena *arena, Strings settings) {
  char **environment = g_get_environ();
  EACH (setting, settings) {
    size_t length = strcspn(*setting, "=");
    const char *value = (*setting)[length] ? *setting + length + 1 : "";
    environment =
        g_environ_setenv(environment, arena_strndup(arena, *setting, length), value, true);
  }
  return environment;
}

typedef struct {
  struct pollfd pipes[2]; // standard output and error; negative once closed
  GString *text[2];
} Capture;

// Returns whether there was anything to read.
static bool capture_some(Capture *capture, int milliseconds) {
  if (poll(capture->pipes, 2, milliseconds) <= 0)
    return false;
  for (int i = 0; i < 2; i++) {
    if (!capture->pipes[i].revents)
      continue;
    char buffer[1 << 16];
    ssize_t size = read(capture->pipes[i].fd, buffer, sizeof buffer);
    if (size > 0) {
      g_string_append_len(capture->text[i], buffer, size);
    } else if (size == 0 || errno != EINTR) {
      close(capture->pipes[i].fd);
      capture->pipes[i].fd = -1;
    }
  }
  if (capture->text[1]->len > 2 * (size_t)ERRORS_KEPT)
    g_string_erase(capture->text[1], 0, ERRORS_KEPT);
  return true;
}

// Leaves the child unreaped, which keeps its id from being reused before its group is killed.
static bool has_ended(pid_t child) {
  siginfo_t info = {0};
  return waitid(P_PID, child, &info, WEXITED | WNOHANG | WNOWAIT) || info.si_pid;
}

// Returns whether the child ended in time.
static bool capture_until(Capture *capture, pid_t child, double deadline) {
  while (!has_ended(child)) {
    if (clock_seconds() > deadline || capture->text[0]->len > PROCESS_OUTPUT_LIMIT)
      return false;
    bool open = capture->pipes[0].fd >= 0 || capture->pipes[1].fd >= 0;
    capture_some(capture, open ? 50 : 1);
  }
  return true;
}

// Whether the child has work to do, whether or not the machine is giving it time.
static double cpu_seconds_of(pid_t child) {
  clockid_t clock;
  struct timespec used = {0};
  if (!clock_getcpuclockid(child, &clock))
    clock_gettime(clock, &used);
  return (double)used.tv_sec + (double)used.tv_nsec * 1e-9;
}

static bool is_runnable(pid_t child) {
  g_autofree char *path = g_strdup_printf("/proc/%d/stat", (int)child);
  g_autofree char *status = NULL;
  const char *name_end =
      g_file_get_contents(path, &status, NULL, NULL) ? strrchr(status, ')') : NULL;
  return name_end && g_str_has_prefix(name_end, ") R");
}

static ProcessResult await_child(const Process *process, Capture *capture, pid_t child) {
  double deadline = process->seconds > 0 ? clock_seconds() + process->seconds : INFINITY;
  bool is_brief = process->cpu_seconds > 0 && process->cpu_seconds < 1, is_spent = false;
  bool in_time = false;
  // The system's limit counts whole seconds.
  while (is_brief && !in_time && !is_spent && clock_seconds() < deadline &&
         capture->text[0]->len <= PROCESS_OUTPUT_LIMIT) {
    in_time = capture_until(capture, child, clock_seconds() + process->cpu_seconds / 4);
    is_spent = cpu_seconds_of(child) > process->cpu_seconds;
  }
  in_time = in_time || (!is_spent && capture_until(capture, child, deadline));
  // A busy machine must not make a hang. The limit on CPU time will end a child that is running.
  while (!in_time && !is_spent && process->cpu_seconds > 0 &&
         capture->text[0]->len <= PROCESS_OUTPUT_LIMIT && is_runnable(child))
    in_time = capture_until(capture, child, clock_seconds() + process->seconds);
  if (!in_time && process->cpu_seconds > 0) {
    kill(child, SIGXCPU); // LLVM answers this by printing where it is
    capture_until(capture, child, clock_seconds() + 0.5);
  }
  cleanup_end_child(child);
  int status = 0;
  struct rusage usage = {0};
  while (wait4(child, &status, 0, &usage) < 0 && errno == EINTR) {
  }
  // What is left fits the pipes, unless a process that left the group is still writing.
  for (int reads = 0; reads < 64 && capture_some(capture, 0); reads++) {
  }
  ProcessResult result = {
      .ending = WIFEXITED(status) ? PROCESS_EXITED : PROCESS_SIGNALLED,
      .status = WIFEXITED(status) ? WEXITSTATUS(status) : WTERMSIG(status),
      .cpu_seconds = usage.ru_utime.tv_sec + usage.ru_stime.tv_sec +
                     (usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) * 1e-6,
  };
  bool spent = process->cpu_seconds > 0 && result.cpu_seconds >= ceil(process->cpu_seconds);
  bool stopped = result.ending == PROCESS_SIGNALLED && result.status == SIGXCPU;
  if (!in_time || stopped || (spent && !process_succeeded(result)))
    result.ending = PROCESS_TIMED_OUT;
  return result;
}

static ProcessResult not_started(Arena *arena, const char *program, int cause) {
  return (ProcessResult){
      .ending = PROCESS_NOT_STARTED,
      .output = "",
      .errors = arena_printf(arena, "cannot run %s: %s", program, g_strerror(cause)),
  };
}

ProcessResult process_run(Arena *arena, const Process *process) {
  const char *name = process->words.items[0];
  g_autofree char *program = strchr(name, '/') ? g_strdup(name) : g_find_program_in_path(name);
  if (!program)
    return not_started(arena, name, ENOENT);
  g_auto(GStrv) environment = child_environment(arena, process->environment);
  Launch launch = {.process = process, .program = program, .environment = environment};
  launch.arguments = NEW(arena, char *, process->words.count + 1);
  memcpy(launch.arguments, process->words.items, process->words.count * sizeof(char *));

  int input = open_input(process->input, process->input_size), output[2] = {-1, -1},
      errors[2] = {-1, -1};
  pid_t child = -1;
  if (input < 0 || pipe2(output, O_CLOEXEC) || pipe2(errors, O_CLOEXEC)) {
    launch.failure = errno;
  } else {
    memcpy(launch.streams, (int[]){input, output[1], errors[1]}, sizeof launch.streams);
    child = cleanup_start_child(start_child, &launch);
  }
  close(input);
  close(output[1]);
  close(errors[1]);

  g_autoptr(GString) printed = g_string_new("");
  g_autoptr(GString) logged = g_string_new("");
  Capture capture = {{{output[0], POLLIN, 0}, {errors[0], POLLIN, 0}}, {printed, logged}};
  ProcessResult result = child > 0 ? await_child(process, &capture, child) : (ProcessResult){0};
  close(capture.pipes[0].fd);
  close(capture.pipes[1].fd);
  if (launch.failure)
    return not_started(arena, name, launch.failure);
  result.output = arena_copy(arena, printed->str, printed->len + 1);
  result.output_size = printed->len;
  result.errors = arena_copy(arena, logged->str, logged->len + 1);
  return result;
}

const char *program_find(Arena *arena, const char *name, const char *package, const char **error) {
  g_autofree char *found = g_find_program_in_path(name);
  if (!found) {
    *error =
        arena_printf(arena, "cannot find %s; on Debian, install the package %s", name, package);
    return NULL;
  }
  g_autofree char *absolute = g_canonicalize_filename(found, NULL);
  return arena_strdup(arena, absolute);
}
