/* The object behind a pointer argument: a buffer, a sub-buffer or an SVM allocation. */
#ifndef CLASSERT_RUNTIME_OBJECTS_MEMORY_H
#define CLASSERT_RUNTIME_OBJECTS_MEMORY_H

#include "runtime/objects/storage.h"

#include <stdint.h>

struct extent {
    uint64_t size, offset; /* the pointer is `offset` bytes into the object */
    uint32_t flags;        /* as in sites/layout.h */
    int16_t zeros;         /* low bits of the pointer that are known to be zero */
    int16_t is_on_svm;     /* the buffer was made on SVM, so the object is that allocation */

    /* The buffer or allocation that the object is a part of, and where it starts there. Both are 0
     * unless a check has the trait NEEDS_ALIASES. */
    uintptr_t whole;
    uint64_t start;
};

/* Either handle may be NULL. These return false for an object that they know nothing of. Such a
 * pointer is given an extent so large that every access passes. */
bool extent_of_buffer(cl_mem buffer, struct extent *extent);
bool extent_of_pointer(const void *pointer, struct extent *extent);

/* One of layout.h's CLASSERT_SAMPLER_*. */
uint32_t mode_of_sampler(cl_sampler sampler);

#endif
