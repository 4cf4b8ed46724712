/* Writes the host's orders into logs that are in a device's memory, in the order in which they are
 * sent. A thread of its own does that, since the write may block (quirks.h: BUSY CONTEXT). */
#ifndef CLASSERT_RUNTIME_CHECKS_HANG_COURIER_H
#define CLASSERT_RUNTIME_CHECKS_HANG_COURIER_H

#include "runtime/driver.h"

#include <stdint.h>

/* Retains the queue and the log. The order is lost for lack of memory or of a thread. */
void courier_send(cl_command_queue writer, cl_mem log, uint32_t order);

#endif
