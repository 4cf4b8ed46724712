/* Saves a unit's source and headers side by side, so that they build on any machine.
 *
 *   #include <lib/util.h>    becomes    #include "util.h"
 *
 * and util.h gets a #line with the name that it had, so that reports stay the same. */
#ifndef CLASSERT_RUNTIME_CAPTURE_SOURCES_H
#define CLASSERT_RUNTIME_CAPTURE_SOURCES_H

#include "report/fault.h"
#include "runtime/capture/folder.h"
#include "runtime/prepare/instrumented.h"

/* `request` has the unit's preprocessor options, and `failure` is as in origins.h.
 * Returns the name of the source's own file. */
const char *sources_save(struct folder *folder, const struct instrumented *unit,
                         const struct request *request, const struct location *failure);

#endif
