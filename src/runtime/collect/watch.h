/* Watches launches while they run, for --timeout and to say what was running at an interrupt.
 *
 * A thread of ours asks for the state of their events a few dozen times a second, and so keeps a
 * clock for each. It lives only while there are launches that the host has not waited for. The
 * lists have a lock of their own, because a driver may run a kernel while we hold its ledger's.
 *
 * An event costs most of a small launch. So without --timeout, only some launches of a dense
 * stream are watched, and each of those stands for the ones before it too. */
#ifndef CLASSERT_RUNTIME_COLLECT_WATCH_H
#define CLASSERT_RUNTIME_COLLECT_WATCH_H

#include "runtime/collect/log.h"

/* What the caller knows of a launch. */
struct watched_launch {
    const char *kernel;
    struct instrumented *program; /* with `entry`, where the kernel is; NULL if that is not known */
    const struct kernel_entry *entry;
    atomic_uint_least64_t
        *nanoseconds; /* in `program`: gets the time that it is seen to run; or NULL */
    const struct stack *host;
    uint64_t number; /* as reports give it */
    uint64_t index;  /* as its ledger counts */
    bool has_timeout;
    cl_event event;
    cl_event ready;          /* a marker right before it (quirks.h: QUIRK_HIDES_START), or NULL */
    struct log *log;         /* or NULL */
    cl_command_queue writer; /* our queue, if the log may need a command to be written to */
};

enum watch_stage { STAGE_IN_TIME, STAGE_WARNED, STAGE_STOPPED };

struct watched {
    struct watched_launch launch;
    uint64_t unwatched; /* how many launches before it are not in the list */
    bool started, ended;
    double seconds; /* since it started; until then, since it was next in its queue */
    enum watch_stage stage;
    struct {
        bool is_set;
        double seconds_left;
        struct watched *next;
    } deadline; /* this belongs to deadline.c */

    uint64_t tick; /* when it was last looked at */
    bool dropped;  /* it has left its list while the thread was looking at it */
    struct watched *prev, *next;
    char name[];
};

/* One queue's watched launches, the oldest first. It is a part of the ledger, and starts zeroed. */
struct watch {
    bool out_of_order;
    bool hides_start;      /* CL_RUNNING may never show */
    bool running_is_wrong; /* CL_RUNNING may include a late compile */

    /* The rationing of events, under the ledger's lock. */
    double paid_until;
    unsigned skips;  /* how many more launches go unwatched */
    uint64_t period; /* that holds only until this has changed */

    uint64_t last_index;
    bool lost; /* a launch with a timeout could not be watched */
    struct watched *launches;
    struct watched *unended; /* all before this one have ended; NULL if all have */
    struct watch *prev, *next;
};

/* Whether the next launch should be watched. The host knows that all up to the index `ended` have
 * ended. This needs the ledger's lock. */
bool watch_wants_launch(struct watch *watch, uint64_t ended);

/* Copies or retains what it keeps, but for the log, which must be passed to watch_forget. */
void watch_add(struct watch *watch, const struct watched_launch *launch);

/* Forgets the launches up to an index, and those of a log that has just been read into the batch;
 * `log` may be NULL. Adds a fault for one that ran out of time with no loop to say so. With no
 * batch, it only forgets. */
void watch_forget(struct watch *watch, uint64_t ended, const struct log *log, struct batch *batch);

/* For exit. Once this returns, our threads make no more OpenCL calls. */
void watch_stop(void);

/* For a child after fork, which does not have the thread. */
void watch_reset(void);

#endif
