/* Makes a host that caches binaries build from source, unless our cache knows those binaries.
 *
 * Most such hosts have the driver's version in their keys. So that gets a suffix, which changes
 * whenever our cache has lost binaries. Boost.Compute does not, but it falls back on the source if
 * a binary is refused. No other binary is refused, since its host may have nothing else. */
#ifndef CLASSERT_RUNTIME_PREPARE_HOST_CACHES_H
#define CLASSERT_RUNTIME_PREPARE_HOST_CACHES_H

#include "runtime/driver.h"

cl_int hook_get_device_info(cl_device_id device, cl_device_info name, size_t size, void *value,
                            size_t *size_ret);

/* Whether the host is sure to build this program from source if the binary is refused. */
bool host_can_rebuild(const unsigned char *binary, size_t size);

#endif
