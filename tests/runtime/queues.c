/* Several queues, out-of-order queues, and several contexts and devices. */
#include "rig.h"

enum { MANY = 300 };

static void two_queues(const struct rig *rig)
{
    cl_command_queue other = new_queue(&rig->host, 0);
    cl_event event;
    int value;
    launch(rig, other, BAD, NULL, &event);
    CHECK(clFlush(other));
    CHECK(clEnqueueReadBuffer(rig->host.queue, rig->out, CL_TRUE, 0, sizeof value, &value, 1,
                              &event, NULL));
    expect("reading through a second queue reports", news("assert"), 1);
    CHECK(clReleaseEvent(event));

    for (int i = 0; i < MANY; i++)
        launch(rig, other, i % 2 ? BAD : GOOD, NULL, NULL);
    CHECK(clFinish(other));
    expect("a stream of launches counts every failure", news("assert"), MANY / 2);

    launch(rig, other, BAD, NULL, &event);
    CHECK(clReleaseCommandQueue(other));
    wait_and_release(event);
    expect("a queue that was released with work in flight reports", news("assert"), 1);
}

static void out_of_order(const struct rig *rig)
{
    if (!needs_out_of_order(&rig->host, "out-of-order queues"))
        return;
    cl_command_queue queue = new_queue(&rig->host, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    cl_mem outs[MANY];
    cl_event event;
    for (int i = 0; i < MANY; i++) {
        set_arguments(rig->kernel, outs[i] = new_out(rig->host.context), i % 3 ? i : -1 - i);
        enqueue(queue, rig->kernel, NULL, NULL);
    }
    CHECK(clFinish(queue));
    expect("many launches out of order count every failure", news("assert"), MANY / 3);
    int right = 0;
    for (int i = 0; i < MANY; i++)
        right += read_out(queue, outs[i]) == (i % 3 ? i : -1 - i);
    expect("and each had its own arguments", right, MANY);

    for (int i = 0; i < MANY; i++) {
        set_arguments(rig->kernel, outs[i], i == MANY / 2 ? BAD : GOOD);
        enqueue(queue, rig->kernel, NULL, i == MANY / 2 ? &event : NULL);
    }
    wait_and_release(event);
    expect("waiting for one launch out of order reports", news("assert"), 1);

    launch(rig, queue, BAD, NULL, NULL);
    CHECK(clEnqueueBarrierWithWaitList(queue, 0, NULL, NULL));
    read_out(queue, rig->out);
    expect("a read behind a barrier reports", news("assert"), 1);
    CHECK(clFinish(queue));
    for (int i = 0; i < MANY; i++)
        CHECK(clReleaseMemObject(outs[i]));
    CHECK(clReleaseCommandQueue(queue));
}

static void two_contexts(const struct rig *rig)
{
    struct rig other = rig_open(host_open());
    launch(rig, rig->host.queue, BAD, NULL, NULL);
    launch(&other, other.host.queue, BAD, NULL, NULL);
    CHECK(clFinish(other.host.queue));
    CHECK(clFinish(rig->host.queue));
    expect("two contexts both report", news("assert"), 2);
    rig_close(&other);
    launch(rig, rig->host.queue, BAD, NULL, NULL);
    CHECK(clFinish(rig->host.queue));
    expect("and one outlives the other", news("assert"), 1);
}

void scene_queues(struct rig *rig, const char *word)
{
    (void)word;
    two_queues(rig);
    out_of_order(rig);
    two_contexts(rig);
}

void scene_devices(struct rig *rig, const char *word)
{
    (void)word;
    cl_device_id devices[2];
    cl_uint count;
    CHECK(clGetDeviceIDs(rig->host.platform, CL_DEVICE_TYPE_ALL, 2, devices, &count));
    if (count < 2) {
        skip("two devices in one context", "the platform lacks a second device");
        return;
    }
    cl_context context = MAKE(clCreateContext, NULL, 2, devices, NULL, NULL);
    cl_program program = program_of(context, mark_source);
    CHECK(clBuildProgram(program, 0, NULL, "-DBIAS=0", NULL, NULL));
    cl_kernel kernel = MAKE(clCreateKernel, program, "mark");
    cl_mem out = new_out(context);
    for (int i = 0; i < 4; i++) {
        cl_command_queue queue = MAKE(clCreateCommandQueue, context, devices[i % 2], 0);
        set_arguments(kernel, out, BAD - i);
        enqueue(queue, kernel, NULL, NULL);
        expect("one kernel takes turns on two devices", read_out(queue, out), BAD - i);
        CHECK(clReleaseCommandQueue(queue));
    }
    expect("and reports on both", news("assert"), 4);
    CHECK(clReleaseMemObject(out));
    CHECK(clReleaseKernel(kernel));
    CHECK(clReleaseProgram(program));
    CHECK(clReleaseContext(context));
}
