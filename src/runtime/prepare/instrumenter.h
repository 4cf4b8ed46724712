/* Gets a program instrumented for one device: from the cache, or by running the instrumenter. When
 * that asks for more of the device's macros, they are probed and it is run again. If it fails, it
 * is run again with fewer checks. */
#ifndef CLASSERT_RUNTIME_PREPARE_INSTRUMENTER_H
#define CLASSERT_RUNTIME_PREPARE_INSTRUMENTER_H

#include "base/child.h"
#include "runtime/driver.h"
#include "runtime/prepare/instrumented.h"

struct job {
    /* The caller fills in these, and zeroes the rest. In the request, it fills in `checks`,
     * `separate` and `insertions`, and for job_start also `source` and `headers`, which must
     * outlast the job. */
    cl_context context;
    cl_device_id device;
    struct request request;

    struct pool pool;
    const char *options, *twin_options, *probe_options;
    const char *identity; /* of the device and the options, from probe_identity */
    const char *key;      /* in the cache */
    const char *error;
    const char *why_fewer; /* the error that led to a try with fewer checks, or NULL */
    macro_array *macros;
    struct answer *answer;
    void *recipe_owner;
    struct child child;
    bool running;
    int probes;
};

/* The work goes on in another process, beside the caller's. */
void job_start(struct job *job, const char *options);

/* The same for a program that was preprocessed earlier. `owner` is from schema_read, and holds the
 * recipe. */
void job_start_from(struct job *job, const struct recipe *recipe, void *owner);

/* The same for the request's `linked` units, which the caller has filled in. */
void job_start_linked(struct job *job);

/* If none of the device's macros is known, a probe is sure to be needed, and this makes it now. The
 * instrumenter then works beside the caller's own build, and not after it. Drivers compile one
 * program at a time, so a probe on another thread would gain nothing. */
void job_probe_first(struct job *job);

/* One of these ends every job. job_finish returns NULL only for lack of memory. */
struct instrumented *job_finish(struct job *job);
void job_abandon(struct job *job);

#endif
