/* Contexts that are not the usual one. */
#include "rig.h"

static struct rig rig_on(const struct rig *usual, cl_context context, cl_device_id device)
{
    struct host host = {usual->host.platform, device, context, NULL};
    host.queue = new_queue(&host, 0);
    return rig_open(host);
}

static void released_first(const struct rig *usual)
{
    cl_device_id device = usual->host.device;
    struct rig rig = rig_on(usual, MAKE(clCreateContext, NULL, 1, &device, NULL, NULL), device);
    CHECK(clReleaseContext(rig.host.context));
    launch(&rig, rig.host.queue, BAD, NULL, NULL);
    CHECK(clReleaseKernel(rig.kernel));
    CHECK(clReleaseProgram(rig.program));
    expect("a kernel outlives its context's last release", read_out(rig.host.queue, rig.out), BAD);
    expect("and is checked", news("assert"), 1);
    CHECK(clReleaseMemObject(rig.out));
    CHECK(clReleaseCommandQueue(rig.host.queue));
}

static void of_sub_devices(const struct rig *usual)
{
    const cl_device_partition_property one_each[] = {CL_DEVICE_PARTITION_EQUALLY, 1, 0};
    cl_device_id parts[1024];
    cl_uint count = 0;
    clGetDeviceInfo(usual->host.device, CL_DEVICE_PARTITION_MAX_SUB_DEVICES, sizeof count, &count,
                    NULL);
    if (count < 2 || clCreateSubDevices(usual->host.device, one_each, 1024, parts, &count)) {
        skip("a build for one sub-device is checked", "the device lacks sub-devices");
        return;
    }
    struct rig rig = rig_on(usual, MAKE(clCreateContext, NULL, 2, parts, NULL, NULL), parts[1]);
    launch(&rig, rig.host.queue, BAD, NULL, NULL);
    CHECK(clFinish(rig.host.queue));
    expect("a build for one sub-device is checked", news("assert"), 1);
    rig_close(&rig);
}

void scene_contexts(struct rig *rig, const char *word)
{
    (void)word;
    released_first(rig);
    of_sub_devices(rig);
}
