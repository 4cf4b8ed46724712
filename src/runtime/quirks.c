#include "runtime/quirks.h"

#include "base/text.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

/* A device has a quirk if it matches a row: by its platform or by one of its extensions, and by its
 * type and a pattern for its driver's version if the row has those. */
static const struct {
    enum quirk quirk;
    const char *platform, *extension;
    cl_device_type type;
    const char *version;
} rows[] = {
    {QUIRK_LATE_EVENTS, .platform = "rusticl"},
    {QUIRK_NEEDS_OPTIMISER, .platform = "Portable Computing Language"},
    {QUIRK_NEEDS_OPTIMISER, .platform = "Oclgrind"},
    {QUIRK_VECTOR_WIDTH, .extension = "cl_intel_vec_len_hint"},
    {QUIRK_HOST_BUFFERS, .extension = "cl_nv_create_buffer"},
    {QUIRK_VECTOR_WIDTH, .extension = "cl_intel_required_subgroup_size"},
    {QUIRK_WORKS_IN_PLACE, .platform = "Portable Computing Language", .type = CL_DEVICE_TYPE_CPU},
    {QUIRK_WORKS_IN_PLACE, .platform = "Intel(R) OpenCL", .type = CL_DEVICE_TYPE_CPU},
    {QUIRK_SUGGESTS_LOCAL_SIZE, .extension = "cl_khr_suggested_local_work_size"},
    {QUIRK_HOLDS_ARGUMENTS, .platform = "rusticl"},
    {QUIRK_SLOW_VECTOR_CALLS, .extension = "cl_intel_vec_len_hint"},
    {QUIRK_NO_BUILD_CACHE, .platform = "Intel(R) OpenCL", .type = CL_DEVICE_TYPE_CPU},
    {QUIRK_RUNS_IN_FLUSH, .platform = "Oclgrind"},
    {QUIRK_HIDES_START, .platform = "NVIDIA CUDA"},
    {QUIRK_STRANDS_BLOCKS, .platform = "Portable Computing Language", .version = "5.*"},
    {QUIRK_ANY_ARGUMENT_SIZE, .platform = "Portable Computing Language",
     .type = CL_DEVICE_TYPE_CPU},
    {QUIRK_DEAR_BUFFERS, .extension = "cl_nv_create_buffer"},
    {QUIRK_QUICK_COMPILE, .extension = "cl_nv_compiler_options"},
    {QUIRK_TAKES_FREQUENCIES, .extension = "cl_nv_compiler_options",
     .version = "@(5[89]|[6-9]?)?.*"},
};

static bool is_of_platform(cl_device_id device, const char *wanted)
{
    char name[64] = "";
    next.clGetPlatformInfo(device_platform(device), CL_PLATFORM_NAME, sizeof name - 1, name, NULL);
    return !strcmp(name, wanted);
}

static bool is_of_version(cl_device_id device, const char *pattern)
{
    char version[128] = "";
    next.clGetDeviceInfo(device, CL_DRIVER_VERSION, sizeof version - 1, version, NULL);
    return !fnmatch(pattern, version, FNM_EXTMATCH);
}

bool device_has_quirk(cl_device_id device, enum quirk quirk)
{
    cl_device_type type = 0;
    next.clGetDeviceInfo(device, CL_DEVICE_TYPE, sizeof type, &type, NULL);
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++)
        if (rows[i].quirk == quirk && !(rows[i].type & ~type) &&
            (!rows[i].version || is_of_version(device, rows[i].version)) &&
            (rows[i].platform ? is_of_platform(device, rows[i].platform)
                              : device_has(device, rows[i].extension)))
            return true;
    return false;
}

static size_t sub_group_size(cl_kernel kernel, cl_device_id device, size_t group)
{
    size_t size = 0;
    next.clGetKernelSubGroupInfo(kernel, device, CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE,
                                 sizeof group, &group, sizeof size, &size, NULL);
    return size;
}

/* A sub-group is as wide as the vectors. In a CPU's scalar code it is wider than any vector, and on
 * PoCL it follows the work-group's size, which no twin may then be tied to. */
unsigned quirk_vector_width(cl_program program, cl_device_id device, const char *name)
{
    enum { WIDEST = 16, GROUP = 128, OTHER_GROUP = 192 };
    cl_kernel kernel =
        next.clGetKernelSubGroupInfo ? next.clCreateKernel(program, name, NULL) : NULL;
    if (!kernel)
        return 0;
    size_t width = sub_group_size(kernel, device, GROUP), required = 0;
    next.clGetKernelSubGroupInfo(kernel, device, CL_KERNEL_COMPILE_SUB_GROUP_SIZE_INTEL, 0, NULL,
                                 sizeof required, &required, NULL);
    /* The twin keeps a required size, and the driver refuses any other hint beside that. */
    if (device_has(device, "cl_intel_vec_len_hint"))
        width = required ? 0 : width > WIDEST ? 1 : width;
    else if (width != sub_group_size(kernel, device, OTHER_GROUP))
        width = 0;
    next.clReleaseKernel(kernel);
    return (unsigned)width;
}

bool quirk_is_vectorised(cl_program program, cl_device_id device, const char *kernel)
{
    char *log = program_log(program, device);
    char *words = text_format("Kernel \"%s\" was successfully vectorized", kernel);
    bool is_vectorised = log && words && strstr(log, words);
    free(log);
    free(words);
    return is_vectorised;
}

bool quirk_local_size(cl_command_queue queue, cl_device_id device, cl_kernel kernel,
                      cl_uint dimensions, const size_t *offset, const size_t *global, size_t *local)
{
    cl_int (*suggest)(cl_command_queue, cl_kernel, cl_uint, const size_t *, const size_t *,
                      size_t *);
    *(void **)&suggest = next.clGetExtensionFunctionAddressForPlatform(
        device_platform(device), "clGetKernelSuggestedLocalWorkSizeKHR");
    return suggest && !suggest(queue, kernel, dimensions, offset, global, local) && *local;
}

/* With several devices in a context, the driver has to know which of them uses the SVM. */
bool quirk_passes_addresses(cl_context context, cl_device_id device)
{
    cl_uint devices = 0;
    cl_device_svm_capabilities svm = 0;
    if (!next.clSVMAlloc || !device_has_quirk(device, QUIRK_DEAR_BUFFERS))
        return false;
    next.clGetContextInfo(context, CL_CONTEXT_NUM_DEVICES, sizeof devices, &devices, NULL);
    next.clGetDeviceInfo(device, CL_DEVICE_SVM_CAPABILITIES, sizeof svm, &svm, NULL);
    return devices == 1 && svm & CL_DEVICE_SVM_COARSE_GRAIN_BUFFER;
}

cl_mem quirk_host_buffer(cl_context context, cl_device_id device, size_t size)
{
    enum { LOCATION_HOST_NV = 1 };
    cl_mem (*create)(cl_context, cl_mem_flags, cl_bitfield, size_t, void *, cl_int *);
    *(void **)&create =
        next.clGetExtensionFunctionAddressForPlatform(device_platform(device), "clCreateBufferNV");
    return create ? create(context, CL_MEM_READ_WRITE, LOCATION_HOST_NV, size, NULL, NULL) : NULL;
}

unsigned quirk_register_limit(cl_device_id device, const size_t local[3])
{
    /* Registers are handed out to four warps at a time, in eights. */
    enum { REGISTERS_PER_BLOCK_NV = 0x4002, FOUR_WARPS = 128, FEWEST = 32, MOST = 255 };
    size_t items = (local[0] * local[1] * local[2] + FOUR_WARPS - 1) / FOUR_WARPS * FOUR_WARPS;
    cl_uint registers;
    if (!items ||
        next.clGetDeviceInfo(device, REGISTERS_PER_BLOCK_NV, sizeof registers, &registers, NULL) ||
        registers / items > MOST || registers / items < FEWEST)
        return 0;
    return (unsigned)(registers / items) & ~7U;
}

bool quirk_can_limit_registers(cl_device_id device, const char *options)
{
    return device_has(device, "cl_nv_compiler_options") && !strstr(options, "-cl-nv-maxrregcount");
}

size_t quirk_argument_room(cl_device_id device)
{
    size_t room = 1024;
    next.clGetDeviceInfo(device, CL_DEVICE_MAX_PARAMETER_SIZE, sizeof room, &room, NULL);
    return device_has_quirk(device, QUIRK_ANY_ARGUMENT_SIZE) ? 4 * room : room;
}

char *quirk_twin_options(cl_device_id device, const char *given, unsigned registers)
{
    static const char flag[] = "-cl-opt-disable";
    char *options = text_format(registers ? "%s -cl-nv-maxrregcount=%u" : "%s", given, registers);
    if (options && strstr(options, flag) && device_has_quirk(device, QUIRK_NEEDS_OPTIMISER))
        for (char *at = options; (at = strstr(at, flag));)
            memset(at, ' ', strlen(flag));
    return options;
}

bool quirk_adds_build_options(const char *variable)
{
    return strstr(variable, "_BUILD_FLAGS=") || strstr(variable, "_BUILD_OPTIONS");
}

bool quirk_means_dead_queue(cl_int status)
{
    enum { NVIDIA_ILLEGAL_ACCESS = -9999 };
    return status == CL_OUT_OF_RESOURCES || status == CL_INVALID_COMMAND_QUEUE ||
           status == NVIDIA_ILLEGAL_ACCESS;
}

bool quirk_runs_groups_on_stack(const char *library)
{
    return !strncmp(basename(library), "libpocl", strlen("libpocl"));
}
