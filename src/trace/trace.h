/* A trace: the steps that one work-item took in one launch. Values stay as the device's bytes, so
 * that two traces can be compared, and words.h turns them into text. */
#ifndef CLASSERT_TRACE_TRACE_H
#define CLASSERT_TRACE_TRACE_H

#include "report/fault.h"
#include "trace/orders.h"

/* Where a pointer leads. */
struct trace_address {
    uint32_t object; /* an id without its flags, as in sites/layout.h */
    int64_t offset;  /* in bytes; the address itself if the object is not known */
};

/* One thing that a step has read, assigned or worked out. */
struct trace_value {
    const struct value_entry *entry;

    /* As many bytes as trace_value_size says; for a pointer, a struct trace_address. `earlier` is
     * what an update has found. Each is NULL if it was not recorded. */
    unsigned char *bytes, *earlier;

    /* For an access: the element that its pointer led to, and the numbers for its pattern. */
    bool has_element;
    struct trace_address element;
    uint64_t *indices;

    struct trace_value *prev, *next;
};

/* One run of a statement. Steps are in the order in which they ended, so those of a function come
 * before the step that called it. */
struct step {
    const struct statement_entry *statement;
    uint64_t number;      /* from 1, counting the steps that were lost */
    uint64_t lost_before; /* how many steps found no room, just before this one */
    unsigned path, depth; /* the number of the chain of calls, and its length */

    struct trace_value *values; /* in the order in which they were evaluated */
    const struct trace_value *outcome;
    /* For each of the statement's `reads`, the variable's last assignment; or NULL if the variable
     * has had none, or that was lost. */
    const struct trace_value **variables;

    const struct site *failed; /* or NULL; a site that fails again at once is not marked again */
};

struct trace {
    const struct site_table *table;
    const char *program; /* the name of a source that has none of its own */

    /* Has the kernel, the launch, the work-item and any notes, and owns all of the trace's memory.
     */
    struct fault heading;
    const char *ending; /* what the trace was stopped at, or NULL */

    ARRAY(struct step) steps;
    struct location **locations; /* for trace_location */
};

/* Fills in the steps, in a trace that has its first three members. */
void trace_decode(struct trace *trace, const struct trace_buffer *buffer, size_t order);
void trace_free(struct trace *trace);

size_t trace_value_size(const struct trace *trace, const struct value_entry *entry);

/* The statement's place in the user's files. */
const struct location *trace_location(struct trace *trace, const struct statement_entry *statement);

#endif
