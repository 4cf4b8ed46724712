/* A launch as one line of a recording. docs/recordings.md has the format, which users store. */
#ifndef CLASSERT_RECORDING_LINES_H
#define CLASSERT_RECORDING_LINES_H

#include "base/pool.h"
#include "base/schema.h"
#include "recording/digest.h"

#include <stdio.h>

/* A buffer or an image that the launch may have written, as the launch has left it. */
struct recorded_result {
    const char *name, *type; /* of the parameter and of its elements, with no spaces */
    size_t size;
    struct digest digest;

    /* The hash from before the launch. It is kept only with no data, and only for the first launch
     * on bytes that the host has given, some of which it may never have set. */
    bool has_before;
    uint64_t before;

    /* Offsets in the process's data: of the bytes, and of a bit for each of their numbers that is
     * set if the launch has changed that number. */
    bool has_data;
    uint64_t data, changed;
};

/* No text has a tab or a line end. */
struct recorded_launch {
    uint64_t number;
    unsigned thread;
    const char *kernel, *range, *arguments, *host;
    const char *why_not; /* why the launch has no results, or NULL */
    ARRAY(struct recorded_result) results;
};

/* The lines that are no launches. The first is followed by a name, for the launches after it. */
#define LINE_DEVICE "device\t"
#define LINE_COMMAND "command\t"
#define LINE_END "end"

void line_put(FILE *out, const struct recorded_launch *launch);

/* Cuts up the line, into which the launch then points. Returns false if it is no launch. */
bool line_read(char *line, struct recorded_launch *launch, struct pool *pool);

#endif
