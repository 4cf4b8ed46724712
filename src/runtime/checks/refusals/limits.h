/* Explains by its numbers why the driver has refused a launch. */
#ifndef CLASSERT_RUNTIME_CHECKS_REFUSALS_LIMITS_H
#define CLASSERT_RUNTIME_CHECKS_REFUSALS_LIMITS_H

#include "runtime/launch.h"

/* Gives the fault the rule that the launch breaks, and sizes that would work. Returns false if the
 * launch is within every limit that can be asked for. */
bool limits_explain(struct fault *fault, const struct launch *launch, cl_int status);

/* Returns the limit of local or constant memory that the launch passes, or NULL, and adds notes to
 * the fault. It needs the kernel's lock. */
const char *limits_explain_memory(struct fault *fault, const struct launch *launch);

#endif
