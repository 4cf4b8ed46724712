/* An operation whose fault a rule suppresses goes ahead, so the program runs as it does alone. */
#ifndef CLASSERT_RUNTIME_PREPARE_GOING_AHEAD_H
#define CLASSERT_RUNTIME_PREPARE_GOING_AHEAD_H

#include "runtime/prepare/instrumented.h"

#include <stdio.h>

/* Defines CLASSERT_GOES_AHEAD for a kernel's twin, if any rule can apply. */
void going_ahead_put(FILE *out, const struct instrumented *program,
                     const struct kernel_entry *kernel);

#endif
