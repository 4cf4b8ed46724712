/* Extensions' functions come from outside the dispatch table. The host gets a relay for each that
 * matters to a check. Asking for one changes nothing, since many hosts ask for all that exist. */
#ifndef CLASSERT_RUNTIME_INTERCEPT_EXTENSIONS_H
#define CLASSERT_RUNTIME_INTERCEPT_EXTENSIONS_H

#include "runtime/driver.h"

void *hook_get_extension_function_address(const char *name);
void *hook_get_extension_function_address_for_platform(cl_platform_id platform, const char *name);

#endif
