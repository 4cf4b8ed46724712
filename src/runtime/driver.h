/* The OpenCL functions below us: the loader's, or those that it gives a layer. Our own calls all go
 * through this table, so they never meet our hooks. */
#ifndef CLASSERT_RUNTIME_DRIVER_H
#define CLASSERT_RUNTIME_DRIVER_H

#include <CL/cl_icd.h>
#include <stdbool.h>

/* A reason for which something runs unchecked. */
#define NO_MEMORY "there is not enough memory"

extern cl_icd_dispatch next;

/* The functions that the loader exports, or the driver that the host is linked with. One that it
 * lacks is NULL. They are looked up once, for the first `caller`: an address in the
 * host, or NULL. */
const cl_icd_dispatch *driver_loader(const void *caller);

/* True once driver_loader has found a loader that has no layers, such as CUDA's. Its hosts reach us
 * only through our exported symbols, even if some other loader in the process makes us a layer. */
extern bool driver_lacks_layers;

/* Makes `next` the table that a loader gives its layers. `base` is that loader's. */
void driver_take_target(const void *base, const cl_icd_dispatch *target, size_t entries);

/* The function that `caller` would call without us, if that is not in the loader behind `next`. */
void *driver_of_other_loader(const char *name, const void *caller);

/* Says that the host has looked this function up in a library that it opened. Returns whether that
 * is a loader without layers, to which our exported symbols can pass the host's calls on. */
bool driver_adopt(const void *function);

/* Whether this address is in an ICD loader. */
bool loader_holds(const void *address);
bool loader_has_layers(const char *path);

/* Each gives a string to free, which is empty if the query fails; or NULL. */
char *device_text(cl_device_id device, cl_device_info name);
char *program_log(cl_program program, cl_device_id device);

bool device_has(cl_device_id device, const char *extension);

/* Whether it is `whole` itself, or one of its sub-devices. */
bool device_is_part_of(cl_device_id device, cl_device_id whole);

/* NULL if the query fails. */
cl_platform_id device_platform(cl_device_id device);

/* The name and the version of the device's platform, to free; or NULL. */
char *device_platform_title(cl_device_id device);

struct sampler_settings {
    cl_uint addressing, filter, normalized;
} sampler_settings(cl_sampler sampler);

/* Answers a clGet*Info query with a string. */
cl_int answer_text(const char *text, size_t size, void *value, size_t *size_ret);

#endif
