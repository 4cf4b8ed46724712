#include "runtime/objects/freed.h"

#include "runtime/objects/storage.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { MOST_DEVICES = 64 };

bool freed_holds(const void *pointer, struct life_facts *facts)
{
    void *start = svm_freed_at(pointer);
    return start && life_use(start, OBJECT_SVM, facts) == LIFE_OVER;
}

static bool is_outside_process(const void *pointer)
{
    const uintptr_t page = (uintptr_t)pointer & -(uintptr_t)getpagesize();
    return mincore((void *)page, 1, &(unsigned char){0}) && errno == ENOMEM;
}

static bool shares_all_memory(cl_device_id device, const char *call)
{
    const bool is_unified = strstr(call, "INTEL");
    cl_bitfield can = 0;
    next.clGetDeviceInfo(device,
                         is_unified ? CL_DEVICE_SHARED_SYSTEM_MEM_CAPABILITIES_INTEL
                                    : CL_DEVICE_SVM_CAPABILITIES,
                         sizeof can, &can, NULL);
    return is_unified ? can : can & CL_DEVICE_SVM_FINE_GRAIN_SYSTEM;
}

bool freed_is_certain(const void *pointer, const char *call, cl_context context)
{
    cl_device_id devices[MOST_DEVICES];
    size_t size = 0;
    bool needs_allocation = context && !next.clGetContextInfo(context, CL_CONTEXT_DEVICES,
                                                              sizeof devices, devices, &size);
    for (size_t i = 0; needs_allocation && i < size / sizeof(cl_device_id); i++)
        needs_allocation = !shares_all_memory(devices[i], call);
    return needs_allocation || is_outside_process(pointer);
}
