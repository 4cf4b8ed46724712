/* Says whether a launch that does not agree with a recording is a fault, and reports it.
 *
 * Unlike the other references, a recording has its own inputs. Once a launch has left other results
 * with an excuse, later ones may rightly differ, so a process keeps track of how far that has gone:
 * of last bits here, and of all else in spread.h. */
#ifndef CLASSERT_RUNTIME_RECORDING_JUDGE_H
#define CLASSERT_RUNTIME_RECORDING_JUDGE_H

#include "runtime/recording/agreement.h"

/* The largest error that has been no fault in this process. Starts as 0. */
struct drift {
    _Atomic double error;
};

/* What becomes of a launch. */
struct ruling {
    bool is_reported;
    const char *why_not; /* why the launch does not count as compared, or NULL */
};

/* `excuse` is a reason that the caller has found why a difference proves nothing, or NULL. */
struct ruling judge_results(struct agreement *agreement, struct drift *drift, const char *excuse);

/* For a launch that no entry fits. `expected` is the entry that was to come next, and `last` the
 * one before. Each may be NULL. */
struct ruling judge_mismatch(const struct recording *recording, const struct entry *last,
                             const struct entry *expected, const struct sample *sample,
                             const struct launch *launch, const struct drift *drift);

#endif
