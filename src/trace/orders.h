/* The orders that tell a twin which work-items to trace, and how far. They open the buffer that the
 * traces are written into: OpenCL/trace/layout.h describes both. */
#ifndef CLASSERT_TRACE_ORDERS_H
#define CLASSERT_TRACE_ORDERS_H

#include "sites/table.h"

#include <stdint.h>

/* Where a trace ends, if not with its work-item. Starts zeroed. */
struct trace_stop {
    enum { STOP_NEVER, STOP_AT_FAILURE, STOP_AT_ACCESS } sort;

    /* Where the operation stands in the program's own text. For an access, `function` may be NULL,
     * and any statement then counts. */
    const char *function;
    unsigned line;

    /* Only for a failure. */
    enum kind kind;
    const char *expression;

    /* Only for an access. The offsets are in bytes. */
    enum access_mode access;
    const char *object;
    long long start, end;
};

struct trace_order {
    bool is_for_all; /* nothing is traced, and the device only names the first work-item to stop */
    uint64_t item[3];
    struct trace_stop stop;
};

/* The host's copy of the buffer. The caller fills in the first three members, and zeroes the rest.
 */
struct trace_buffer {
    const struct trace_order *orders;
    size_t count;
    size_t bytes; /* that the traces share */

    uint64_t *words;
    size_t head_words, all_words; /* the slots follow the head */
    size_t room;                  /* how many slots each order has */
};

/* Writes the head, for a twin with this table. Returns false for lack of memory. */
bool trace_buffer_start(struct trace_buffer *buffer, const struct site_table *table);
void trace_buffer_free(struct trace_buffer *buffer);

/* What the device has done with one order. */
struct trace_progress {
    size_t first_word; /* of the order's slots */
    size_t used, next; /* in slots: how many are written, and the oldest of a ring that is full */
    uint64_t stopped;  /* how many work-items have */
    const uint64_t *item; /* the first of those */
};

/* This needs only the head to have been read back. A kernel can write anywhere, so it makes sure
 * that the slots lie in the buffer. */
struct trace_progress trace_buffer_progress(const struct trace_buffer *buffer, size_t order);

#endif
