#include "runtime/process.h"

#include "base/text.h"
#include "runtime/files.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { POLL_MILLISECONDS = 5, DYING_MILLISECONDS = 1000, OUTPUT_SIZE = 3000 };

typedef struct Process {
    Command *command;
    pid_t id; /* also its group's; 0 while none runs */
    int pipe; /* its standard output and error */
    size_t length;
    char output[OUTPUT_SIZE];
} Process;

/* Keeps what there is room for. False once every writer has gone. */
static bool read_output(Process *process) {
    char chunk[OUTPUT_SIZE];
    ssize_t count = read(process->pipe, chunk, sizeof chunk);
    if (count <= 0)
        return count < 0 && errno == EINTR;
    size_t room = OUTPUT_SIZE - process->length;
    size_t kept = (size_t)count < room ? (size_t)count : room;
    memcpy(process->output + process->length, chunk, kept);
    process->length += kept;
    return true;
}

static void drain(Process *process, int milliseconds) {
    struct pollfd watched = {.fd = process->pipe, .events = POLLIN};
    while (poll(&watched, 1, milliseconds) > 0 && read_output(process))
        continue;
}

static pid_t reap(const Process *process, int *status, int options) {
    pid_t result;
    do
        result = waitpid(process->id, status, options);
    while (result < 0 && errno == EINTR);
    return result;
}

/* The whole group goes, since the driver leaves the work to children. Their end of the pipe
 * closes when they are dead, and only then is the workspace safe to remove. */
static void stop(void *data) {
    Process *process = data;
    if (!process->id)
        return;
    if (reap(process, NULL, WNOHANG) == 0) {
        kill(-process->id, SIGKILL);
        reap(process, NULL, 0);
        drain(process, DYING_MILLISECONDS);
    }
    close(process->pipe);
    process->id = 0;
}

/* A group of its own can be killed as one, and is spared the terminal's Ctrl-C, which the host
 * may well survive. Whatever the host did to its signals is undone. */
static int spawn(pid_t *id, char *const *words, char *const *environment, int output) {
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    sigset_t none;
    sigset_t all;
    sigemptyset(&none);
    sigfillset(&all);
    posix_spawn_file_actions_init(&actions);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setsigdefault(&attributes, &all);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK |
                                              POSIX_SPAWN_SETSIGDEF);
    bool is_ready =
        posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO) == 0 &&
        posix_spawn_file_actions_adddup2(&actions, output, STDERR_FILENO) == 0 &&
        posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0) == 0;
    int error =
        is_ready ? posix_spawn(id, words[0], &actions, &attributes, words, environment) : ENOMEM;
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

static char *const *null_terminated(StringList strings) {
    StringList copy = LIST_COPY(scratch(), strings);
    PUSH(scratch(), &copy, NULL);
    return (char *const *)copy.items;
}

static char *const *child_environment(Settings settings, const char *workspace) {
    static const char prefix[] = "TMPDIR=";
    StringList variables = {0};
    PUSH(scratch(), &variables, format_string("%s%s", prefix, workspace));
    FOR_EACH (variable, settings.variables)
        if (strncmp(variable, prefix, strlen(prefix)) != 0)
            PUSH(scratch(), &variables, variable);
    return null_terminated(variables);
}

static const char *role_of(const Command *command) {
    return command->role ? command->role : "the C compiler";
}

static void start(Process *process, Command *command, char *const *environment) {
    char *const *words = null_terminated(command->words);
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        fail(status_of_errno(PLM_ERROR_COMPILER), "cannot start %s '%s': %m", role_of(command),
             words[0]);
    pid_t id = 0;
    int error = spawn(&id, words, environment, ends[1]);
    close(ends[1]);
    if (error) {
        close(ends[0]);
        errno = error;
        fail(status_of_errno(PLM_ERROR_COMPILER), "cannot start %s '%s': %m", role_of(command),
             words[0]);
    }
    *process = (Process){.command = command, .id = id, .pipe = ends[0]};
}

/* `status` is 0 if it is not known. */
static void check_outcome(const Command *command, int status) {
    const char *outcome;
    if (WIFSIGNALED(status))
        outcome = format_string("was killed by signal %d", WTERMSIG(status));
    else if (WEXITSTATUS(status) != 0)
        outcome = format_string("failed with exit status %d", WEXITSTATUS(status));
    else if (command->product && access(command->product, F_OK) != 0)
        outcome = "failed to make its output file";
    else
        return;
    fail(PLM_ERROR_COMPILER, "%s '%s' %s%s%s", role_of(command), command->words.items[0], outcome,
         *command->output ? ":\n" : "", command->output);
}

/* Whether the process has ended. The pipe's end tells at once, but a daemon that the compiler
 * started or a fork of the host may hold the pipe open. */
static bool advance(Process *process, bool is_readable) {
    bool is_closed = is_readable && !read_output(process);
    int status = 0;
    if (reap(process, &status, WNOHANG) == 0) {
        enum { EXIT_MICROSECONDS = 100 };
        if (is_closed)
            usleep(EXIT_MICROSECONDS);
        return false;
    }
    drain(process, 0);
    close(process->pipe);
    process->id = 0;
    process->command->output = arena_string(scratch(), process->output, process->length);
    check_outcome(process->command, status);
    return true;
}

void commands_run(Command *commands, int count, int parallel, Settings settings,
                  const char *workspace) {
    int width = parallel < count ? parallel : count;
    char *const *environment = child_environment(settings, workspace);
    Process *processes = NEW_ARRAY(scratch(), Process, width);
    struct pollfd *watched = NEW_ARRAY(scratch(), struct pollfd, width);
    for (int slot = 0; slot < width; slot++)
        job_defer(stop, &processes[slot]);
    for (int started = 0, ended = 0; ended < count;) {
        job_poll();
        for (int slot = 0; slot < width; slot++) {
            Process *process = &processes[slot];
            if (!process->id && started < count)
                start(process, &commands[started++], environment);
            watched[slot] = (struct pollfd){process->id ? process->pipe : -1, POLLIN, 0};
        }
        poll(watched, (nfds_t)width, POLL_MILLISECONDS);
        for (int slot = 0; slot < width; slot++)
            if (processes[slot].id)
                ended += advance(&processes[slot], watched[slot].revents != 0);
    }
}

static bool is_program(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) && access(path, X_OK) == 0;
}

const char *program_find(Settings settings, const char *name) {
    if (strchr(name, '/'))
        return is_program(name) ? name : NULL;
    const char *folders = setting_text(settings, "PATH");
    for (const char *folder = folders ? folders : "/usr/bin:/bin"; *folder;) {
        int length = (int)strcspn(folder, ":");
        const char *path = format_string("%.*s/%s", length, folder, name);
        if (length && is_program(path))
            return path;
        folder += length + (folder[length] == ':');
    }
    return NULL;
}
