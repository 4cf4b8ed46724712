/* A stack as names and lines. The first call for a stack is slow, and its answer lasts. */
#ifndef CLASSERT_STACKS_FRAMES_H
#define CLASSERT_STACKS_FRAMES_H

#include "stacks/stack.h"

#include <stddef.h>

struct frames {
    const struct frame *users; /* see stack_line */
    /* The innermost line of an installed Python package, if the user's code is not inside that
     * call; else NULL. */
    const struct frame *packages;
    size_t count;
    struct frame at[]; /* innermost first */
};

/* NULL if the stack is not known, or for lack of memory. */
const struct frames *stack_frames(const struct stack *stack);

/* The innermost frame that is the user's own: not in a system header or an installed package.
 * Where there is none, it is the nearest thing. NULL if the stack has no frames. */
const struct frame *stack_line(const struct stack *stack);

/* Why libdw could not be used, once a stack has had no line for lack of it. That is given only
 * once; otherwise this returns NULL. */
const char *frames_take_excuse(void);

#endif
