#include "layer.h"

#include <string.h>

cl_int clGetLayerInfo(cl_layer_info name, size_t size, void *value, size_t *size_ret)
{
    const cl_layer_api_version version = CL_LAYER_API_VERSION_100;
    if (name != CL_LAYER_API_VERSION || (value && size < sizeof version))
        return CL_INVALID_VALUE;
    if (value)
        memcpy(value, &version, sizeof version);
    if (size_ret)
        *size_ret = sizeof version;
    return CL_SUCCESS;
}

cl_uint layer_copy(cl_icd_dispatch *below, const cl_icd_dispatch *target, cl_uint count)
{
    const cl_uint known = sizeof *below / sizeof(void *);
    count = count < known ? count : known;
    memcpy(below, target, count * sizeof(void *));
    return count;
}
