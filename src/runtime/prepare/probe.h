/* The device's predefined macros, which a probe kernel tells and the cache remembers. */
#ifndef CLASSERT_RUNTIME_PREPARE_PROBE_H
#define CLASSERT_RUNTIME_PREPARE_PROBE_H

#include "runtime/driver.h"
#include "sites/protocol.h"

/* All that a device's macros may depend on, as a string to free. */
char *probe_identity(cl_device_id device, const char *options);

/* The macros that have been probed so far, from schema_read; or NULL. */
macro_array *probe_known(const char *identity);

/* Replaces *known with a longer list that has the values of `names` too, and remembers that. */
cl_int probe_macros(cl_context context, cl_device_id device, const char *options,
                    const char *identity, text_array names, macro_array **known);

#endif
