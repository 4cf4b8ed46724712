/* Makes a host that caches binaries build from source, unless our cache knows those binaries.
 *
 * Most such hosts have the driver's version in their keys. So that gets a suffix, which changes
 * whenever our cache has lost binaries. Boost.Compute does not, but it falls back on the source if
 * a binary is refused. No other binary is refused, since its host may have nothing else. */
#ifndef CLASSERT_RUNTIME_PREPARE_HOST_CACHES_H
#define CLASSERT_RUNTIME_PREPARE_HOST_CACHES_H

#include "runtime/driver.h"

#include <stdlib.h>

/* OpenCV takes the suffix for a new driver, and would delete its cache for the ordinary one, with
 * warnings. It reads this variable as it is loaded, which may be before our constructors run. */
static inline void spare_cache_of_opencv(void)
{
    setenv("OPENCV_OPENCL_CACHE_CLEANUP", "0", 0);
}

cl_int hook_get_device_info(cl_device_id device, cl_device_info name, size_t size, void *value,
                            size_t *size_ret);

/* Whether the host is sure to build this program from source if the binary is refused. */
bool host_can_rebuild(const unsigned char *binary, size_t size);

#endif
