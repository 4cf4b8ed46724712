/* Where a thread is in its Python code, read without the interpreter's lock. That is safe for the
 * calling thread's own frames, which stand still while it is in a call. No function of Python's
 * gives this, so it takes the layout of each version's structs. It is only used to recognise a
 * stack. */
#ifndef CLASSERT_STACKS_PYTHON_PLACE_H
#define CLASSERT_STACKS_PYTHON_PLACE_H

#include "stacks/chain.h"

/* NULL for a version that is not known here, or a pre-release. `version` is Py_GetVersion's. */
const struct python_layout *python_layout_of(const char *version);

/* Adds a LINK_PYTHON_PLACE for each of the innermost frames of `thread`, which is the caller's own
 * state. Returns the last, or NULL if there is no frame or no memory. */
struct link *python_place(const struct python_layout *layout, const void *thread,
                          struct link *before, int depth);

#endif
