/* Our version of each function in functions.h. Both entrances lead here. */
#ifndef CLASSERT_RUNTIME_INTERCEPT_HOOKS_H
#define CLASSERT_RUNTIME_INTERCEPT_HOOKS_H

#include "runtime/driver.h"

extern const cl_icd_dispatch hooked;

#endif
