#include "base/child.h"

#include "base/files.h"

#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

/* The CUDA toolkit's loader cuts this variable at its first colon, in place. */
static const char drivers_name[] = "OCL_ICD_FILENAMES=";
static char *drivers_at_start;

static bool sets(const char *variable, const char *name)
{
    return !strncmp(variable, name, strlen(name));
}

__attribute__((constructor)) static void remember_drivers(void)
{
    for (char **variable = environ; variable && *variable && !drivers_at_start; variable++)
        if (sets(*variable, drivers_name))
            drivers_at_start = strdup(*variable);
}

/* Preloads are meant for the host, and the include paths of its C compiler are not the driver's. */
static char **child_environment(bool uses_opencl)
{
    size_t count = 0;
    while (environ && environ[count])
        count++;
    char **kept = calloc(count + 1, sizeof *kept), **out = kept;
    for (size_t i = 0; kept && i < count; i++) {
        char *variable = environ[i];
        if (drivers_at_start && sets(variable, drivers_name) && sets(drivers_at_start, variable))
            variable = drivers_at_start;
        if (uses_opencl || !(sets(variable, "LD_PRELOAD=") || sets(variable, "CPATH=") ||
                             sets(variable, "C_INCLUDE_PATH=")))
            *out++ = variable;
    }
    return kept;
}

bool child_spawn(pid_t *child, char *const *command, const int *streams, bool uses_opencl)
{
    char **environment = child_environment(uses_opencl);
    if (streams[0] < 0 || streams[1] < 0 || streams[2] < 0 || !environment) {
        free(environment);
        return false;
    }
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (int i = 0; i < 3; i++)
        posix_spawn_file_actions_adddup2(&actions, streams[i], i);
    const int cause = posix_spawnp(child, command[0], &actions, NULL, command, environment);
    posix_spawn_file_actions_destroy(&actions);
    free(environment);
    errno = cause;
    return !cause;
}

bool child_start(struct child *child, char *const *command, const char *input, size_t size)
{
    int streams[] = {file_in_memory(input, size), file_in_memory("", 0), file_in_memory("", 0)};
    const int cause = child_spawn(&child->pid, command, streams, false) ? 0 : errno;
    for (int i = 0; i < (cause ? 3 : 1); i++)
        if (streams[i] >= 0)
            close(streams[i]);
    child->output = streams[1];
    child->errors = streams[2];
    errno = cause;
    return !cause;
}

int child_finish(struct child *child, int seconds, char **output, char **errors)
{
    const struct timespec pause = {.tv_nsec = 500000};
    time_t deadline = time(NULL) + seconds;
    int status = 0;
    while (waitpid(child->pid, &status, WNOHANG) == 0) {
        if (time(NULL) >= deadline)
            kill(child->pid, SIGKILL);
        nanosleep(&pause, NULL);
    }
    *output = file_read_descriptor(child->output, NULL);
    *errors = file_read_descriptor(child->errors, NULL);
    close(child->output);
    close(child->errors);
    return status;
}
