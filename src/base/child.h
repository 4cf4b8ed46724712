/* Runs a helper program with its standard streams in memory, so that neither side can block. */
#ifndef CLASSERT_BASE_CHILD_H
#define CLASSERT_BASE_CHILD_H

#include <stdbool.h>
#include <sys/types.h>

struct child {
    pid_t pid;
    int output, errors;
};

/* Fails with the cause in errno. */
bool child_start(struct child *child, char *const *command, const char *input, size_t size);

/* Waits, killing a child that takes longer than `seconds`, and hands over both streams, to free.
 * Returns the wait status, which is 0 if the host ignores SIGCHLD or has reaped the child. */
int child_finish(struct child *child, int seconds, char **output, char **errors);

#endif
