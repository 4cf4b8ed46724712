/* The names and meanings of OpenCL's error codes.
 *
 * The codes are numbers here, not macros, because the headers that define them vary with the
 * release and the system, and a driver can return any of them whichever headers we had. */
#include "api/errors.h"

#include <stddef.h>
#include <string.h>

static const struct error {
    cl_int code;
    const char *name;
    const char *explanation;
} errors[] = {
    {0, "CL_SUCCESS", "the call succeeded"},
    {-1, "CL_DEVICE_NOT_FOUND", "no device matches the request"},
    {-2, "CL_DEVICE_NOT_AVAILABLE", "the device exists but cannot be used at present"},
    {-3, "CL_COMPILER_NOT_AVAILABLE", "this implementation cannot compile source"},
    {-4, "CL_MEM_OBJECT_ALLOCATION_FAILURE",
     "there is no room on the device for a buffer or image; drivers often allocate at first use"},
    {-5, "CL_OUT_OF_RESOURCES",
     "the device ran short of something, or an earlier kernel crashed, often by an access out of "
     "bounds"},
    {-6, "CL_OUT_OF_HOST_MEMORY", "the driver could not allocate memory on the host"},
    {-7, "CL_PROFILING_INFO_NOT_AVAILABLE",
     "the queue lacks CL_QUEUE_PROFILING_ENABLE, or the event is unfinished or a user event"},
    {-8, "CL_MEM_COPY_OVERLAP", "the source and the destination of a copy overlap"},
    {-9, "CL_IMAGE_FORMAT_MISMATCH", "the two images of a copy differ in format"},
    {-10, "CL_IMAGE_FORMAT_NOT_SUPPORTED",
     "the device does not support this channel order and type"},
    {-11, "CL_BUILD_PROGRAM_FAILURE", "the program did not build; CL_PROGRAM_BUILD_LOG says why"},
    {-12, "CL_MAP_FAILURE", "the region could not be mapped into the host's memory"},
    {-13, "CL_MISALIGNED_SUB_BUFFER_OFFSET",
     "a sub-buffer's origin is not aligned to CL_DEVICE_MEM_BASE_ADDR_ALIGN"},
    {-14, "CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST",
     "a command that this one waited for has failed"},
    {-15, "CL_COMPILE_PROGRAM_FAILURE",
     "the program did not compile; CL_PROGRAM_BUILD_LOG says why"},
    {-16, "CL_LINKER_NOT_AVAILABLE", "this implementation cannot link programs"},
    {-17, "CL_LINK_PROGRAM_FAILURE",
     "the programs did not link, often because a function is missing or defined twice"},
    {-18, "CL_DEVICE_PARTITION_FAILED",
     "the device supports this kind of partition but could not be divided further"},
    {-19, "CL_KERNEL_ARG_INFO_NOT_AVAILABLE",
     "the program was not built from source with -cl-kernel-arg-info"},
    {-30, "CL_INVALID_VALUE", "an argument is out of range or NULL, or its flags conflict"},
    {-31, "CL_INVALID_DEVICE_TYPE", "the device type is not made of CL_DEVICE_TYPE values"},
    {-32, "CL_INVALID_PLATFORM",
     "the handle is not a platform, or none was given and there is no default"},
    {-33, "CL_INVALID_DEVICE", "the handle is not a device, or not one of this context or program"},
    {-34, "CL_INVALID_CONTEXT",
     "the handle is not a context, or the objects in the call belong to different contexts"},
    {-35, "CL_INVALID_QUEUE_PROPERTIES", "the device does not support these queue properties"},
    {-36, "CL_INVALID_COMMAND_QUEUE",
     "the handle is not a queue, or the driver closed the queue after a kernel crashed"},
    {-37, "CL_INVALID_HOST_PTR",
     "a host pointer must be given exactly when CL_MEM_USE_HOST_PTR or CL_MEM_COPY_HOST_PTR is "
     "set"},
    {-38, "CL_INVALID_MEM_OBJECT",
     "the handle is not a buffer, image or pipe of the kind that is needed"},
    {-39, "CL_INVALID_IMAGE_FORMAT_DESCRIPTOR",
     "the image format is missing, or its channel order and type do not go together"},
    {-40, "CL_INVALID_IMAGE_SIZE", "the image's dimensions are beyond the device's limits"},
    {-41, "CL_INVALID_SAMPLER", "the handle is not a sampler"},
    {-42, "CL_INVALID_BINARY", "the binary is damaged, or was made for another device or driver"},
    {-43, "CL_INVALID_BUILD_OPTIONS", "clBuildProgram does not accept one of the options"},
    {-44, "CL_INVALID_PROGRAM", "the handle is not a program"},
    {-45, "CL_INVALID_PROGRAM_EXECUTABLE",
     "the program has not been built successfully for this device"},
    {-46, "CL_INVALID_KERNEL_NAME", "the program has no kernel of that name"},
    {-47, "CL_INVALID_KERNEL_DEFINITION",
     "the kernel's parameters differ between the program's devices"},
    {-48, "CL_INVALID_KERNEL", "the handle is not a kernel"},
    {-49, "CL_INVALID_ARG_INDEX", "the kernel has no parameter with that index; the first is 0"},
    {-50, "CL_INVALID_ARG_VALUE",
     "the value does not suit the parameter: a local pointer takes NULL, and a scalar does not"},
    {-51, "CL_INVALID_ARG_SIZE",
     "the size differs from the parameter's; a buffer takes sizeof(cl_mem)"},
    {-52, "CL_INVALID_KERNEL_ARGS", "one of the kernel's arguments has not been set"},
    {-53, "CL_INVALID_WORK_DIMENSION",
     "the number of dimensions is 0, or more than the device has"},
    {-54, "CL_INVALID_WORK_GROUP_SIZE",
     "the local size is too large, does not divide the global size, or is not what the kernel "
     "requires"},
    {-55, "CL_INVALID_WORK_ITEM_SIZE",
     "one dimension of the local size exceeds CL_DEVICE_MAX_WORK_ITEM_SIZES"},
    {-56, "CL_INVALID_GLOBAL_OFFSET",
     "the global offset plus the global size does not fit the device's size_t"},
    {-57, "CL_INVALID_EVENT_WAIT_LIST",
     "the wait list and its length disagree, or it holds something that is not an event"},
    {-58, "CL_INVALID_EVENT", "the handle is not an event"},
    {-59, "CL_INVALID_OPERATION",
     "the object's state or flags forbid this call, or the device lacks the feature"},
    {-60, "CL_INVALID_GL_OBJECT",
     "the OpenGL object does not exist, has no storage, or is of the wrong kind"},
    {-61, "CL_INVALID_BUFFER_SIZE", "the size is 0, or exceeds CL_DEVICE_MAX_MEM_ALLOC_SIZE"},
    {-62, "CL_INVALID_MIP_LEVEL", "the texture or image has no such mipmap level"},
    {-63, "CL_INVALID_GLOBAL_WORK_SIZE",
     "the global size is missing, too large, or (before OpenCL 2.1) 0"},
    {-64, "CL_INVALID_PROPERTY", "a property is unknown, is repeated, or has a bad value"},
    {-65, "CL_INVALID_IMAGE_DESCRIPTOR",
     "the image descriptor is missing, or its members do not go together"},
    {-66, "CL_INVALID_COMPILER_OPTIONS", "clCompileProgram does not accept one of the options"},
    {-67, "CL_INVALID_LINKER_OPTIONS", "clLinkProgram does not accept one of the options"},
    {-68, "CL_INVALID_DEVICE_PARTITION_COUNT",
     "the partition asks for more sub-devices or compute units than there can be"},
    {-69, "CL_INVALID_PIPE_SIZE", "the pipe's packet size or number of packets is 0 or too large"},
    {-70, "CL_INVALID_DEVICE_QUEUE", "a queue_t argument is not an on-device queue"},
    {-71, "CL_INVALID_SPEC_ID", "the module has no specialization constant with that id"},
    {-72, "CL_MAX_SIZE_RESTRICTION_EXCEEDED",
     "an argument is larger than the limit that the kernel declares for it"},

    {-1000, "CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR",
     "the OpenGL context or share group cannot be shared with this OpenCL context"},
    {-1001, "CL_PLATFORM_NOT_FOUND_KHR",
     "the loader found no driver; look in /etc/OpenCL/vendors and at OCL_ICD_VENDORS"},
    {-1002, "CL_INVALID_D3D10_DEVICE_KHR",
     "the Direct3D 10 device cannot work with these OpenCL devices"},
    {-1003, "CL_INVALID_D3D10_RESOURCE_KHR",
     "the Direct3D 10 resource cannot be shared, or is shared already"},
    {-1004, "CL_D3D10_RESOURCE_ALREADY_ACQUIRED_KHR",
     "the Direct3D 10 resource was acquired twice with no release between"},
    {-1005, "CL_D3D10_RESOURCE_NOT_ACQUIRED_KHR",
     "the Direct3D 10 resource must be acquired first"},
    {-1006, "CL_INVALID_D3D11_DEVICE_KHR",
     "the Direct3D 11 device cannot work with these OpenCL devices"},
    {-1007, "CL_INVALID_D3D11_RESOURCE_KHR",
     "the Direct3D 11 resource cannot be shared, or is shared already"},
    {-1008, "CL_D3D11_RESOURCE_ALREADY_ACQUIRED_KHR",
     "the Direct3D 11 resource was acquired twice with no release between"},
    {-1009, "CL_D3D11_RESOURCE_NOT_ACQUIRED_KHR",
     "the Direct3D 11 resource must be acquired first"},
    {-1010, "CL_INVALID_DX9_MEDIA_ADAPTER_KHR",
     "the DirectX 9 media adapter cannot work with these OpenCL devices"},
    {-1011, "CL_INVALID_DX9_MEDIA_SURFACE_KHR", "the DirectX 9 media surface cannot be shared"},
    {-1012, "CL_DX9_MEDIA_SURFACE_ALREADY_ACQUIRED_KHR",
     "the DirectX 9 media surface was acquired twice with no release between"},
    {-1013, "CL_DX9_MEDIA_SURFACE_NOT_ACQUIRED_KHR",
     "the DirectX 9 media surface must be acquired first"},
    {-1057, "CL_DEVICE_PARTITION_FAILED_EXT", "device fission could not divide the device further"},
    {-1058, "CL_INVALID_PARTITION_COUNT_EXT",
     "device fission was asked for more compute units than there are"},
    {-1059, "CL_INVALID_PARTITION_NAME_EXT",
     "device fission was given a compute unit that does not exist, or one twice"},
    {-1092, "CL_EGL_RESOURCE_NOT_ACQUIRED_KHR", "the EGL image must be acquired first"},
    {-1093, "CL_INVALID_EGL_OBJECT_KHR",
     "the handle is not an EGL image, or the memory object was not made from one"},
    {-1094, "CL_INVALID_ACCELERATOR_INTEL", "the handle is not an accelerator"},
    {-1095, "CL_INVALID_ACCELERATOR_TYPE_INTEL",
     "the accelerator type is unknown, or is not the one that the kernel needs"},
    {-1096, "CL_INVALID_ACCELERATOR_DESCRIPTOR_INTEL",
     "the accelerator's descriptor has a bad size or value"},
    {-1097, "CL_ACCELERATOR_TYPE_NOT_SUPPORTED_INTEL",
     "no device of the context has this kind of accelerator"},
    {-1098, "CL_INVALID_VA_API_MEDIA_ADAPTER_INTEL",
     "the VA-API display cannot work with these OpenCL devices"},
    {-1099, "CL_INVALID_VA_API_MEDIA_SURFACE_INTEL", "the VA-API surface cannot be shared"},
    {-1100, "CL_VA_API_MEDIA_SURFACE_ALREADY_ACQUIRED_INTEL",
     "the VA-API surface was acquired twice with no release between"},
    {-1101, "CL_VA_API_MEDIA_SURFACE_NOT_ACQUIRED_INTEL",
     "the VA-API surface must be acquired first"},
    {-1106, "CL_PIPE_FULL_INTEL", "the host's write to a pipe found no room"},
    {-1107, "CL_PIPE_EMPTY_INTEL", "the host's read of a pipe found no packet"},
    {-1108, "CL_COMMAND_TERMINATED_ITSELF_WITH_FAILURE_ARM",
     "the kernel ended itself and reported failure"},
    {-1121, "CL_CONTEXT_TERMINATED_KHR", "the context was ended with clTerminateContextKHR"},
    {-1126, "CL_CANCELLED_IMG",
     "the command, or one that it waited for, was cancelled with clCancelCommandsIMG"},
    {-1127, "CL_PAGE_FAULT_IMG",
     "the device had a page fault while the command ran, often from an access out of bounds"},
    {-1128, "CL_SAFETY_FAULT_IMG", "work-group protection found an error while the command ran"},
    {-1129, "CL_GENERAL_FAULT_IMG",
     "the device had a fault of no known kind while the command ran"},
    {-1130, "CL_ECC_UNRECOVERED_IMG",
     "the device's memory had an error that ECC could not correct while the command ran"},
    {-1138, "CL_INVALID_COMMAND_BUFFER_KHR", "the handle is not a command buffer"},
    {-1139, "CL_INVALID_SYNC_POINT_WAIT_LIST_KHR",
     "the list of sync points and its length disagree, or it holds an unknown one"},
    {-1140, "CL_INCOMPATIBLE_COMMAND_QUEUE_KHR",
     "the queue's device or properties do not suit the command buffer"},
    {-1141, "CL_INVALID_MUTABLE_COMMAND_KHR",
     "the handle is not a mutable command of this command buffer"},
    {-1142, "CL_INVALID_SEMAPHORE_KHR", "the handle is not a semaphore"},

    /* An earlier header of cl_img_safety_mechanisms numbers its four errors like this. These rows
     * come after -1127 to -1130, so that a name leads to the number that was published. */
    {-1122, "CL_PAGE_FAULT_IMG", "the device had a page fault; an earlier number for -1127"},
    {-1123, "CL_SAFETY_FAULT_IMG",
     "work-group protection found an error; an earlier number for -1128"},
    {-1124, "CL_GENERAL_FAULT_IMG", "the device had a fault; an earlier number for -1129"},
    {-1125, "CL_ECC_UNRECOVERED_IMG",
     "ECC could not correct an error in memory; an earlier number for -1130"},

    /* NVIDIA's driver returns this code but no header names it, so the name is ours. */
    {-9999, "NVIDIA_ILLEGAL_ACCESS",
     "a kernel crashed on an NVIDIA device, usually by reading or writing out of bounds"},
};

enum { ERROR_COUNT = sizeof errors / sizeof *errors };

static const struct error *error_with_code(cl_int code)
{
    static const struct error unknown = {.name = "unknown", .explanation = "unknown"};

    for (size_t i = 0; i < ERROR_COUNT; i++)
        if (errors[i].code == code)
            return &errors[i];
    return &unknown;
}

const char *classert_error_name(cl_int code)
{
    return error_with_code(code)->name;
}

const char *classert_error_explanation(cl_int code)
{
    return error_with_code(code)->explanation;
}

/* Not strcasecmp, for which "i" and "I" differ in a Turkish locale. */
static bool spells(const char *text, const char *capitals)
{
    for (; *capitals; text++, capitals++)
        if ((*text >= 'a' && *text <= 'z' ? *text - 'a' + 'A' : *text) != *capitals)
            return false;
    return !*text;
}

bool error_from_name(const char *name, cl_int *code)
{
    for (size_t i = 0; i < ERROR_COUNT; i++) {
        const char *full = errors[i].name;
        const char *bare = strncmp(full, "CL_", 3) == 0 ? full + 3 : full;
        if (spells(name, full) || spells(name, bare)) {
            *code = errors[i].code;
            return true;
        }
    }
    return false;
}
