/* Where the host is when it calls OpenCL: its stack, and the label of the test that is running.
 * Taking one is cheap. frames.h turns it into names and lines, if there is something to report. */
#ifndef CLASSERT_STACKS_STACK_H
#define CLASSERT_STACKS_STACK_H

#include <stdint.h>

/* Equal stacks are the same pointer, and none is ever freed. NULL is a stack that is not known. */
struct stack;

/* What is not known is "" or 0. The strings are interned, so equal ones are the same pointer. */
struct frame {
    const char *function;
    const char *file; /* absolute, unless no real file is meant, as with Python's "<string>" */
    unsigned line;
    const char *module; /* the executable or library; "" for Python's frames */
    uintptr_t offset;
};

/* This may take Python's global lock, so hold none of ours around it. */
const struct stack *stack_take(void);

/* NULL if there was none. */
const char *stack_label(const struct stack *stack);

#endif
