/* Extension functions come from outside the dispatch table. Those that set a kernel's argument or
 * record a launch are wrapped, so that we can check the launch, or say that we do not. */
#ifndef CLASSERT_RUNTIME_INTERCEPT_EXTENSIONS_H
#define CLASSERT_RUNTIME_INTERCEPT_EXTENSIONS_H

#include "runtime/driver.h"

void *hook_get_extension_function_address(const char *name);
void *hook_get_extension_function_address_for_platform(cl_platform_id platform, const char *name);

#endif
