/* User events. Whatever we wait for on the host's behalf must never lie behind one. */
#include "rig.h"

#include "mock.h"

enum { MANY = 100 };

static void open_gate(cl_event gate)
{
    CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
    CHECK(clReleaseEvent(gate));
}

/* `ahead` launches with events come first, so that the last may find every log taken. */
static void wait_in_front(const struct rig *rig, cl_command_queue queue, int ahead,
                          const char *description)
{
    cl_event gate = MAKE(clCreateUserEvent, rig->host.context), event = NULL, earlier;
    for (int i = 0; i <= ahead; i++) {
        launch(rig, queue, i == ahead ? BAD : GOOD, earlier = event, &event);
        if (earlier)
            CHECK(clReleaseEvent(earlier));
    }
    /* Some drivers hold back a whole batch for a user event in it. */
    CHECK(clFlush(queue));
    for (int i = 0; i < MANY; i++)
        launch(rig, queue, BAD, gate, NULL);
    wait_and_release(event);
    expect(description, news("assert"), 1);
    open_gate(gate);
    CHECK(clFinish(queue));
    expect("and so do the launches behind it, once it is set", news("assert"), MANY);
}

static void overtake(const struct rig *rig, cl_command_queue queue)
{
    struct mock *mock = mock_find();
    cl_event gate = MAKE(clCreateUserEvent, rig->host.context),
             other = MAKE(clCreateUserEvent, rig->host.context);
    mock->watching = true;
    for (int i = 0; i < MANY; i++)
        launch(rig, queue, BAD, gate, NULL);
    mock->watching = false;
    expect("launches behind one user event share a few buffers", mock->objects < MANY / 5, true);
    launch(rig, queue, BAD, other, NULL);
    expect("but none is made to wait for another's user event", mock->waits, 1);
    open_gate(gate);
    open_gate(other);
    CHECK(clFinish(queue));
    expect("and all report", news("assert"), MANY + 1);
}

void scene_gates(struct rig *rig, const char *word)
{
    (void)word;
    cl_command_queue queue = rig->host.queue;
    wait_in_front(rig, queue, 0, "a launch in front of a user event reports");
    wait_in_front(rig, queue, 20, "the last of many in front of a user event reports");

    cl_command_queue other = new_queue(&rig->host, 0);
    cl_mem out = new_out(rig->host.context);
    cl_event gate = MAKE(clCreateUserEvent, rig->host.context);
    launch(rig, queue, BAD, gate, NULL);
    set_arguments(rig->kernel, out, BAD);
    enqueue(other, rig->kernel, NULL, NULL);
    CHECK(clFinish(other));
    expect("a queue reports while another is blocked", news("assert"), 1);
    open_gate(gate);
    CHECK(clFinish(queue));
    expect("and the other afterwards", news("assert"), 1);
    CHECK(clReleaseMemObject(out));
    CHECK(clReleaseCommandQueue(other));

    if (!needs_out_of_order(&rig->host, "user events out of order"))
        return;
    queue = new_queue(&rig->host, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    wait_in_front(rig, queue, 20, "a launch in front of a user event reports out of order");
    overtake(rig, queue);
    CHECK(clReleaseCommandQueue(queue));
}

/* For --sync. */
void scene_sync(struct rig *rig, const char *word)
{
    (void)word;
    cl_command_queue queue = rig->host.queue;
    launch(rig, queue, BAD, NULL, NULL);
    expect("--sync reports inside the launch", news("assert"), 1);
    cl_event gate = MAKE(clCreateUserEvent, rig->host.context);
    launch(rig, queue, BAD, gate, NULL);
    launch(rig, queue, BAD, NULL, NULL);
    expect("but does not wait behind a user event", news("assert"), 0);
    open_gate(gate);
    launch(rig, queue, GOOD, NULL, NULL);
    expect("and catches up at the next launch", news("assert"), 2);
}
