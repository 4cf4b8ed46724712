/* The runner's output: TAP on standard output, and reports and progress on standard error. */
#ifndef CLASSERT_TESTER_TAP_H
#define CLASSERT_TESTER_TAP_H

#include <stdbool.h>

struct tap {
    bool has_log; /* reports go to --log, and so not to standard error */
    unsigned count, failed, skipped;
    bool shows_progress;
};

/* Shows on a terminal what is being done, until the next output. */
void tap_progress(struct tap *tap, const char *text);
void tap_clear_progress(struct tap *tap);

/* `skipped` is a reason, or NULL. */
void tap_result(struct tap *tap, bool passed, const char *name, const char *skipped);

/* Any number of lines, about the latest result. */
void tap_explain(struct tap *tap, const char *text);

void tap_finish(struct tap *tap);

#endif
