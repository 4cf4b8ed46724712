/* The host's own lines, as places in a report. */
#ifndef CLASSERT_REPORT_HOST_H
#define CLASSERT_REPORT_HOST_H

#include "report/fault.h"
#include "stacks/frames.h"

/* Paths below this folder are shown relative to it. It must outlive every other call. */
void host_set_folder(const char *folder);

/* The end of an absolute path that is worth showing. */
const char *host_short_path(const char *path);

/* Like fault_host_location, but without the line's text, for which a file has to be read. */
struct location host_place(struct fault *fault, const struct stack *stack);

/* The same for one frame, which may be NULL. */
struct location host_frame_place(struct fault *fault, const struct frame *frame);

#endif
