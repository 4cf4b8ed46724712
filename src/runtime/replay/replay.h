/* Saves a launch's input, and runs the launch again on copies of it, so that the host sees nothing
 * of that. All of this happens inside the host's call, and with no lock held. */
#ifndef CLASSERT_RUNTIME_REPLAY_REPLAY_H
#define CLASSERT_RUNTIME_REPLAY_REPLAY_H

#include "report/report.h"
#include "runtime/launch/twins.h"
#include "runtime/replay/copies.h"

#define CANNOT_WAIT "it was enqueued in a callback, or behind a user event"

/* Starts zeroed, but for `memory.is_followed`. */
struct replay {
    const struct launch *launch;
    const struct twin *twin;
    const struct plan *plan;
    struct argument *arguments; /* the kernel's, as the launch got them */
    struct launch_memory memory;
    struct copies input;
    struct pool pool;
};

/* Whether this thread may wait for a launch now. */
bool replay_can_wait(void);

/* These return NULL, or why the launch cannot be replayed. replay_open only notes the arguments.
 * replay_save waits for all that the launch would wait for, and copies the pieces whose
 * `writability` is at least that much. */
const char *replay_open(struct replay *replay, const struct launch *launch);
const char *replay_save(struct replay *replay, enum writability least);
void replay_close(struct replay *replay);

/* For a replay that is open: why a second run here would not be like the first, or NULL. */
const char *replay_why_not_again(const struct replay *replay);

/* All three of those, for a launch that is to be run again here. */
const char *replay_prepare(struct replay *replay, const struct launch *launch,
                           enum writability least);

/* A twin to run in place of the original. The caller fills in the first three members. */
struct rerun {
    unsigned checks;
    void *states[KIND_COUNT]; /* a check that has one must run, and the others may be given up */
    struct report_watcher
        watcher; /* sees the twin's faults, which are not reported; `see` may be NULL */
    struct outcome outcome;
};

/* Runs the launch on fresh copies of the input, and waits for it. `twin` is NULL for the original.
 * The copies are left in `results`, to free also after a failure. Returns NULL, or why it did not
 * run, which may belong to `twin`. */
const char *replay_run(const struct replay *replay, struct rerun *twin, struct copies *results);

#endif
