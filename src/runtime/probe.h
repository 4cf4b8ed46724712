/* The device's predefined macros, which a probe kernel tells and the cache remembers. */
#ifndef CLASSERT_RUNTIME_PROBE_H
#define CLASSERT_RUNTIME_PROBE_H

#include "runtime/driver.h"

#include <jansson.h>

/* All that a device's macros may depend on, as a string to free. */
char *probe_identity(cl_device_id device, const char *options);

/* What is known so far, as {name: packed value or null}. The caller owns it. */
json_t *probe_known(const char *identity);

/* Adds the values of `names` to `known`, and remembers them. */
cl_int probe_macros(cl_context context, cl_device_id device, const char *options,
                    const char *identity, const json_t *names, json_t *known);

#endif
