/* The trace's side in a launch: it gives the twin a buffer with the orders. runtime/trace/ decides
 * what is traced, and reads that buffer back. */
#ifndef CLASSERT_RUNTIME_CHECKS_TRACE_H
#define CLASSERT_RUNTIME_CHECKS_TRACE_H

#include "runtime/driver.h"
#include "runtime/prepare/instrumented.h"
#include "trace/orders.h"

/* A launch's state for this check. A launch that has none traces no work-item. */
struct tracing {
    struct trace_buffer copy;

    /* These are NULL until a twin has been given the buffer. */
    cl_mem buffer;
    struct instrumented *program;
    const struct kernel_entry *kernel;
};

/* Leaves only what the caller has filled in, so the tracing can be used again. */
void tracing_clear(struct tracing *tracing);

#endif
