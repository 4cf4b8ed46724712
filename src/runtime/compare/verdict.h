/* Decides whether what a hunt has found is a fault, and words its report. */
#ifndef CLASSERT_RUNTIME_COMPARE_VERDICT_H
#define CLASSERT_RUNTIME_COMPARE_VERDICT_H

#include "runtime/compare/hunt.h"

/* Returns why the launch is not compared, or NULL. */
const char *verdict_give(struct hunt *hunt);

#endif
