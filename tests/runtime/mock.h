/* A layer between classert and the real driver, which misbehaves as its host tells it to. It serves
 * one thread. */
#ifndef TESTS_RUNTIME_MOCK_H
#define TESTS_RUNTIME_MOCK_H

#include <stdbool.h>

struct mock {
    /* While this is set, the host makes no buffer, queue or marker, so those are classert's. So is
     * a program that has its prefix in it, and that program's kernels. */
    bool watching;
    int countdown;      /* classert's call that takes this to zero fails */
    const char *failed; /* that call's name */
    int objects;        /* classert's that are alive */
    int events;         /* references to events, the host's too */
    unsigned waits;     /* the length of the last launch's wait list */
    bool dead;          /* every command and every wait fails */
    bool early_writes;  /* a blocking write returns at once, as OpenCL 1.1 allows */
    bool hides_cpu;     /* the device is no CPU, so logs are read with commands */
    bool stuck_copies;  /* a read or write that should not block never returns */
    bool refuses_null;  /* for a buffer argument, as clvk does */
    bool miscompiles;   /* a twin: 1111 in its source becomes 2222 */
    bool like_nvidia;   /* it has that driver's extensions for host buffers and the compiler */
    int crowded;        /* this many launches of twins lack resources */
    bool understates;   /* every kernel claims to take only groups of one work-item */
    int launches, svm;  /* by anyone: how many launches there were, and SVM allocations are alive */
    bool had_event;     /* the last launch did */
    int probes;         /* programs that classert has made to learn the device's macros */
    int twins;          /* and the variants that it has built */
    long bytes_made;    /* the sizes of all the buffers that classert has made */
    long bytes_read;    /* from classert's buffers */
    int reads_behind;   /* the host's, enqueued while one of classert's had not been waited for */
    int arguments;      /* how many have been set, by anyone */
    /* As an Intel GPU does, it picks a sub-group size for each kernel, unless a twin asks for one.
     */
    int sub_group_size, asked_width;
    /* Once the first is released it is also the second, of which no kernel can be made. */
    const void *fragile_program, *released_program;
};

/* In the host: the mock that MOCK_LAYER names. */
struct mock *mock_find(void);

#endif
