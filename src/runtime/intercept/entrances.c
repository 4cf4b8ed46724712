/* The two ways in: exported cl* symbols, for hosts that link or preload us, and the loader's layer
 * interface, for hosts that open OpenCL themselves. Once the loader has made us a layer, the
 * symbols only forward to it, so that no call is handled twice. A host that opens a loader with no
 * layers is handed the exported symbols; see lookup.h. */
#pragma GCC visibility push(default)
#include <CL/cl_layer.h>
cl_int clInitLayerWithProperties(cl_uint count, const cl_icd_dispatch *target, cl_uint *count_ret,
                                 const cl_icd_dispatch **layer, const cl_properties *properties);
cl_int clDeinitLayer(void);
#pragma GCC visibility pop

#include "lookup/lookup.h"
#include "runtime/collect/exit.h"
#include "runtime/intercept/hooks.h"
#include "runtime/intercept/loading.h"
#include "runtime/intercept/platforms.h"

#include <dlfcn.h>
#include <stdatomic.h>
#include <string.h>

static atomic_bool is_layer;

/* The entrance is NULL for a function that was specified after the host's loader was made. */
#define ENTRANCE(name)                                                                             \
    const void *caller = __builtin_return_address(0);                                              \
    const cl_icd_dispatch *loader = driver_loader(caller);                                         \
    __typeof__(next.name) entrance =                                                               \
        LISTS_PLATFORMS(#name) || MAKES_CONTEXT(#name) ? platforms_entrance(#name, caller) : NULL; \
    if (!entrance)                                                                                 \
    entrance = loader->name && (!is_layer || driver_lacks_layers) ? hooked.name : loader->name

#define STATUS(name, parameters, arguments)                          \
    cl_int name parameters                                           \
    {                                                                \
        ENTRANCE(name);                                              \
        return entrance ? entrance arguments : CL_INVALID_OPERATION; \
    }
#define OBJECT(type, name, parameters, arguments)    \
    type name parameters                             \
    {                                                \
        ENTRANCE(name);                              \
        if (!entrance && status)                     \
            *status = CL_INVALID_OPERATION;          \
        return entrance ? entrance arguments : NULL; \
    }
#define COMMAND(name, wait, parameters, arguments, does) STATUS(name, parameters, arguments)
#define MAPPING(name, parameters, arguments, does) OBJECT(void *, name, parameters, arguments)
#define POINTER(name, parameters, arguments)         \
    void *name parameters                            \
    {                                                \
        ENTRANCE(name);                              \
        return entrance ? entrance arguments : NULL; \
    }
#define NOTHING(name, parameters, arguments) \
    void name parameters                     \
    {                                        \
        ENTRANCE(name);                      \
        if (entrance)                        \
            entrance arguments;              \
    }
#include "runtime/functions.h"

void *classert_private_lookup(const char *name, void *found, const void *caller)
{
    Dl_info self, asker;
    if (LISTS_PLATFORMS(name) || !loader_holds(found) || loader_holds(caller) ||
        !dladdr(&is_layer, &self) || (dladdr(caller, &asker) && asker.dli_fbase == self.dli_fbase))
        return found;
    void *ours = dlsym(dlopen(self.dli_fname, RTLD_LAZY | RTLD_NOLOAD), name);
    if (ours && driver_adopt(found))
        found = ours;
    /* Our own lookups may have failed, but the host's has not. */
    dlerror();
    return found;
}

cl_int clGetLayerInfo(cl_layer_info name, size_t size, void *value, size_t *size_ret)
{
    const cl_layer_api_version version = CL_LAYER_API_VERSION_100;
    if (name == CL_LAYER_NAME)
        return answer_text("classert", size, value, size_ret);
    if (name != CL_LAYER_API_VERSION || (value && size < sizeof version))
        return CL_INVALID_VALUE;
    if (value)
        memcpy(value, &version, sizeof version);
    if (size_ret)
        *size_ret = sizeof version;
    return CL_SUCCESS;
}

/* This runs inside the loader's own initialisation, so it makes no OpenCL call. */
static cl_int become_layer(const void *caller, cl_uint count, const cl_icd_dispatch *target,
                           cl_uint *count_ret, const cl_icd_dispatch **layer)
{
    static const cl_icd_dispatch nothing;
    static const void *latest_loader;
    const cl_uint known = sizeof next / sizeof(void *);
    if (!target || !count_ret || !layer)
        return CL_INVALID_VALUE;
    const void *loader = loading_pin(caller);
    *count_ret = count < known ? count : known;
    /* Named twice, as under two launchers, we would come to call ourselves. */
    *layer = !is_layer ? &hooked : loader == latest_loader ? &nothing : platforms_layer(target);
    latest_loader = loader;
    if (!is_layer)
        driver_take_target(loader, target, *count_ret);
    is_layer = true;
    loading_restore_layers();
    return CL_SUCCESS;
}

cl_int clInitLayer(cl_uint count, const cl_icd_dispatch *target, cl_uint *count_ret,
                   const cl_icd_dispatch **layer)
{
    return become_layer(__builtin_return_address(0), count, target, count_ret, layer);
}

cl_int clInitLayerWithProperties(cl_uint count, const cl_icd_dispatch *target, cl_uint *count_ret,
                                 const cl_icd_dispatch **layer, const cl_properties *properties)
{
    (void)properties;
    return become_layer(__builtin_return_address(0), count, target, count_ret, layer);
}

cl_int clDeinitLayer(void)
{
    collect_finally();
    return CL_SUCCESS;
}
