/* Keeps our own objects out of the reference count that the host sees on a context. */
#ifndef CLASSERT_RUNTIME_CONTEXTS_H
#define CLASSERT_RUNTIME_CONTEXTS_H

#include "runtime/driver.h"

/* Counts the objects of ours that hold a reference to a context. */
void context_count_own(cl_context context, int change);

/* A host may release a context before its programs and queues, and Intel then refuses the handle.
 * Drop only what was held. */
bool context_hold(cl_context context);
void context_drop(cl_context context);

cl_int hook_get_context_info(cl_context context, cl_context_info name, size_t size, void *value,
                             size_t *size_ret);

#endif
