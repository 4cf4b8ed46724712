/* Every kind of callback may make OpenCL calls, and is called when it would be without classert. */
#include "rig.h"

#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { ROUNDS = 3, LAUNCHES = 10, PATIENCE_MS = 20000 };

struct watcher {
    cl_context context;
    cl_event event; /* of a launch that has a fault to collect */
    atomic_int calls;
};

/* The pause lets the main thread get into its own wait. */
static void poll_event(struct watcher *watcher)
{
    cl_int state;
    usleep(2000);
    CHECK(clGetEventInfo(watcher->event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state,
                         NULL));
    watcher->calls++;
}

static void CL_CALLBACK free_svm(cl_command_queue queue, cl_uint count, void *pointers[],
                                 void *data)
{
    (void)queue, (void)count;
    clSVMFree(((struct watcher *)data)->context, pointers[0]);
    poll_event(data);
}

static void CL_CALLBACK buffer_gone(cl_mem buffer, void *data)
{
    (void)buffer;
    poll_event(data);
}

struct block {
    struct watcher *watcher;
    void *memory; /* the driver puts the buffer's address here */
};

static void CL_CALLBACK native(void *data)
{
    const struct block *block = data;
    if (*(int *)block->memory == BAD)
        poll_event(block->watcher);
}

static void add_svm_free(const struct rig *rig, struct watcher *watcher)
{
    void *memory = clSVMAlloc(rig->host.context, CL_MEM_READ_WRITE, 64, 0);
    CHECK(clEnqueueSVMFree(rig->host.queue, 1, &memory, free_svm, watcher, 0, NULL, NULL));
}

static void add_destructor(const struct rig *rig, struct watcher *watcher)
{
    cl_mem buffer = new_out(rig->host.context);
    CHECK(clSetMemObjectDestructorCallback(buffer, buffer_gone, watcher));
    CHECK(clEnqueueCopyBuffer(rig->host.queue, rig->out, buffer, 0, 0, sizeof(int), 0, NULL, NULL));
    CHECK(clReleaseMemObject(buffer));
}

static void add_native_kernel(const struct rig *rig, struct watcher *watcher)
{
    struct block block = {watcher, rig->out};
    const void *place = &block.memory;
    CHECK(clEnqueueNativeKernel(rig->host.queue, native, &block, sizeof block, 1, &rig->out, &place,
                                0, NULL, NULL));
}

static bool reaches(atomic_int *count, int wanted)
{
    for (int waited = 0; *count < wanted && waited < PATIENCE_MS; waited++)
        usleep(1000);
    return *count == wanted;
}

static void calls_from(const struct rig *rig, void (*add)(const struct rig *, struct watcher *),
                       const char *description)
{
    struct watcher watcher = {.context = rig->host.context};
    bool all_called = true;
    for (int round = 1; round <= ROUNDS; round++) {
        cl_event events[LAUNCHES];
        for (int i = 0; i < LAUNCHES; i++) {
            launch(rig, rig->host.queue, BAD, NULL, &events[i]);
            if (!i)
                watcher.event = events[0];
            add(rig, &watcher);
        }
        CHECK(clWaitForEvents(1, &events[LAUNCHES - 3]));
        CHECK(clFinish(rig->host.queue));
        all_called &= reaches(&watcher.calls, round * LAUNCHES);
        for (int i = 0; i < LAUNCHES; i++)
            CHECK(clReleaseEvent(events[i]));
    }
    expect(description, all_called ? news("assert") : -1, (long)ROUNDS * LAUNCHES);
}

static bool has_bits(const struct rig *rig, cl_device_info name, cl_bitfield bits)
{
    cl_bitfield all = 0;
    clGetDeviceInfo(rig->host.device, name, sizeof all, &all, NULL);
    return all & bits;
}

static void CL_CALLBACK count_buffer(cl_mem buffer, void *count)
{
    (void)buffer;
    ++*(atomic_int *)count;
}

static void replaced_argument(const struct rig *rig)
{
    static atomic_int destroyed;
    cl_mem buffer = new_out(rig->host.context);
    CHECK(clSetMemObjectDestructorCallback(buffer, count_buffer, &destroyed));
    set_arguments(rig->kernel, buffer, GOOD);
    enqueue(rig->host.queue, rig->kernel, NULL, NULL);
    CHECK(clFinish(rig->host.queue));
    set_arguments(rig->kernel, rig->out, GOOD);
    CHECK(clReleaseMemObject(buffer));
    expect("a buffer that is no argument any more is destroyed", reaches(&destroyed, 1), true);
}

static void CL_CALLBACK count_context(cl_context context, void *count)
{
    (void)context;
    ++*(atomic_int *)count;
}

/* The host lets go of everything, and then makes no further call. */
static void context_ends(bool waits_first, const char *description)
{
    static atomic_int destroyed;
    struct rig rig = rig_open(host_open());
    cl_device_id device = rig.host.device;
    int before = destroyed;
    CHECK(clSetContextDestructorCallback(rig.host.context, count_context, &destroyed));
    launch(&rig, rig.host.queue, BAD, NULL, NULL);
    if (waits_first)
        CHECK(clFinish(rig.host.queue));
    rig_close(&rig);
    bool called = reaches(&destroyed, before + 1);
    /* The report may still be on its way, until the next call that collects. */
    CHECK(clReleaseContext(MAKE(clCreateContext, NULL, 1, &device, NULL, NULL)));
    expect(description, called ? news("assert") : -1, 1);
}

void scene_callbacks(struct rig *rig, const char *word)
{
    (void)word;
    const char *svm = "an SVM callback may make calls", *host = "so may a native kernel";
    if (needs_threads(&rig->host, "calls from callbacks")) {
        if (has_bits(rig, CL_DEVICE_SVM_CAPABILITIES, CL_DEVICE_SVM_COARSE_GRAIN_BUFFER))
            calls_from(rig, add_svm_free, svm);
        else
            skip(svm, "the device lacks SVM");
        calls_from(rig, add_destructor, "so may a buffer's destructor");
        if (has_bits(rig, CL_DEVICE_EXECUTION_CAPABILITIES, CL_EXEC_NATIVE_KERNEL))
            calls_from(rig, add_native_kernel, host);
        else
            skip(host, "the device lacks native kernels");
    }
    replaced_argument(rig);
    if (!needs_version(&rig->host, "3.0", "a context's destructor"))
        return;
    context_ends(true, "a context's destructor is called");
    context_ends(false, "also when it is released with a launch in flight");
}
