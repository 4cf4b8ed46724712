/* One launch held against one reference, from the first run there to the report. */
#ifndef CLASSERT_RUNTIME_COMPARE_COMPARISON_H
#define CLASSERT_RUNTIME_COMPARE_COMPARISON_H

#include "runtime/reference/remote.h"
#include "runtime/replay/difference.h"
#include "settings/references.h"

#define DEPENDS_ON_ATOMICS "its results depend on the order of its atomics"
#define MADE_FOR_THIS_DEVICE "the host has made its source for this device"
#define DIFFERS_FROM_ITSELF "it differs from itself, as a kernel with a race may"

/* One of the two ways in which the launch is run. */
struct side {
    struct replay *replay;
    struct remote *remote; /* NULL for the host's own process */
    struct way way;
    double patience; /* as for remote_run */
};

struct comparison {
    const struct reference *reference;
    struct replay *replay;

    struct copies *here; /* this device's results */
    double seconds_here;
    bool can_run_here; /* the original may run again, since it prints nothing */

    struct remote remote;
    struct copies there;
    struct criteria criteria;
    struct difference difference;

    unsigned explaining_runs; /* with other rounding, to explain a difference */
    bool is_reported;
    bool is_hopeless;   /* the kernel's later launches would fare no better */
    bool is_notable;    /* the reason for not comparing is told even without --verbose */
    const char *detail; /* more on that reason, or NULL */
    struct fault own;   /* only its pool is used, for texts */
};

/* Returns NULL, or why the launch did not run. Free `results`, also after a failure. */
const char *side_run(const struct side *side, struct copies *results);

/* Runs a side so many more times. Returns DIFFERS_FROM_ITSELF unless they all agree with `first`,
 * or why one did not run, or NULL. */
const char *side_repeat(const struct side *side, int runs, const struct criteria *criteria,
                        struct copies *first);

/* Whether the reference is another device, and the host may have written the kernel for warps that
 * only its own has. */
bool may_count_on_warps(const struct comparison *comparison);

/* How long a twin may take in a worker, with its build. */
double patience_for_twin(const struct comparison *comparison);

/* A fault at the kernel's name, of the kind that the reference reports. */
struct fault comparison_fault(const struct comparison *comparison);

/* Such as "1:0 (its name)" or "no-opt". */
const char *reference_title(const struct comparison *comparison);

#endif
