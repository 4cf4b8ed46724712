/* A hash covers all of a buffer, also the bytes that nothing has written. So under --record, and
 * under --compare with a recording, new buffers and images start as zeros. */
#ifndef CLASSERT_RUNTIME_RECORDING_BLANKS_H
#define CLASSERT_RUNTIME_RECORDING_BLANKS_H

#include "runtime/driver.h"

/* For a cl_mem that the host is about to be given. It may be NULL. */
void blanks_fill(cl_mem handle);

#endif
