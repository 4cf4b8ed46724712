/* Explains by its numbers why the driver has refused a launch. */
#ifndef CLASSERT_RUNTIME_CHECKS_REFUSALS_LIMITS_H
#define CLASSERT_RUNTIME_CHECKS_REFUSALS_LIMITS_H

#include "runtime/launch.h"

/* Gives the fault the rule that the launch breaks, and sizes that would work. Returns false if the
 * launch is within every limit that can be asked for. */
bool limits_explain(struct fault *fault, const struct launch *launch, cl_int status);

#endif
