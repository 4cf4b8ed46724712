/* The device that a reference worker runs on, and the programs that it has built there. The worker
 * is a host like any other, so its calls go through the library's hooks. */
#ifndef CLASSERT_RUNTIME_REFERENCE_WORKER_STATION_H
#define CLASSERT_RUNTIME_REFERENCE_WORKER_STATION_H

#include "base/pool.h"
#include "base/set.h"
#include "reference/protocol.h"

#include <CL/cl.h>

/* Starts zeroed. */
struct station {
    cl_device_id device;
    cl_context context;
    cl_command_queue queue;
    char *title; /* such as "1:0 (its name)" */
    struct set *programs;
};

/* One order, while it is carried out. */
struct errand {
    struct station *station;
    const struct launch_order *order;
    struct launch_reply reply;
    struct pool pool;
};

/* Sets the reply, and returns false. */
bool errand_fail(struct errand *errand, enum news news, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* These set the reply if they fail. The station keeps what they make. */
bool station_open(struct errand *errand);
cl_program station_program(struct errand *errand);

#endif
