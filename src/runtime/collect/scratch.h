/* A device buffer that launches use one after another, and that grows when one needs more. */
#ifndef CLASSERT_RUNTIME_COLLECT_SCRATCH_H
#define CLASSERT_RUNTIME_COLLECT_SCRATCH_H

#include "runtime/driver.h"

/* Starts zeroed. */
struct scratch {
    cl_mem buffer;
    size_t size;
};

/* Growing loses the contents. Launches that are using the old buffer keep it. */
cl_int scratch_reserve(struct scratch *scratch, cl_context context, size_t size);
void scratch_free(struct scratch *scratch, cl_context context);

#endif
