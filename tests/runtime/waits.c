/* However a host learns that a launch has ended, its faults have been reported by then. */
#include "rig.h"

#include <stdatomic.h>
#include <unistd.h>

static void poll_event(cl_command_queue queue, cl_event event)
{
    CHECK(clFlush(queue));
    for (cl_int state = CL_QUEUED; state > CL_COMPLETE; usleep(100))
        CHECK(clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, NULL));
}

static void blocking_calls(const struct rig *rig)
{
    cl_command_queue queue = rig->host.queue;
    launch(rig, queue, GOOD, NULL, NULL);
    CHECK(clFinish(queue));
    expect("a good launch reports nothing", news("assert"), 0);

    launch(rig, queue, BAD, NULL, NULL);
    CHECK(clFinish(queue));
    expect("clFinish reports", news("assert"), 1);

    launch(rig, queue, BAD, NULL, NULL);
    CHECK(clFlush(queue));
    CHECK(clFinish(queue));
    expect("also after clFlush", news("assert"), 1);

    launch(rig, queue, BAD - 1, NULL, NULL);
    expect("the failing kernel carries on", read_out(queue, rig->out), BAD - 1);
    expect("a blocking read reports", news("assert"), 1);

    launch(rig, queue, BAD, NULL, NULL);
    int *mapped = MAKE(clEnqueueMapBuffer, queue, rig->out, CL_TRUE, CL_MAP_READ, 0, sizeof(int), 0,
                       NULL, NULL);
    expect("a blocking map reports", news("assert"), 1);
    CHECK(clEnqueueUnmapMemObject(queue, rig->out, mapped, 0, NULL, NULL));

    launch(rig, queue, BAD, NULL, NULL);
    CHECK(clEnqueueWriteBuffer(queue, rig->out, CL_TRUE, 0, sizeof(int), &(int){0}, 0, NULL, NULL));
    expect("a blocking write reports", news("assert"), 1);
}

static void events(const struct rig *rig)
{
    cl_command_queue queue = rig->host.queue;
    cl_event event;
    int value;
    launch(rig, queue, BAD, NULL, &event);
    wait_and_release(event);
    expect("waiting for the launch's event reports", news("assert"), 1);

    launch(rig, queue, BAD, NULL, NULL);
    launch(rig, queue, GOOD, NULL, &event);
    wait_and_release(event);
    expect("waiting for a later launch reports", news("assert"), 1);

    launch(rig, queue, BAD, NULL, NULL);
    CHECK(clEnqueueReadBuffer(queue, rig->out, CL_FALSE, 0, sizeof value, &value, 0, NULL, &event));
    wait_and_release(event);
    expect("waiting for a later read reports", news("assert"), 1);

    launch(rig, queue, BAD, NULL, NULL);
    CHECK(clEnqueueMarkerWithWaitList(queue, 0, NULL, &event));
    wait_and_release(event);
    expect("waiting for a marker reports", news("assert"), 1);

    launch(rig, queue, BAD, NULL, &event);
    poll_event(queue, event);
    expect("polling reports", news("assert"), 1);
    CHECK(clReleaseEvent(event));

    cl_event many[40];
    for (int i = 0; i < 40; i++)
        launch(rig, queue, i == 20 ? BAD : GOOD, NULL, &many[i]);
    CHECK(clWaitForEvents(1, &many[20]));
    expect("waiting for one event among many reports", news("assert"), 1);
    for (int i = 0; i < 40; i++)
        wait_and_release(many[i]);
    expect("and nothing is reported twice", news("assert"), 0);
}

struct chain {
    const struct rig *rig;
    bool launches;
    atomic_bool called, launched;
};

static void CL_CALLBACK ended(cl_event event, cl_int state, void *data)
{
    (void)event, (void)state;
    struct chain *chain = data;
    const struct rig *rig = chain->rig;
    bool launches = chain->launches;
    chain->called = true;
    if (!launches)
        return;
    /* Long enough for the main thread to be inside its next call. */
    usleep(50000);
    enqueue(rig->host.queue, rig->kernel, NULL, NULL);
    chain->launched = true;
}

static void call_back(struct chain *chain)
{
    const struct rig *rig = chain->rig;
    cl_event event, gate = MAKE(clCreateUserEvent, rig->host.context);
    cl_uint units;
    /* The gate keeps the callback from being run at once, on this thread. */
    launch(rig, rig->host.queue, BAD, gate, &event);
    CHECK(clSetEventCallback(event, CL_COMPLETE, ended, chain));
    CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
    CHECK(clFlush(rig->host.queue));
    while (!chain->called)
        usleep(100);
    CHECK(
        clGetDeviceInfo(rig->host.device, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof units, &units, NULL));
    CHECK(clReleaseEvent(event));
    CHECK(clReleaseEvent(gate));
}

static void callbacks(const struct rig *rig)
{
    call_back(&(struct chain){.rig = rig});
    expect("the call after a callback reports", news("assert"), 1);

    const char *description = "a callback may launch while its event is being collected";
    if (!needs_threads(&rig->host, description))
        return;
    struct chain chain = {.rig = rig, .launches = true};
    call_back(&chain);
    while (!chain.launched)
        usleep(100);
    CHECK(clFinish(rig->host.queue));
    expect(description, news("assert"), 2);
}

void scene_waits(struct rig *rig, const char *word)
{
    (void)word;
    blocking_calls(rig);
    events(rig);
    callbacks(rig);
}
