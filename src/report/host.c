#include "report/host.h"

#include "base/lock.h"
#include "base/set.h"
#include "stacks/frames.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static const char *quote(struct fault *fault, const char *line)
{
    enum { LONGEST = 400 };
    size_t length = strcspn(line, "\r\n");
    return fault_text(fault, "%.*s", length < LONGEST ? (int)length : LONGEST, line);
}

static const char *read_line(struct fault *fault, const char *path, unsigned number)
{
    struct stat about;
    FILE *file = !stat(path, &about) && S_ISREG(about.st_mode) ? fopen(path, "re") : NULL;
    char *line = NULL;
    size_t room = 0;
    if (!file)
        return "";
    while (number && getline(&line, &room, file) >= 0)
        number--;
    fclose(file);
    const char *text = number || !line ? "" : quote(fault, line);
    free(line);
    return text;
}

PROCESS_LOCK(lock);

/* A fault that repeats quotes the same lines again and again. */
static const char *source_line(struct fault *fault, const struct frame *frame)
{
    static struct set *known;
    const char *key = fault_text(fault, "%u %s", frame->line, frame->file), *text;
    pthread_mutex_lock(&lock);
    struct set *member = fault->pool.failed ? NULL : set_add(&known, key);
    if (member && member->pointer)
        text = fault_text(fault, "%s", (const char *)member->pointer);
    else
        text = read_line(fault, frame->file, frame->line);
    if (member && !member->pointer && !fault->pool.failed)
        member->pointer = strdup(text);
    pthread_mutex_unlock(&lock);
    return text;
}

struct location host_frame_place(struct fault *fault, const struct frame *frame)
{
    struct location at = {.file = "", .function = "", .source = ""};
    if (!frame)
        return at;
    at.function = fault_text(fault, "%s", frame->function);
    at.line = frame->line;
    at.path = frame->line || !*frame->module ? frame->file : frame->module;
    at.file =
        frame->line || !*frame->module
            ? fault_text(fault, "%s", host_short_path(frame->file))
            : fault_text(fault, "%s+%#zx", host_short_path(frame->module), (size_t)frame->offset);
    return at;
}

struct location host_place(struct fault *fault, const struct stack *stack)
{
    return host_frame_place(fault, stack_line(stack));
}

struct location host_frame_location(struct fault *fault, const struct frame *frame)
{
    struct location at = host_frame_place(fault, frame);
    if (at.line)
        at.source = source_line(fault, frame);
    return at;
}

struct location fault_host_location(struct fault *fault, const struct stack *stack)
{
    return host_frame_location(fault, stack_line(stack));
}
