#include "stacks/stack.h"

#include "stacks/label.h"
#include "stacks/python.h"

#include <errno.h>
#include <stddef.h>

/* A stack is the last link of a chain: native frames, then Python's, and then a LINK_LABEL. */
const struct stack *stack_take(void)
{
    int cause = errno;
    struct link *frames = python_add_frames(native_stack());
    const struct link *last = chain_add(frames, LINK_LABEL, label_now(), 0);
    errno = cause;
    return (const struct stack *)last;
}

const char *stack_label(const struct stack *stack)
{
    return stack ? ((const struct link *)stack)->what : NULL;
}
