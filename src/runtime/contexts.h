/* Keeps our own objects out of the reference count that the host sees on a context. */
#ifndef CLASSERT_RUNTIME_CONTEXTS_H
#define CLASSERT_RUNTIME_CONTEXTS_H

#include "runtime/driver.h"

/* Counts the objects of ours that hold a reference to a context. */
void context_count_own(cl_context context, int change);
cl_int hook_get_context_info(cl_context context, cl_context_info name, size_t size, void *value,
                             size_t *size_ret);

#endif
