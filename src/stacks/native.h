/* The calling thread's stack of machine code. */
#ifndef CLASSERT_STACKS_NATIVE_H
#define CLASSERT_STACKS_NATIVE_H

#include "stacks/chain.h"
#include "stacks/modules.h"

struct native_stack {
    struct link *frames;         /* the outermost, which leads to the others; or NULL */
    const struct module *caller; /* the module that called OpenCL, or NULL */
};

/* Frames in classert, the loader and the layers are left out. */
struct native_stack native_stack(void);

#endif
