#include "runtime/driver.h"

#include "base/files.h"
#include "base/text.h"

#include <dlfcn.h>
#include <link.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

cl_icd_dispatch next;
bool driver_lacks_layers;
static cl_icd_dispatch loader;
static const void *_Atomic next_base; /* of the library behind `next` */
static void *_Atomic adopted;         /* the latest library of driver_adopt */
static _Thread_local const void *first_caller;

/* The library that holds an address. Its name is "" if there is none. */
struct holder {
    const char *name;
    const void *base;
    const struct link_map *map;
};

static struct holder holder_of(const void *address)
{
    Dl_info info;
    void *map;
    return address && dladdr1(address, &info, &map, RTLD_DL_LINKMAP)
               ? (struct holder){info.dli_fname, info.dli_fbase, map}
               : (struct holder){.name = ""};
}

/* A bundled copy has a name such as libOpenCL-a5a9c2e2.so.1.0.0. */
static bool is_loader(struct holder holder)
{
    return !strncmp(basename(holder.name), "libOpenCL", strlen("libOpenCL"));
}

static bool lacks_layers(struct holder holder)
{
    return is_loader(holder) && !loader_has_layers(holder.name);
}

static void *handle_of(struct holder holder, int flags)
{
    return *holder.name ? dlopen(holder.name, RTLD_LAZY | RTLD_NOLOAD | flags) : NULL;
}

/* Where a lookup in this library finds OpenCL. NULL if it finds none, or a copy of ourselves. */
static const struct link_map *opencl_in(void *library)
{
    struct holder holder = holder_of(dlsym(library, "clGetPlatformIDs"));
    void *provider = handle_of(holder, RTLD_NODELETE);
    return provider && !dlsym(provider, "classert_check") ? holder.map : NULL;
}

static bool is_loaded_before(const struct link_map *first, const struct link_map *second)
{
    while (second && second != first)
        second = second->l_prev;
    return second;
}

/* The host's calls must go where they would have gone without us, which is not always to a loader:
 * a host may be linked straight to a driver. A module that was loaded privately, as a Python module
 * is, was bound to its own libraries, unless a global one had OpenCL by then. NULL if the
 * caller has no OpenCL that we know of. */
static void *find_opencl(const void *address)
{
    struct holder caller = holder_of(address);
    const struct link_map *global = opencl_in(RTLD_NEXT);
    if (global && (!caller.map || !caller.map->l_prev || is_loaded_before(global, caller.map)))
        return RTLD_NEXT;
    void *library = handle_of(caller, 0);
    if (library && opencl_in(library))
        return library;
    return global ? RTLD_NEXT : adopted;
}

static void open_loader(void)
{
    void *library = find_opencl(first_caller);
    if (!library && !(library = dlopen("libOpenCL.so.1", RTLD_NOW)))
        return;
#define NAME(name) *(void **)&loader.name = dlsym(library, #name);
#include "runtime/function_names.h"
    struct holder holder = holder_of(loader.clGetPlatformIDs);
    driver_lacks_layers = lacks_layers(holder);
    if (!next.clGetPlatformIDs)
        driver_take_target(holder.base, &loader, sizeof loader / sizeof(void *));
}

const cl_icd_dispatch *driver_loader(const void *caller)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    static atomic_bool is_open;
    if (!is_open) {
        first_caller = caller;
        pthread_once(&once, open_loader);
        is_open = true;
    }
    return &loader;
}

void driver_take_target(const void *base, const cl_icd_dispatch *target, size_t entries)
{
    memcpy(&next, target, entries * sizeof(void *));
    next_base = base;
}

void *driver_of_other_loader(const char *name, const void *caller)
{
    void *library = find_opencl(caller), *function = library ? dlsym(library, name) : NULL;
    struct holder holder = holder_of(function);
    dlerror();
    return is_loader(holder) && holder.base != next_base ? function : NULL;
}

bool driver_adopt(const void *function)
{
    static const void *_Atomic known; /* the base of `adopted`, which spares reading its file */
    struct holder holder = holder_of(function);
    if (!known || holder.base != known) {
        if (!lacks_layers(holder))
            return false;
        adopted = handle_of(holder, RTLD_NODELETE);
        known = holder.base;
    }
    /* If our symbols lead to a wrapper that opens the loader itself, it would come
     * to call itself. */
    return loader_holds(driver_loader(NULL)->clGetPlatformIDs);
}

bool loader_holds(const void *address)
{
    return is_loader(holder_of(address));
}

/* No OpenCL call answers this, but a loader that has layers has to hold their variable's name. */
bool loader_has_layers(const char *path)
{
    return file_contains(path, "OPENCL_LAYERS");
}

char *device_text(cl_device_id device, cl_device_info name)
{
    size_t size = 0;
    next.clGetDeviceInfo(device, name, 0, NULL, &size);
    char *text = calloc(size + 1, 1);
    if (text && size)
        next.clGetDeviceInfo(device, name, size, text, NULL);
    return text;
}

char *program_log(cl_program program, cl_device_id device)
{
    size_t size = 0;
    next.clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *log = calloc(size + 1, 1);
    if (log && size)
        next.clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, size, log, NULL);
    return log;
}

bool device_has(cl_device_id device, const char *extension)
{
    char *extensions = device_text(device, CL_DEVICE_EXTENSIONS);
    bool has = extensions && strstr(extensions, extension);
    free(extensions);
    return has;
}

bool device_is_part_of(cl_device_id device, cl_device_id whole)
{
    while (device && device != whole)
        if (next.clGetDeviceInfo(device, CL_DEVICE_PARENT_DEVICE, sizeof(cl_device_id), &device,
                                 NULL))
            return false;
    return device;
}

cl_platform_id device_platform(cl_device_id device)
{
    cl_platform_id platform = NULL;
    next.clGetDeviceInfo(device, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &platform, NULL);
    return platform;
}

char *device_platform_title(cl_device_id device)
{
    char name[256] = "", version[256] = "";
    cl_platform_id platform = device_platform(device);
    next.clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof name - 1, name, NULL);
    next.clGetPlatformInfo(platform, CL_PLATFORM_VERSION, sizeof version - 1, version, NULL);
    return text_format("%s, %s", name, version);
}

struct sampler_settings sampler_settings(cl_sampler sampler)
{
    struct sampler_settings settings = {0};
    const size_t size = sizeof(cl_uint);
    next.clGetSamplerInfo(sampler, CL_SAMPLER_ADDRESSING_MODE, size, &settings.addressing, NULL);
    next.clGetSamplerInfo(sampler, CL_SAMPLER_FILTER_MODE, size, &settings.filter, NULL);
    next.clGetSamplerInfo(sampler, CL_SAMPLER_NORMALIZED_COORDS, size, &settings.normalized, NULL);
    return settings;
}

cl_int answer_text(const char *text, size_t size, void *value, size_t *size_ret)
{
    if (!text)
        return CL_OUT_OF_HOST_MEMORY;
    size_t needed = strlen(text) + 1;
    if (value && size < needed)
        return CL_INVALID_VALUE;
    if (value)
        memcpy(value, text, needed);
    if (size_ret)
        *size_ret = needed;
    return CL_SUCCESS;
}
