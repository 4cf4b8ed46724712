/* Saves what `classert test --live` builds: the unit's source, in which each stretch that is one of
 * the user's files has become a line that names the file.
 *
 * OpenCL takes only text. So a file is recognised by its contents, among those that #line names
 * and those that reports would name. */
#ifndef CLASSERT_RUNTIME_CAPTURE_LIVE_H
#define CLASSERT_RUNTIME_CAPTURE_LIVE_H

#include "runtime/capture/folder.h"
#include "runtime/prepare/instrumented.h"

/* Returns whether any part of the unit, or any header, is a file of the user's. */
bool live_save(struct folder *folder, const char *name, const struct instrumented *unit);

#endif
