#include "base/os.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static constexpr int CHILD_CHANNEL = 3;

static volatile sig_atomic_t interrupted;

double cg_os_seconds()
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

cg_path cg_os_own_path()
{
    cg_path path;
    ssize_t length = readlink("/proc/self/exe", path.text, sizeof path.text - 1);
    path.text[length > 0 ? length : 0] = '\0';
    return path;
}

cg_path cg_os_code_path()
{
    static const char here = 0;
    Dl_info info;
    return cg_os_resolve(dladdr(&here, &info) ? info.dli_fname : "");
}

void (*cg_os_function(const char *name))()
{
    union {
        void *address;
        void (*function)();
    } found = {dlsym(RTLD_DEFAULT, name)};
    return found.function;
}

cg_path cg_os_shared_path(const char *name)
{
    cg_path programs = cg_path_parent(cg_os_own_path().text);
    return cg_path_of("%s/share/clgauge/%s", cg_path_parent(programs.text).text, name);
}

static const char **environment_with(const char *const *settings)
{
    size_t inherited = 0, added = 0;
    while (environ[inherited])
        inherited++;
    while (settings[added])
        added++;
    const char **merged = calloc(inherited + added + 1, sizeof *merged);
    if (!merged)
        return nullptr;
    memcpy(merged, settings, added * sizeof *merged);
    for (size_t i = 0, count = added; i < inherited; i++) {
        bool overridden = false;
        for (size_t k = 0; k < added; k++)
            overridden |= strncmp(environ[i], settings[k], strcspn(settings[k], "=") + 1) == 0;
        if (!overridden)
            merged[count++] = environ[i];
    }
    return merged;
}

/* Returns 0 or an errno value. */
static int start(cg_process *process, int child_end, const char *const *argv,
                 const char *const *settings)
{
    const char **environment = environment_with(settings);
    if (!environment)
        return ENOMEM;
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, process->log, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&files, process->log, STDERR_FILENO);
    posix_spawn_file_actions_adddup2(&files, child_end, CHILD_CHANNEL);
    posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);

    /* In a group of its own, the child and the compilers it starts can be killed together, and
     * Ctrl-C reaches only the parent, which would otherwise record it as a crash. */
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);

    int failure = posix_spawnp(&process->pid, argv[0], &files, &attributes, (char *const *)argv,
                               (char *const *)environment);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    free(environment);
    return failure;
}

bool cg_os_spawn(cg_process *process, const char *const *argv, const char *const *settings)
{
    int ends[2];
    *process = (cg_process){};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return false;
    process->channel = ends[0];
    process->log = memfd_create("clgauge-log", MFD_CLOEXEC);
    bool logging = process->log >= 0 && fcntl(process->log, F_SETFL, O_APPEND) == 0;
    int failure = logging ? start(process, ends[1], argv, settings) : errno;
    close(ends[1]);
    if (failure) {
        close(process->channel);
        close(process->log);
        *process = (cg_process){};
    }
    errno = failure;
    return !failure;
}

static bool has_ended(int pid)
{
    /* WNOWAIT keeps the process id, and so its group's, from being reused before the kill. */
    siginfo_t info = {};
    return waitid(P_PID, (id_t)pid, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid;
}

static void await_end(int pid, double seconds, bool interruptible)
{
    double deadline = cg_os_seconds() + seconds;
    while (!has_ended(pid) && cg_os_seconds() < deadline && !(interruptible && interrupted))
        cg_os_sleep(0.001);
}

bool cg_os_stop(cg_process *process, double grace_s, cg_label *ending)
{
    if (!process->pid)
        return false;
    close(process->channel);
    await_end(process->pid, grace_s, true);
    kill(-process->pid, SIGKILL);
    /* A process stuck in a kernel driver outlives SIGKILL, and must not hold up the run. */
    await_end(process->pid, 5, false);

    int status = 0;
    bool reaped = waitpid(process->pid, &status, WNOHANG) == process->pid;
    process->pid = 0;
    if (ending && reaped && WIFEXITED(status))
        cg_format(ending->text, sizeof ending->text, "exit status %d", WEXITSTATUS(status));
    else if (ending)
        cg_format(ending->text, sizeof ending->text, "%s",
                  reaped ? strsignal(WTERMSIG(status)) : "stuck in the kernel");
    return reaped && status == 0;
}

void cg_os_forget(cg_process *process)
{
    cg_os_stop(process, 0, nullptr);
    if (process->log)
        close(process->log);
    *process = (cg_process){};
}

void cg_os_take_log(const cg_process *process, char *out, size_t capacity)
{
    ssize_t length = 0;
    if (process->log) {
        off_t from = lseek(process->log, 0, SEEK_END) - (off_t)(capacity - 1);
        length = pread(process->log, out, capacity - 1, from > 0 ? from : 0);
        if (ftruncate(process->log, 0) != 0 || length < 0)
            length = 0;
    }
    out[length] = '\0';
}

int cg_os_join_parent()
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    fcntl(CHILD_CHANNEL, F_SETFD, FD_CLOEXEC);
    /* A parent that died before the line above sends no signal, but its end has closed. */
    struct pollfd channel = {.fd = CHILD_CHANNEL};
    return poll(&channel, 1, 0) == 0 ? CHILD_CHANNEL : -1;
}

bool cg_os_send(int channel, const void *data, size_t bytes)
{
    for (const char *at = data; bytes > 0;) {
        ssize_t sent = send(channel, at, bytes, MSG_NOSIGNAL);
        if (sent < 0 && errno != EINTR)
            return false;
        if (sent > 0) {
            at += sent;
            bytes -= (size_t)sent;
        }
    }
    return true;
}

cg_io cg_os_receive(int channel, void *data, size_t bytes, double deadline_s)
{
    for (char *at = data; bytes > 0;) {
        if (interrupted)
            return CG_IO_INTERRUPTED;
        /* Waiting in slices bounds the delay of a signal that comes just before the poll. */
        double left_s = fmax(0, deadline_s - cg_os_seconds());
        struct pollfd readable = {.fd = channel, .events = POLLIN};
        int ready = poll(&readable, 1, (int)ceil(1000 * fmin(left_s, 0.5)));
        if (ready == 0 && left_s == 0)
            return CG_IO_TIMEOUT;
        if (ready <= 0)
            continue;
        ssize_t got = read(channel, at, bytes);
        if (got <= 0)
            return CG_IO_CLOSED;
        at += got;
        bytes -= (size_t)got;
    }
    return CG_IO_DONE;
}

static void note_interrupt(int)
{
    interrupted = 1;
}

void cg_os_catch_interrupts()
{
    struct sigaction action = {.sa_handler = note_interrupt, .sa_flags = SA_RESTART};
    sigaction(SIGINT, &action, nullptr);
    sigaction(SIGTERM, &action, nullptr);
    /* A file size limit then fails the write, as a full disk does. */
    signal(SIGXFSZ, SIG_IGN);
}

bool cg_os_interrupted()
{
    return interrupted;
}

const char *cg_os_library_problem(const char *library)
{
    return dlopen(library, RTLD_NOW | RTLD_LOCAL) ? nullptr : dlerror();
}

typedef struct {
    pthread_t id;
    size_t index;
    void (*work)(size_t index, void *context);
    void *context;
} thread;

static void *run_thread(void *argument)
{
    const thread *self = argument;
    self->work(self->index, self->context);
    return nullptr;
}

bool cg_os_in_threads(size_t count, void (*work)(size_t index, void *context), void *context)
{
    thread threads[CG_MOST_THREADS];
    size_t started = 0;
    int failure = count > CG_MOST_THREADS ? EINVAL : 0;
    for (; started < count && !failure; started += !failure) {
        threads[started] = (thread){.index = started, .work = work, .context = context};
        failure = pthread_create(&threads[started].id, nullptr, run_thread, &threads[started]);
    }
    while (started)
        pthread_join(threads[--started].id, nullptr);
    errno = failure;
    return !failure;
}
