/* Kernels that do not end: under --timeout, and when a signal comes. */
#include "mock.h"
#include "rig.h"

#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static const char source[] = "#line 1 \"hangs.cl\"\n"
                             "#include \"assert.cl\"\n"
                             "kernel void spin(volatile global int *flags, int value) {\n"
                             "    assert(value > 0);\n"
                             "    PRINT(\"about to spin\");\n"
                             "    flags[1] = 1;\n"
                             "    while (!flags[0]) {}\n"
                             "}\n"
                             "kernel void count(volatile global int *out, int value) {\n"
                             "    for (*out = 0; *out < value;) ++*out;\n"
                             "}\n";

enum { RELEASED, SPINNING, TURNS = 5000 };

/* A CPU device works on these where they lie. */
static _Alignas(4096) volatile int flags[1024];

struct kernels {
    cl_kernel spin, count;
    cl_mem flags;
};

static struct kernels kernels_of(const struct rig *rig, cl_program program, int value)
{
    struct kernels made = {
        MAKE(clCreateKernel, program, "spin"), MAKE(clCreateKernel, program, "count"),
        MAKE(clCreateBuffer, rig->host.context, CL_MEM_USE_HOST_PTR, sizeof flags, (void *)flags)};
    CHECK(clReleaseProgram(program));
    set_arguments(made.spin, made.flags, value);
    set_arguments(made.count, rig->out, TURNS);
    return made;
}

static void kernels_close(struct kernels *kernels)
{
    CHECK(clReleaseKernel(kernels->spin));
    CHECK(clReleaseKernel(kernels->count));
    CHECK(clReleaseMemObject(kernels->flags));
}

static void hang_and_go_on(const struct rig *rig, cl_command_queue queue,
                           const struct kernels *kernels, const char *description)
{
    cl_event hung[2];
    enqueue(queue, kernels->spin, NULL, &hung[0]);
    enqueue(queue, kernels->spin, hung[0], &hung[1]);
    enqueue(queue, kernels->count, hung[1], NULL);
    CHECK(clFinish(queue));
    expect(description, news("hang"), 2);
    expect("and the launch behind them runs to its end", read_out(queue, rig->out), TURNS);
    CHECK(clReleaseEvent(hung[0]));
    CHECK(clReleaseEvent(hung[1]));
}

/* NVIDIA waits for the first launch while it enqueues the second, to upload its buffer. */
static void hang_before_upload(const struct rig *rig, const struct kernels *kernels)
{
    static int zeros[1 << 20];
    cl_mem fresh =
        MAKE(clCreateBuffer, rig->host.context, CL_MEM_COPY_HOST_PTR, sizeof zeros, zeros);
    enqueue(rig->host.queue, kernels->spin, NULL, NULL);
    set_arguments(kernels->count, fresh, TURNS);
    enqueue(rig->host.queue, kernels->count, NULL, NULL);
    expect("a launch with a new buffer gets its turn", read_out(rig->host.queue, fresh), TURNS);
    expect("once the one before it is cut", news("hang"), 1);
    set_arguments(kernels->count, rig->out, TURNS);
    CHECK(clReleaseMemObject(fresh));
}

/* For a timeout of 0.3 s. */
void scene_timeouts(struct rig *rig, const char *word)
{
    (void)word;
    struct kernels kernels = kernels_of(rig, host_build(&rig->host, source, NULL), GOOD);
    hang_and_go_on(rig, rig->host.queue, &kernels, "each of two launches is cut");
    hang_before_upload(rig, &kernels);

    cl_event gate = MAKE(clCreateUserEvent, rig->host.context);
    enqueue(rig->host.queue, kernels.count, gate, NULL);
    usleep(500000);
    CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
    expect("a launch that waits for an event is not", read_out(rig->host.queue, rig->out), TURNS);
    expect("nor is it reported", news("hang"), 0);
    CHECK(clReleaseEvent(gate));

    if (needs_out_of_order(&rig->host, "launches out of order")) {
        cl_command_queue queue = new_queue(&rig->host, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
        hang_and_go_on(rig, queue, &kernels, "so are two on an out-of-order queue");
        CHECK(clReleaseCommandQueue(queue));
    }
    kernels_close(&kernels);
}

/* With a word, the order to stop never gets past the driver. */
void scene_distant_timeouts(struct rig *rig, const char *word)
{
    *mock_find() = (struct mock){.hides_cpu = true};
    struct kernels kernels = kernels_of(rig, host_build(&rig->host, source, NULL), GOOD);
    cl_command_queue queue = new_queue(&rig->host, 0);
    if (word) {
        mock_find()->stuck_copies = true;
        enqueue(queue, kernels.spin, NULL, NULL);
        CHECK(clFlush(queue));
        for (;;)
            pause();
    }
    hang_and_go_on(rig, queue, &kernels, "launches are cut on a device with memory of its own");
    CHECK(clReleaseCommandQueue(queue));
    kernels_close(&kernels);
}

static volatile sig_atomic_t handled;
static void (*replaced)(int);

static void handle(int number)
{
    handled++;
    if (replaced != SIG_DFL && replaced != SIG_IGN)
        replaced(number);
}

struct interruption {
    const struct rig *rig;
    const struct kernels *kernels;
    bool through_launcher;
    int signal;
};

/* Only a CPU device shows that it is spinning. Any other is given some seconds to get there. */
static void *interrupt(void *argument)
{
    const struct interruption *plan = argument;
    cl_device_type type;
    CHECK(clGetDeviceInfo(plan->rig->host.device, CL_DEVICE_TYPE, sizeof type, &type, NULL));
    for (int waited = 0; !flags[SPINNING] && (type & CL_DEVICE_TYPE_CPU || waited < 300); waited++)
        usleep(10000);
    kill(plan->through_launcher ? getppid() : getpid(), plan->signal);
    while (!handled)
        usleep(10000);
    if (type & CL_DEVICE_TYPE_CPU) {
        flags[RELEASED] = 1;
        return NULL;
    }
    cl_command_queue queue = new_queue(&plan->rig->host, 0);
    CHECK(clEnqueueWriteBuffer(queue, plan->kernels->flags, CL_TRUE, 0, sizeof(int), &(int){1}, 0,
                               NULL, NULL));
    CHECK(clReleaseCommandQueue(queue));
    return NULL;
}

/* The word is "launcher" or "self", for who gets a SIGTERM; or "handled", for a SIGINT to the
 * launcher, which the host survives. */
void scene_interrupt(struct rig *rig, const char *word)
{
    struct kernels kernels = kernels_of(rig, host_build(&rig->host, source, NULL), BAD);
    bool handles = !strcmp(word, "handled");
    struct interruption plan = {rig, &kernels, strcmp(word, "self") != 0,
                                handles ? SIGINT : SIGTERM};
    if (handles)
        signal(SIGINT, handle);
    enqueue(rig->host.queue, kernels.count, NULL, NULL);
    /* The launch after an event gets a new log, for which the host must not have to wait. */
    cl_event spun;
    enqueue(rig->host.queue, kernels.spin, NULL, &spun);
    enqueue(rig->host.queue, kernels.count, NULL, NULL);
    CHECK(clReleaseEvent(spun));
    pthread_t thread;
    if (pthread_create(&thread, NULL, interrupt, &plan))
        host_die("no thread");
    CHECK(clFinish(rig->host.queue));
    pthread_join(thread, NULL);
    expect("the host's handler runs once", handled, 1);
    expect("the fault is reported once", news("assert"), 1);
    expect("and so is the line", news("print"), 1);
    kernels_close(&kernels);
}

void scene_chained_handler(struct rig *rig, const char *word)
{
    (void)rig;
    (void)word;
    replaced = signal(SIGTERM, handle);
    raise(SIGTERM);
    expect("the handler has run", handled, 1);
}
