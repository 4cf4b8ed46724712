#include "report/output.h"

#include "base/files.h"
#include "base/text.h"
#include "report/overwrite.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* If the host has closed standard error, the next file that it opens takes that number. */
static bool has_standard_error = true;

static bool append(const char *pattern, bool afresh, const char *text, size_t size)
{
    char path[PATH_MAX];
    if (!options_expand_path(pattern, path))
        return false;
    int emptying = afresh && !overwrite_is_stream(path) ? O_TRUNC : 0;
    int descriptor =
        file_lift(open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC | emptying, 0666));
    bool written = descriptor >= 0 && file_write(descriptor, text, size);
    int cause = errno;
    if (descriptor >= 0)
        close(descriptor);
    errno = cause;
    return written;
}

char *output_start(const struct options *options, bool first)
{
    has_standard_error = fcntl(STDERR_FILENO, F_GETFD) >= 0;
    const char *paths[] = {options->json, options->log};
    for (int i = 0; i < 2; i++)
        if (paths[i] && !append(paths[i], first, "", 0))
            return text_format("cannot write %s: %s", paths[i], strerror(errno));
    return NULL;
}

/* A reader that has gone away must not end the host with SIGPIPE. */
static void write_standard_error(const char *text, size_t size)
{
    sigset_t broken_pipe, before;
    sigemptyset(&broken_pipe);
    sigaddset(&broken_pipe, SIGPIPE);
    pthread_sigmask(SIG_BLOCK, &broken_pipe, &before);
    if (has_standard_error && !file_write(STDERR_FILENO, text, size) && errno == EPIPE)
        sigtimedwait(&broken_pipe, NULL, &(struct timespec){0});
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

static void complain(const char *path)
{
    char *message = text_format("classert: cannot write %s: %s\n", path, strerror(errno));
    if (message)
        write_standard_error(message, strlen(message));
    free(message);
}

void output_text(const struct options *options, const char *text, size_t size)
{
    if (!size || (options->log && append(options->log, false, text, size)))
        return;
    if (options->log)
        complain(options->log);
    write_standard_error(text, size);
}

void output_json(const struct options *options, const char *text, size_t size)
{
    if (size && options->json && !append(options->json, false, text, size))
        complain(options->json);
}

bool output_has_colour(const struct options *options)
{
    const char *refusal = getenv("NO_COLOR"), *terminal = getenv("TERM");
    return !options->log && isatty(STDERR_FILENO) && !(refusal && *refusal) &&
           !(terminal && !strcmp(terminal, "dumb"));
}
