/* Finds the first error in a driver's build log, and its line in the user's source. Some drivers
 * follow #line, and the others count the lines of the program's own text. */
#ifndef CLASSERT_REPORT_BUILD_LOG_H
#define CLASSERT_REPORT_BUILD_LOG_H

#include "base/pool.h"
#include "sites/protocol.h"

struct build_error {
    const char *message; /* the driver's words, without the place; or else the log's first line */
    struct place place;  /* `file` is NULL if the log names no line of the source */
};

/* `unit` may be NULL. The texts go into the pool. */
struct build_error build_log_read(const char *log, const struct preprocessed *unit,
                                  struct pool *pool);

#endif
