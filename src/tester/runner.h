/* Runs one file's tests, each on every device in turn, and prints their results. It makes no OpenCL
 * call itself: there is a worker for each device. */
#ifndef CLASSERT_TESTER_RUNNER_H
#define CLASSERT_TESTER_RUNNER_H

#include "sites/protocol.h"
#include "tester/tap.h"

#include <regex.h>

/* Seconds that a launch may take, unless the file or the user says otherwise. */
#define USUAL_TIMEOUT "10"

struct runner {
    text_array devices;  /* at least one; NULL stands for the usual one */
    text_array flags;    /* -I and -D */
    const char *options; /* the user's, as CLASSERT_OPTIONS has them */
    ARRAY(regex_t) filters;
    bool live, lists, names_files;

    struct tap tap;
    unsigned listed;
};

/* Returns NULL, or why nothing at all can run, to free. */
char *runner_run(struct runner *runner, const char *path);

#endif
