/* Holds a launch against the limits of the worker's device. Not every driver refuses a launch that
 * passes one, and none gives the numbers. */
#ifndef CLASSERT_RUNTIME_REFERENCE_WORKER_LIMITS_H
#define CLASSERT_RUNTIME_REFERENCE_WORKER_LIMITS_H

#include "runtime/prepare/kernels.h"
#include "runtime/reference/worker/station.h"

/* These set the reply if they return false. The second needs the kernel's arguments to be set. */
bool limits_allow_memory(struct errand *errand);
bool limits_allow_launch(struct errand *errand, struct kernel *kernel);

/* Sets the reply for a launch that has failed with this error. */
void limits_explain_refusal(struct errand *errand, const struct kernel *kernel, const char *error);

#endif
