/* What the host sees when the driver fails one of classert's own calls, or loses a queue. */
#include "rig.h"

#include "mock.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

struct mock *mock_find(void)
{
    const char *path = getenv("MOCK_LAYER");
    void *layer = path ? dlopen(path, RTLD_NOW | RTLD_NOLOAD) : NULL;
    if (!layer)
        host_die("the loader has not loaded MOCK_LAYER");
    return dlsym(layer, "mock");
}

enum stage { PROBE, LAUNCH, STREAM };

/* One life of a program and a queue, with two faults in it and the nth call of one stage failed.
 * Returns whether the stage made that many. */
static bool live(const struct rig *rig, struct mock *mock, enum stage stage, int nth)
{
    char text[128];
    struct rig own = *rig;
    /* A context keeps the twins of released programs, for as long as it has a queue. */
    if (stage != STREAM) {
        own.host = host_open();
        own.out = new_out(own.host.context);
    }
    cl_command_queue queue = new_queue(&own.host, 0);
    cl_event event;
    *mock = (struct mock){
        .watching = true, .hides_cpu = stage == STREAM, .countdown = stage == PROBE ? nth : 0};
    /* Such a variable might change the device's macros, so each value is probed anew. */
    snprintf(text, sizeof text, "%d", nth);
    if (stage == PROBE)
        setenv("MOCK_BUILD_FLAGS", text, 1);
    if (stage != STREAM) {
        own.program = host_build(&own.host, mark_source, "-DBIAS=0");
        own.kernel = MAKE(clCreateKernel, own.program, "mark");
    }
    unsetenv("MOCK_BUILD_FLAGS");
    mock->countdown = stage == LAUNCH ? nth : 0;
    launch(&own, queue, BAD, NULL, NULL);
    mock->countdown = stage == STREAM ? nth : 0;
    bool right = read_out(queue, own.out) == BAD;
    CHECK(clEnqueueWriteBuffer(queue, own.out, CL_TRUE, 0, sizeof(int), &(int){0}, 0, NULL, NULL));
    launch(&own, queue, GOOD, NULL, NULL);
    CHECK(clEnqueueWriteBuffer(queue, own.out, CL_TRUE, 0, sizeof(int), &(int){0}, 0, NULL, NULL));
    launch(&own, queue, BAD - 1, NULL, &event);
    launch(&own, queue, GOOD, NULL, NULL);
    CHECK(clReleaseCommandQueue(queue));
    wait_and_release(event);
    if (stage != STREAM)
        rig_close(&own);
    /* The last launch has no event, so the host cannot wait for it. */
    for (int tries = 0; (mock->objects || mock->events) && tries < 20000; tries++) {
        usleep(1000);
        CHECK(clFinish(rig->host.queue));
    }
    mock->watching = false;
    long faults = news("assert"), unchecked = news("unchecked");
    bool told = faults == 2 || (mock->failed && faults < 2 && unchecked);
    static const char *const stages[] = {"a probe", "a first launch", "a stream"};
    snprintf(text, sizeof text, "call %d of %s (%s) fails: right, told, no leak", nth,
             stages[stage], mock->failed ? mock->failed : "none");
    expect(text, 100 * right + 10 * told + (!mock->objects && !mock->events), 111);
    return mock->failed;
}

void scene_failures(struct rig *rig, const char *word)
{
    (void)word;
    struct mock *mock = mock_find();
    /* The rig's own twins are built now, so that they are not taken for leaks. */
    launch(rig, rig->host.queue, GOOD, NULL, NULL);
    launch(rig, rig->host.queue, BAD, NULL, NULL);
    CHECK(clFinish(rig->host.queue));
    expect("the mock passes calls on", news("assert"), 1);
    for (enum stage stage = PROBE; stage <= STREAM; stage++) {
        int nth = 1;
        while (live(rig, mock, stage, nth))
            nth++;
        /* A probe that is only compiled makes one such call. */
        expect("the stage had calls to fail", nth > (stage == PROBE ? 1 : 5), true);
    }
}

void scene_death(struct rig *rig, const char *word)
{
    (void)word;
    launch(rig, rig->host.queue, GOOD, NULL, NULL);
    CHECK(clFinish(rig->host.queue));
    launch(rig, rig->host.queue, GOOD, NULL, NULL);
    launch(rig, rig->host.queue, GOOD, NULL, NULL);
    mock_find()->dead = true;
    expect("the host gets a dead queue's error", clFinish(rig->host.queue), CL_OUT_OF_RESOURCES);
    expect("the death is reported", news("api"), 1);
    clFinish(rig->host.queue);
    expect("only once", news("api"), 0);
}

void scene_early_write(struct rig *rig, const char *word)
{
    (void)word;
    static const int zero;
    struct mock *mock = mock_find();
    cl_command_queue queue = rig->host.queue;
    *mock = (struct mock){.watching = true, .early_writes = true};
    launch(rig, queue, BAD, NULL, NULL);
    CHECK(clEnqueueWriteBuffer(queue, rig->out, CL_TRUE, 0, sizeof zero, &zero, 0, NULL, NULL));
    expect("a blocking write reports although the driver does not wait", news("assert"), 1);
    cl_event gate = MAKE(clCreateUserEvent, rig->host.context);
    launch(rig, queue, BAD, gate, NULL);
    CHECK(clEnqueueWriteBuffer(queue, rig->out, CL_TRUE, 0, sizeof zero, &zero, 0, NULL, NULL));
    CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
    CHECK(clFinish(queue));
    expect("one behind a user event returns, and loses nothing", news("assert"), 1);
    CHECK(clReleaseEvent(gate));
}
