/* What the runner and a worker say to each other: one message for each order and each reply.
 * All that is for the user goes to the worker's standard streams, so a crash loses none of it. */
#ifndef CLASSERT_TESTER_PROTOCOL_H
#define CLASSERT_TESTER_PROTOCOL_H

#include "base/messages.h"
#include "sites/protocol.h"

/* The hidden subcommand, and the descriptor that it is started with. */
#define WORKER_COMMAND "test-worker"
enum { WORKER_CHANNEL = 3 };

/* One test of a file. */
struct entry {
    const char *name;
    unsigned line, stage;
    enum entry_sort {
        ENTRY_COMMENT, /* the //@ test at that line */
        ENTRY_KERNEL,  /* the kernel of that name */
        ENTRY_BUILD,   /* stands for the kernels of a build that has failed or was not tried */
    } sort;
};
typedef ARRAY(struct entry) entry_array;

struct order {
    const char *path;
    const char *device; /* NULL for the usual one */
    text_array flags;
    bool live, strict;

    const struct entry *entry;  /* the test to run, or NULL to list them */
    const char *earlier_device; /* the first on which the test has run, or NULL */
    const char *marks;          /* as faults.h has them */
};

struct reply {
    enum {
        REPLY_DONE,
        REPLY_BUSY,     /* it has gone on to a step that a launch's timeout does not cover */
        REPLY_LAUNCHED, /* it is waiting for a launch */
    } news;
    const char *refusal; /* why no test can run on this device, or NULL */
    entry_array entries;
    bool failed, spent;  /* a spent worker should be replaced */
    const char *skipped; /* why, or NULL */
    const char *marks;
};

extern const struct schema order_schema, reply_schema;

#endif
