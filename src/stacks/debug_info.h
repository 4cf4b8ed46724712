/* The function, file and line of a place in machine code, from elfutils' libdw. */
#ifndef CLASSERT_STACKS_DEBUG_INFO_H
#define CLASSERT_STACKS_DEBUG_INFO_H

#include "stacks/modules.h"
#include "stacks/stack.h"

/* The frame's strings may be NULL, and last only for the call. */
typedef void frame_visitor(const struct frame *frame, void *data);

/* Visits one frame, and one more for each call that was inlined there, innermost first. Only one
 * thread at a time may call this. */
void debug_info_describe(const struct module *module, uintptr_t offset, frame_visitor *visit,
                         void *data);

/* Why libdw could not be opened, or NULL if it could or has not been needed yet. */
const char *debug_info_trouble(void);

#endif
