/* Gets a program instrumented for one device: from the cache, or by running the instrumenter, with
 * a probe whenever it needs more of the device's macros. instrument/main.c has the protocol. */
#ifndef CLASSERT_RUNTIME_INSTRUMENTER_H
#define CLASSERT_RUNTIME_INSTRUMENTER_H

#include "base/child.h"
#include "runtime/driver.h"

#include <jansson.h>

struct job {
    cl_context context;
    cl_device_id device;
    unsigned checks;
    bool separate; /* the program is compiled now and linked later */

    json_t *request, *answer;
    char *probe_options, *identity, *key;
    struct child child;
    bool running;
};

/* Fill in the first four members and zero the rest. The work goes on beside the caller's.
 * `source` is packed, and `headers` is the request's or NULL. */
void job_start(struct job *job, json_t *source, const char *options, json_t *headers);

/* The same for the "unit" and "twin_options" of an earlier answer. */
void job_restart(struct job *job, const json_t *earlier);

/* Returns the answer, with "twin_options" and "separate" added; or {error}; or NULL for lack of
 * memory. */
json_t *job_finish(struct job *job);
void job_abandon(struct job *job);

#endif
