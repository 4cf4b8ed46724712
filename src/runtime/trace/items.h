/* Which work-items of a launch a --trace names. */
#ifndef CLASSERT_RUNTIME_TRACE_ITEMS_H
#define CLASSERT_RUNTIME_TRACE_ITEMS_H

#include "runtime/trace/traced.h"

/* Adds their orders. What does not exist, or cannot be found, is added to the notes of `remarks`.
 * `replay` has saved the launch's input, unless there is a `why_no_replay`. */
void items_choose(struct traced *traced, const struct trace_request *request,
                  const struct launch *launch, const struct replay *replay,
                  const char *why_no_replay, struct fault *remarks);

#endif
