/* Runs a helper program with its standard streams in memory, so that neither side can block. */
#ifndef CLASSERT_BASE_CHILD_H
#define CLASSERT_BASE_CHILD_H

#include <stdbool.h>
#include <sys/types.h>

struct child {
    pid_t pid;
    int output, errors;
};

/* These fail with the cause in errno. child_spawn gives the child these three as its standard
 * streams. A child that `uses_opencl` keeps the environment whole, as a driver may need all of it.
 */
bool child_spawn(pid_t *child, char *const *command, const int *streams, bool uses_opencl);
bool child_start(struct child *child, char *const *command, const char *input, size_t size);

/* Waits, killing a child that takes longer than `seconds`, and hands over both streams, to free.
 * Returns the wait status, which is 0 if the host ignores SIGCHLD or has reaped the child. */
int child_finish(struct child *child, int seconds, char **output, char **errors);

#endif
