/* Marks where the paths around a barrier meet again, so that no compiler can merge those places.
 *
 * PoCL copies the rest of a kernel for each branch that leaves the code which a barrier dominates,
 * and sends the whole group down the copy that its first work-item takes. That is right only if
 * there is one such branch, and an optimiser makes several of
 *
 *   if (shared) { barrier(...); if (own) x(); } y();
 *
 * An inlined guard is a branch like `if (own)`. So the twin has
 *
 *   { SCOPE; if (shared) { SCOPE; barrier(...); if (own) x(); } } y();
 *
 * where all ways out of a scope, jumps too, pass through one mark. A mark is not a barrier, so it
 * is legal whoever reaches it. OpenCL/quirks.cl defines the marks, as nothing for other drivers. */
#ifndef CLASSERT_INSTRUMENT_OUTPUT_JOINS_H
#define CLASSERT_INSTRUMENT_OUTPUT_JOINS_H

#include "instrument/model/tree.h"

/* The text that goes around a node. `before` and `after` may be NULL. */
struct join {
    const char *before, *after;
    const char *detour; /* stands right before a jump, inside all that the checks add; or NULL */
    bool skips_scope;   /* it is a break that goes straight past the scope around its loop */
};

/* Returns one for each node, by its number. Only what a kernel with a barrier reaches gets text.
 * A barrier is whatever calls_synchronise accepts, or a guard that waits. */
const struct join *joins_find(const struct program *program);

#endif
