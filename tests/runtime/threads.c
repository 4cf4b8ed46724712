/* Eight threads that build, launch and wait, on one queue and on their own. */
#include "rig.h"

#include <pthread.h>
#include <stdatomic.h>

enum { THREADS = 8, LAUNCHES = 60 };

struct crew {
    const struct rig *rig;
    cl_command_queue shared; /* or NULL */
    atomic_int wrong;
};

static void *work(void *data)
{
    struct crew *crew = data;
    const struct rig *rig = crew->rig;
    cl_command_queue queue = crew->shared ? crew->shared : new_queue(&rig->host, 0);
    cl_program program =
        crew->shared ? rig->program : host_build(&rig->host, mark_source, "-DBIAS=0");
    cl_kernel kernel = MAKE(clCreateKernel, program, "mark");
    cl_mem out = new_out(rig->host.context);
    cl_event event = NULL;
    for (int i = 1; i <= LAUNCHES; i++) {
        cl_event earlier = event;
        set_arguments(kernel, out, -i);
        enqueue(queue, kernel, earlier, &event);
        if (i % 3 == 0)
            CHECK(clWaitForEvents(1, &event));
        if (i % 6 == 0)
            crew->wrong += read_out(queue, out) != -i;
        if (i % 10 == 0)
            CHECK(clFinish(queue));
        if (earlier)
            CHECK(clReleaseEvent(earlier));
        /* Nobody sets this kernel's arguments now, so all threads may launch it. */
        if (crew->shared)
            enqueue(rig->host.queue, rig->kernel, NULL, NULL);
    }
    wait_and_release(event);
    CHECK(clFinish(rig->host.queue));
    CHECK(clReleaseMemObject(out));
    CHECK(clReleaseKernel(kernel));
    if (!crew->shared) {
        CHECK(clReleaseProgram(program));
        CHECK(clReleaseCommandQueue(queue));
    }
    return NULL;
}

static void run_crew(const struct rig *rig, cl_command_queue shared, const char *description)
{
    struct crew crew = {rig, shared, 0};
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++)
        if (pthread_create(&threads[i], NULL, work, &crew))
            host_die("cannot start a thread");
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    expect(description, news("assert"), (shared ? 2L : 1L) * THREADS * LAUNCHES);
    expect("and get their own results", crew.wrong, 0);
}

void scene_threads(struct rig *rig, const char *word)
{
    (void)word;
    if (!needs_threads(&rig->host, "eight threads"))
        return;
    set_arguments(rig->kernel, rig->out, BAD);
    run_crew(rig, rig->host.queue, "threads on one queue count every failure");
    run_crew(rig, NULL, "threads with their own queues and programs count every failure");
    if (!needs_threads_out_of_order(&rig->host, "threads out of order"))
        return;
    cl_command_queue queue = new_queue(&rig->host, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    run_crew(rig, queue, "threads on one out-of-order queue count every failure");
    CHECK(clReleaseCommandQueue(queue));
}
