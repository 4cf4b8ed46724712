/* The traces of one launch, from their orders to their steps. The launch is either a replay, or the
 * host's own with `tracing` as its state for the trace. */
#ifndef CLASSERT_RUNTIME_TRACE_TRACED_H
#define CLASSERT_RUNTIME_TRACE_TRACED_H

#include "runtime/checks/trace.h"
#include "runtime/replay/replay.h"
#include "trace/trace.h"

enum { MOST_TRACED = 64 };

struct traced {
    struct trace_order orders[MOST_TRACED];
    struct tracing tracing;
    struct rerun rerun;
    uint64_t launch; /* its number, as the user knows it */
    unsigned dimensions;
};

/* Under `classert test`, each test counts its launches from 1. */
void traced_restart_numbers(void);
uint64_t traced_number(const struct launch *launch);

/* Starts with no orders. Free the result with traced_free. */
void traced_start(struct traced *traced, const struct launch *launch);
void traced_free(struct traced *traced);

/* Returns a zeroed order, or NULL if there are too many. */
struct trace_order *traced_add(struct traced *traced);

/* These return NULL, or why there are no traces. traced_fetch is for the host's own launch, once
 * that has ended. traced_replay runs the launch with these checks besides those that keep it from
 * doing harm, and shows its faults to `rerun.watcher`. It leaves `results` as replay_run does. */
const char *traced_fetch(struct traced *traced, cl_command_queue queue);
const char *traced_replay(struct traced *traced, const struct replay *replay, unsigned checks,
                          struct copies *results);

/* Free the result with trace_free, before `traced`. */
struct trace traced_decode(const struct traced *traced, size_t order);

/* An order that only finds the work-items that write to these bytes of a buffer. */
struct trace_order order_for_writers(const char *buffer, size_t offset, size_t size);

/* Which work-items write to some bytes of an argument's buffer. */
struct writers {
    uint64_t count;
    uint64_t first[3]; /* the id of the one that ended first */
};

/* Runs the launch again to find them. `traced` must have no orders. */
const char *traced_find_writers(struct traced *traced, const struct replay *replay,
                                cl_uint argument, size_t offset, size_t size,
                                struct writers *writers);

#endif
