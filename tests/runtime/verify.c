/* --verify, on a mock driver that miscompiles twins: where a twin has 1111, it builds 2222. */
#include "rig.h"

#include "mock.h"

#include <string.h>

/* Each kernel has an index that comes from memory, so that its twin runs. */
static const char source[] =
    "#line 1 \"verified.cl\"\n"
    "kernel void right(global int *out, global int *at) { out[*at] += 5; }\n"
    "kernel void wrong(global int *out, global int *at) { out[*at + 2] += 1111; }\n"
    "kernel void faulty(global int *out, global int *at) { out[*at - 1] = 1; *out = 1111; }\n"
    "kernel void talks(global int *out, global int *at) { out[*at] = 1111; printf(\"said\\n\"); }\n"
    "kernel void aliased(global int *out, global int *at) { out[*at + 1] = 7; out[0] = at[1]; }\n"
    "kernel void drifts(global int *out, global const int *at) {\n"
    "    out[*at] = 1111 + (int)((ulong)out >> 4 ^ (ulong)out >> 32);\n"
    "}\n"
    "kernel void casts(global int *out, global const int *at) {\n"
    "    out[at[1]] = ++*(global int *)at;\n"
    "}\n"
    "int take(volatile global int *count) { return atomic_inc(count); }\n"
    "kernel void appends(global int *out, global int *at) { out[8 + take(out + *at)] = 1111; }\n"
    "kernel void swaps(global int *out, global int *at) { atomic_xchg(out + *at, 1111); }\n"
    "kernel void totals(global int *out, global int *at) { atomic_add(out + *at, 1111); }\n"
    "typedef struct { char tag; int3 place; } point;\n"
    "kernel void padded(global point *out, global int *at) {\n"
    "    ((global int *)out)[*at + 9] = ((global int *)out)[*at + 7] = 1111;\n"
    "}\n"
    "#ifdef __IMAGE_SUPPORT__\n"
    "kernel void paints(write_only image2d_t out, global int *at) {\n"
    "    write_imagef(out, (int2)(*at, 1), (float4)(1111));\n"
    "}\n"
    "#endif\n";

static void run_kernel(const struct rig *rig, cl_kernel kernel, cl_mem out, cl_mem at)
{
    CHECK(clSetKernelArg(kernel, 0, sizeof(cl_mem), &out));
    CHECK(clSetKernelArg(kernel, 1, sizeof(cl_mem), &at));
    enqueue(rig->host.queue, kernel, NULL, NULL);
    CHECK(clFinish(rig->host.queue));
    CHECK(clReleaseKernel(kernel));
}

static void run(const struct rig *rig, cl_program program, const char *name, cl_mem out, cl_mem at)
{
    run_kernel(rig, MAKE(clCreateKernel, program, name), out, at);
}

static cl_mem zeros(const struct rig *rig, cl_mem_flags flags)
{
    static int none[1024];
    return MAKE(clCreateBuffer, rig->host.context, flags | CL_MEM_COPY_HOST_PTR, sizeof none, none);
}

static cl_mem part_of(cl_mem whole, size_t size)
{
    return MAKE(clCreateSubBuffer, whole, 0, CL_BUFFER_CREATE_TYPE_REGION,
                &(cl_buffer_region){2048, size});
}

static void images(const struct rig *rig, cl_program program, cl_mem at)
{
    cl_bool has_images;
    CHECK(clGetDeviceInfo(rig->host.device, CL_DEVICE_IMAGE_SUPPORT, sizeof has_images, &has_images,
                          NULL));
    if (!has_images) {
        skip("so is a wrong image", "the device lacks images");
        return;
    }
    cl_mem image = MAKE(
        clCreateImage, rig->host.context, CL_MEM_WRITE_ONLY | CL_MEM_COPY_HOST_PTR,
        &(cl_image_format){CL_RGBA, CL_FLOAT},
        &(cl_image_desc){.image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = 4, .image_height = 2},
        (float[32]){0});
    run(rig, program, "paints", image, at);
    expect("so is a wrong image", news("verify"), 1);
    CHECK(clReleaseMemObject(image));
}

void scene_verify(struct rig *rig, const char *word)
{
    (void)word;
    *mock_find() = (struct mock){.watching = true, .miscompiles = true};
    cl_program program = host_build(&rig->host, source, NULL);
    cl_mem out = zeros(rig, 0), at = zeros(rig, 0), hidden = zeros(rig, CL_MEM_HOST_NO_ACCESS);
    run(rig, program, "right", out, at);
    expect("a twin that is right is not reported", news("verify"), 0);
    expect("and the host's buffer is changed only once", read_out(rig->host.queue, out), 5);
    run(rig, program, "wrong", hidden, at);
    expect("a twin that gives other bytes is", news("verify"), 1);
    images(rig, program, at);
    run(rig, program, "padded", hidden, at);
    expect("unless they are only padding", news("verify"), 0);

    cl_mem shorter = part_of(out, 16), longer = part_of(out, 64);
    run(rig, program, "aliased", shorter, longer);
    expect("arguments that overlap do so in the copies too", news("verify"), 0);
    run(rig, program, "faulty", out, at);
    expect("a launch with a fault is passed over", 10 * news("bounds") + news("verify"), 10);
    run(rig, program, "talks", out, at);
    expect("and so is one that prints", news("verify"), 0);

    /* Each run has its own copy, at another address. */
    run(rig, program, "drifts", out, at);
    expect("and one that differs from itself", news("verify"), 0);
    cl_mem counter = zeros(rig, CL_MEM_READ_ONLY);
    run(rig, program, "casts", out, counter);
    expect("a write through a cast is made once",
           10 * read_out(rig->host.queue, counter) + news("verify"), 10);

    cl_mem list = zeros(rig, 0);
    run(rig, program, "appends", list, at);
    run(rig, program, "swaps", list, at);
    expect("and one whose atomics may give other bytes in another order", news("verify"), 0);
    run(rig, program, "totals", list, at);
    expect("but not one whose atomics only add up", news("verify"), 1);

    cl_kernel orphan = MAKE(clCreateKernel, program, "wrong");
    CHECK(clReleaseProgram(program));
    run_kernel(rig, orphan, out, at);
    expect("a kernel is verified after its program's release", news("verify"), 1);

    cl_mem all[] = {shorter, longer, out, at, hidden, counter, list};
    for (size_t i = 0; i < sizeof all / sizeof(cl_mem); i++)
        CHECK(clReleaseMemObject(all[i]));
}
