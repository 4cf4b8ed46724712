/* Tells the user. A fault passes the suppressions and the host's handler, and is then counted in
 * the tally and written to the text and to the JSON log. */
#ifndef CLASSERT_REPORT_REPORT_H
#define CLASSERT_REPORT_REPORT_H

#include "report/batch.h"
#include "report/tally.h"
#include "settings/options.h"

/* Both must outlive every other call. */
void report_start(const struct options *options, struct tally *tally);

/* These free what they are given. They call the host's handler, so hold no lock around them. */
void report(struct fault *fault);
void report_batch(struct batch *batch);

/* Whether this process has reported a fault that the host did not expect. */
bool report_any_fault(void);

/* For `classert test`, which prints reports itself. It gets all that is not suppressed, under the
 * report's lock, and returns whether that was expected, as the host's handler does. */
typedef bool report_taker(const struct fault *fault);
void report_set_taker(report_taker *function);
bool report_has_taker(void);

/* For captures and traces. A watcher sees each fault that is reported, under the report's lock.
 * `is_first` is false for a fault that is only counted, because it repeats one or its cause. */
struct report_watcher {
    void (*see)(const struct fault *fault, bool is_first, void *data);
    void *data;
    /* If not 0: the number of a launch that is being run again. The watcher then sees only the
     * faults of that launch's work-items, and those are not reported. */
    uint64_t hidden_launch;
    struct report_watcher *next;
};

/* A watcher that is watching already is not added again. */
void report_watch(struct report_watcher *watcher);
void report_unwatch(struct report_watcher *watcher);

/* For what is no fault, and has a form of its own: writes text, and lines of JSON. */
bool report_wants_json(void);
void report_write(const char *text, const char *json);

/* Has the summary say that the check of this kind gave up, or ran only partly. It does nothing if
 * the kind is off. It takes no lock and prints nothing, so call it anywhere and often. A fault's
 * `gap_in` does the same. */
void report_gap(enum kind kind);

/* Has the summary know which kinds this process looks for, once its options are read. */
void report_checks(void);

/* Has the summary name a device on which a launch was checked. */
void report_device(const char *name);

/* A line of text that is no fault. A process says each only once. */
void report_remark(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Leaves a copy of the fault for the launcher, until held_drop. NULL if there is no room. */
struct held_fault *report_hold(const struct fault *fault);

/* For the launcher: reports the launches in flight and the held faults that processes have left. */
void report_flights(void);

/* `signal` is the one that killed the program, or 0. */
void report_summary(int signal);

#endif
