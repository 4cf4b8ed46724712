/* The Python frames of the calling thread, where the host is Python 3.9 or later. The interpreter's
 * functions are looked up in the running process, so nothing here needs Python to be built. */
#ifndef CLASSERT_STACKS_PYTHON_H
#define CLASSERT_STACKS_PYTHON_H

#include "stacks/native.h"

/* The data of a LINK_PYTHON. */
struct python_frame {
    const char *file, *function;
    unsigned line;
};

/* Adds the Python frames to the native frames, innermost first, and returns the last link. */
struct link *python_add_frames(struct native_stack native);

#endif
