/* Keeps a clock for launches while they run, for --timeout, to say what was running at an
 * interrupt, and to learn what a variant costs. The ticker's thread (ticker.h) moves the clocks on.
 * The lists have a lock of their own, because a driver may run a kernel while we hold its ledger's.
 *
 * An event costs most of a small launch. So unless a check has a timer, only some launches of a
 * dense stream are watched, and each of those stands for the ones before it too. */
#ifndef CLASSERT_RUNTIME_COLLECT_WATCH_H
#define CLASSERT_RUNTIME_COLLECT_WATCH_H

#include "runtime/collect/log.h"

/* What the caller knows of a launch. */
struct watched_launch {
    const char *kernel;
    struct instrumented *program; /* with `entry`, where the kernel is; NULL if that is not known */
    const struct kernel_entry *entry;
    atomic_uint_least64_t *nanoseconds; /* in `program`; gets the launch's running time; or NULL */
    const struct stack *host;
    uint64_t number;           /* the launch's number in reports */
    uint64_t index;            /* as the ledger counts */
    const struct timer *timer; /* or NULL */
    cl_event event;
    cl_event ready;          /* a marker just before the launch (QUIRK_HIDES_START), or NULL */
    struct log *log;         /* or NULL */
    cl_command_queue writer; /* our queue, if the timer needs a command to write to the log */
};

struct watched {
    struct watched_launch launch;
    uint64_t unwatched; /* how many launches just before this one are not in the list */
    bool started, ended;
    double seconds; /* since the launch started; until then, since it was next in its queue */

    /* The timer sets this if the launch has a fault, which the device may or may not have recorded.
     * The launch is then kept until its log is read, and reported if the log has no such fault. */
    bool awaits_log;

    uint64_t tick; /* the latest tick that looked at the launch */
    bool dropped;  /* the launch has left its list while a tick was looking at it */
    struct watched *prev, *next;
};

/* What a check does as a launch's clock runs. Its state lives in a struct of its own, which begins
 * with the `struct watched` and starts zeroed. The first three hooks are called with the watch's
 * lock, which keeps the launch's log alive. */
struct timer {
    enum kind kind;
    size_t size; /* of the check's struct */

    bool (*sees_running)(const struct watched_launch *launch); /* even if no event says so */
    bool (*tick)(struct watched *watched); /* true: report the fault now, and then call again */
    void (*stop)(struct watched *watched); /* the launch has ended or is forgotten; maybe both */
    struct fault (*fault)(const struct watched_launch *launch);
};

/* One queue's watched launches, the oldest first. It is a part of the ledger, and starts zeroed. */
struct watch {
    bool out_of_order;
    bool hides_start;      /* CL_RUNNING may never show */
    bool running_is_wrong; /* CL_RUNNING may include a late compile */

    /* The rationing of events, under the ledger's lock. */
    double paid_until;
    unsigned skips;  /* how many more launches go unwatched */
    uint64_t period; /* `skips` holds only until a wait or a tick has changed this sum */

    atomic_bool has_lost_timer; /* a launch with a timer could not be watched; not yet reported */
    uint64_t last_index;
    struct watched *launches;
    struct watched *unended; /* the first launch that has not ended, or NULL */
    struct watch *prev, *next;
};

/* Whether the next launch should be watched, if no check has a timer. The host knows that all up to
 * the index `ended` have ended. This needs the ledger's lock. */
bool watch_wants_launch(struct watch *watch, uint64_t ended);

/* Copies or retains what it keeps, but for the log, which must be passed to watch_forget. Fails
 * only for lack of memory. */
bool watch_add(struct watch *watch, const struct watched_launch *launch);

/* Forgets the launches up to an index, and those of a log that has just been read into the batch;
 * `log` may be NULL. Adds the faults of those that await the log. With no batch, it forgets the
 * launches and adds nothing. */
void watch_forget(struct watch *watch, uint64_t ended, const struct log *log, struct batch *batch);

/* Looks at the launches that may be running, this many seconds after the last tick. */
void watch_tick(double elapsed);

/* Whether no queue has a watched launch. */
bool watch_is_idle(void);

/* Visits the launches that the last tick found unended, with the watch's lock. Those that are known
 * to have started come first. */
void watch_each_running(void (*visit)(const struct watched *watched, void *data), void *data);

#endif
