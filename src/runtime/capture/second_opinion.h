/* What a capture has of the reference from which its launch differs.
 *
 * A reference on the same device becomes a `compare:` line, so the replay has the same fault. The
 * results of another device, or of a recording, become the test's expectation, since whoever gets
 * the capture may lack that other side. */
#ifndef CLASSERT_RUNTIME_CAPTURE_SECOND_OPINION_H
#define CLASSERT_RUNTIME_CAPTURE_SECOND_OPINION_H

#include "report/fault.h"
#include "runtime/capture/folder.h"

/* It is all zero for a fault that is no difference. */
struct second_opinion {
    const char *reference; /* as a `compare:` line has it; NULL for another device */
    bool is_of_device;

    /* The first parameter in which another device's results differ, or NULL; and those results. */
    const char *parameter;
    struct bytes results;
    double within;
};

/* The result points into the pool, which the caller tests for lack of memory. */
struct second_opinion second_opinion_of(const struct fault *fault, struct pool *pool);

/* Writes the lines that come before the test. Returns whether the replay is to run unchecked. */
bool second_opinion_put_settings(const struct second_opinion *opinion, FILE *test);

#endif
