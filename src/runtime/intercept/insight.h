/* What `classert test` needs of the library that it preloads. It is no public interface: the two
 * are always of one build. */
#ifndef CLASSERT_RUNTIME_INTERCEPT_INSIGHT_H
#define CLASSERT_RUNTIME_INTERCEPT_INSIGHT_H

#include "report/report.h"
#include "runtime/prepare/instrumented.h"

#include <CL/cl.h>

struct insight {
    void (*take_reports)(report_taker *taker);
    void (*set_label)(const char *text);
    void (*end_traces)(void); /* at the end of a test, whose launches --trace counts from 1 */
    const struct reference *(*compare_also_with)(const char *device);

    /* The unit that has this kernel; or else, and for NULL, the first unit. NULL if it has none. */
    const struct instrumented *(*unit_of)(cl_program program, const char *kernel);
};

#define INSIGHT_SYMBOL "classert_private_insight"

#endif
