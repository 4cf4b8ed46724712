/* A correct host, its kernels and its layers see what they would without classert. */
#include "rig.h"

#include "mock.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

/* Prints the local sizes that the driver picks, for the test to compare with a run alone. */
void scene_local_sizes(struct rig *rig, const char *word)
{
    (void)word;
    enum { MOST = 3 << 14 };
    static const char source[] = "kernel void sizes(global int *out, global const int *at) {\n"
                                 "    out[at[get_global_id(0)]] = get_local_size(0);\n"
                                 "}\n";
    cl_program program = host_build(&rig->host, source, NULL);
    cl_kernel kernel = MAKE(clCreateKernel, program, "sizes");
    int *at = host_allocate(MOST, sizeof *at);
    for (int i = 0; i < MOST; i++)
        at[i] = i;
    cl_mem in =
        MAKE(clCreateBuffer, rig->host.context, CL_MEM_COPY_HOST_PTR, MOST * sizeof *at, at);
    cl_mem out = MAKE(clCreateBuffer, rig->host.context, 0, MOST * sizeof *at, NULL);
    CHECK(clSetKernelArg(kernel, 0, sizeof(cl_mem), &out));
    CHECK(clSetKernelArg(kernel, 1, sizeof(cl_mem), &in));
    for (size_t items = MOST; items > 100; items /= 64) {
        CHECK(
            clEnqueueNDRangeKernel(rig->host.queue, kernel, 1, NULL, &items, NULL, 0, NULL, NULL));
        printf("%zu work-items in groups of %d\n", items, read_out(rig->host.queue, out));
    }
    CHECK(clReleaseMemObject(in));
    CHECK(clReleaseMemObject(out));
    CHECK(clReleaseKernel(kernel));
    CHECK(clReleaseProgram(program));
    free(at);
}

static bool sees_host_memory(const struct host *host)
{
    cl_device_type type;
    cl_device_svm_capabilities svm = 0;
    CHECK(clGetDeviceInfo(host->device, CL_DEVICE_TYPE, sizeof type, &type, NULL));
    clGetDeviceInfo(host->device, CL_DEVICE_SVM_CAPABILITIES, sizeof svm, &svm, NULL);
    return type & CL_DEVICE_TYPE_CPU && svm & CL_DEVICE_SVM_FINE_GRAIN_BUFFER;
}

/* The last launch shares a log with the one that the host waits for, and takes every worker thread
 * until the host sets a flag. */
static void wait_before_spinning(const struct rig *rig, cl_kernel spin, int value,
                                 const char *description)
{
    enum { AHEAD = 12 };
    const size_t groups = 256, one = 1;
    cl_event events[AHEAD];
    atomic_int *flag = clSVMAlloc(
        rig->host.context, CL_MEM_READ_WRITE | CL_MEM_SVM_FINE_GRAIN_BUFFER, sizeof *flag, 0);
    *flag = 0;
    for (int i = 0; i < AHEAD; i++)
        launch(rig, rig->host.queue, i == AHEAD - 1 ? value : GOOD, NULL, &events[i]);
    CHECK(clSetKernelArgSVMPointer(spin, 0, flag));
    CHECK(clEnqueueNDRangeKernel(rig->host.queue, spin, 1, NULL, &groups, &one, 0, NULL, NULL));
    CHECK(clWaitForEvents(1, &events[AHEAD - 1]));
    *flag = 1;
    CHECK(clFinish(rig->host.queue));
    expect(description, news("assert"), value == BAD);
    for (int i = 0; i < AHEAD; i++)
        CHECK(clReleaseEvent(events[i]));
    clSVMFree(rig->host.context, flag);
}

void scene_spinning(struct rig *rig, const char *word)
{
    (void)word;
    if (!sees_host_memory(&rig->host)) {
        skip("a kernel that spins on a flag", "the device lacks fine-grained SVM on a CPU");
        return;
    }
    cl_program program = host_build(&rig->host,
                                    "#include \"assert.cl\"\n"
                                    "kernel void spin(volatile global int *flag) {\n"
                                    "    while (!*flag) {}\n"
                                    "    assert(*flag == 1);\n"
                                    "}\n",
                                    NULL);
    cl_kernel spin = MAKE(clCreateKernel, program, "spin");
    wait_before_spinning(rig, spin, GOOD, "a wait does not wait for a later launch");
    wait_before_spinning(rig, spin, BAD, "nor for ever if there is a fault to report");
    CHECK(clReleaseKernel(spin));
    CHECK(clReleaseProgram(program));
}

/* Drivers that are not to be had here, as the mock plays them. */
void scene_other_drivers(struct rig *rig, const char *word)
{
    (void)word;
    struct mock *mock = mock_find();
    *mock = (struct mock){.watching = true, .refuses_null = true, .sub_group_size = 8};
    /* The first launch proves the assertion, so its variant has no use for a log. */
    cl_program program = host_build(&rig->host, mark_source, "-DBIAS=0");
    expect("a driver that refuses NULL buffers runs a twin with no check left",
           run_program(rig, program, "mark", GOOD), GOOD);
    expect("and one with a check", run_program(rig, program, "mark", BAD), BAD);
    expect("which reports", 10 * news("assert") + news("unchecked"), 10);
    expect("a twin is asked for its original's sub-group size", mock->asked_width, 8);
    CHECK(clReleaseProgram(program));

    mock->sub_group_size = 16;
    mock->fragile_program = program = host_build(&rig->host, mark_source, "-DBIAS=0");
    cl_kernel kernel = MAKE(clCreateKernel, program, "mark");
    CHECK(clReleaseProgram(program));
    set_arguments(kernel, rig->out, GOOD);
    enqueue(rig->host.queue, kernel, NULL, NULL);
    CHECK(clFinish(rig->host.queue));
    expect("also when the host has released the program", mock->asked_width, 16);
    CHECK(clReleaseKernel(kernel));
    expect("which then goes with its last kernel", mock->released_program == program, true);
    mock->fragile_program = mock->released_program = NULL;
}

/* Here the mock is a layer of the user's own. */
void scene_own_layer(struct rig *rig, const char *word)
{
    (void)word;
    struct mock *mock = mock_find();
    *mock = (struct mock){.watching = true};
    cl_program program = host_build(&rig->host, mark_source, "-DBIAS=0");
    run_program(rig, program, "mark", BAD);
    expect("a host with a layer of its own is checked", news("assert"), 1);
    expect("the layer sees the host's arguments and no others", mock->arguments, 2);
    expect("and no object of ours", mock->objects, 0);
    CHECK(clReleaseProgram(program));
}
