/* Finds the handles among the parameters of any OpenCL call, by their C types, and keeps the lives
 * of their objects up to date. */
#ifndef CLASSERT_RUNTIME_INTERCEPT_HANDLES_H
#define CLASSERT_RUNTIME_INTERCEPT_HANDLES_H

#include "runtime/driver.h"
#include "runtime/objects/lives.h"

/* A parameter's role is its object_type if it is one handle. Otherwise it is one of these. */
enum {
    ROLE_LIST = OBJECT_TYPES, /* plus an object_type; the previous parameter is always the count */
    ROLE_CALLBACK = 2 * OBJECT_TYPES,
    ROLE_IMAGE_SHAPE,
    ROLE_NONE,
};

struct parameter {
    int role;
    union {
        uintptr_t value;
        void *handle;
    };
};

struct call {
    const char *name;
    enum { CALL_USES, CALL_RETAINS, CALL_RELEASES } verb; /* done to the first parameter */
    const struct parameter *parameters;
    size_t count;
    unsigned unknown_types; /* a bit for the type of each handle that we did not see being made */
};

/* clang-format off */
#define ROLE_OF(x) _Generic((x),                              \
    cl_device_id: OBJECT_DEVICE,                              \
    cl_context: OBJECT_CONTEXT,                               \
    cl_command_queue: OBJECT_QUEUE,                           \
    cl_mem: OBJECT_MEMORY,                                    \
    cl_sampler: OBJECT_SAMPLER,                               \
    cl_program: OBJECT_PROGRAM,                               \
    cl_kernel: OBJECT_KERNEL,                                 \
    cl_event: OBJECT_EVENT,                                   \
    const cl_device_id *: ROLE_LIST + OBJECT_DEVICE,          \
    const cl_mem *: ROLE_LIST + OBJECT_MEMORY,                \
    const cl_program *: ROLE_LIST + OBJECT_PROGRAM,           \
    const cl_event *: ROLE_LIST + OBJECT_EVENT,               \
    void **: ROLE_LIST + OBJECT_SVM,                          \
    void (CL_CALLBACK *)(cl_program, void *): ROLE_CALLBACK,  \
    void (CL_CALLBACK *)(cl_event, cl_int, void *): ROLE_CALLBACK, \
    const cl_image_desc *: ROLE_IMAGE_SHAPE,                  \
    default: ROLE_NONE)

/* No OpenCL function has more than 14 parameters. The list is padded to that, and then cut. */
#define PARAMETER(x) {ROLE_OF(x), {(uintptr_t)(x)}}
#define FIRST_14(a, b, c, d, e, f, g, h, i, j, k, l, m, n, ...)                            \
    PARAMETER(a), PARAMETER(b), PARAMETER(c), PARAMETER(d), PARAMETER(e), PARAMETER(f),    \
    PARAMETER(g), PARAMETER(h), PARAMETER(i), PARAMETER(j), PARAMETER(k), PARAMETER(l),    \
    PARAMETER(m), PARAMETER(n)
#define FIFTEENTH(a, b, c, d, e, f, g, h, i, j, k, l, m, n, count, ...) count
#define PARAMETERS(...)                                                                    \
    .parameters = (const struct parameter[]){                                              \
        FIRST_14(__VA_ARGS__, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0)},                  \
    .count = FIFTEENTH(__VA_ARGS__, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0)

/* The struct call of a row of functions.h. The compiler folds the comparisons. */
#define CALL_OF(function, arguments) {                                                     \
    .name = #function,                                                                     \
    .verb = !__builtin_strncmp(#function, "clRetain", 8)    ? CALL_RETAINS                 \
            : !__builtin_strncmp(#function, "clRelease", 9) ? CALL_RELEASES : CALL_USES,   \
    PARAMETERS arguments}
/* clang-format on */

/* True for most calls: they only use objects that are alive, so neither call_begin nor call_end has
 * anything to do. The roles are constants, so the compiler leaves one test for each handle. */
__attribute__((always_inline)) static inline bool call_is_plain(const struct call *call)
{
    bool is_plain = call->verb == CALL_USES;
#pragma GCC unroll 14
    for (size_t i = 0; i < call->count; i++) {
        const struct parameter parameter = call->parameters[i];
        is_plain =
            is_plain &&
            (parameter.role == ROLE_NONE || !parameter.value ||
             (parameter.role < ROLE_LIST && life_surely_goes_on(parameter.handle, parameter.role)));
    }
    return is_plain;
}

/* Before the driver's call. After an error the call has been reported, and must not be made. */
cl_int call_begin(struct call *call);

/* After the driver's call. */
void call_end(const struct call *call, cl_int status);

/* The call has given the host an object. `role` is that of the handle's type. */
void call_made(const struct call *call, int role, void *handle);

cl_int hook_create_sub_devices(cl_device_id device, const cl_device_partition_property *how,
                               cl_uint room, cl_device_id *made, cl_uint *count);

/* No type tells that its pointer is a handle. */
void hook_svm_free_once(cl_context context, void *pointer);

#endif
