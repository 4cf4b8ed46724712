/* The host's own lines, as places in a report. */
#ifndef CLASSERT_REPORT_HOST_H
#define CLASSERT_REPORT_HOST_H

#include "report/fault.h"
#include "report/host_folder.h"
#include "stacks/frames.h"

/* The innermost line of a host's stack that is the user's. Without debug information, the file is
 * like "app+0x1234" and the line is 0. */
struct location fault_host_location(struct fault *fault, const struct stack *stack);

/* The same, but without the line's text, for which a file has to be read. */
struct location host_place(struct fault *fault, const struct stack *stack);

/* The same for one frame, which may be NULL. */
struct location host_frame_place(struct fault *fault, const struct frame *frame);

/* And with the line's text. */
struct location host_frame_location(struct fault *fault, const struct frame *frame);

#endif
