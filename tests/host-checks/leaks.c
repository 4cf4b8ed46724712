/* Scenes for the leak check; scenes.py says what the comments mean. */
#include "scenes.h"

#include <sys/wait.h>

static void counted_by_line(void)
{
    cl_mem buffer = NULL;
    cl_event done;
    for (int i = 0; i < 3; i++)
        buffer = BUFFER(); // leak: 3 buffers of 3072 bytes in all | "count": 3 | bytes": 3072
    for (int i = 0; i < 10; i++) {
        CHECK(FILL_AFTER(host.queue, buffer, NULL, &done)); // leak: 5 events, from clEnqueueFill
        if (i % 2)
            CHECK(clReleaseEvent(done));
    }
    CHECK(clFinish(host.queue));
}

static void every_type(void)
{
    const char *source = "kernel void k(void) {}";
    MAKE(clCreateContext, NULL, 1, &host.device, NULL, NULL);        // leak: 1 context
    QUEUE(0);                                                        // leak: 1 queue
    MAKE(clCreateUserEvent, host.context);                           // leak: 1 event
    MAKE(clCreateProgramWithSource, host.context, 1, &source, NULL); // leak: 1 program
    cl_program program = host_build(&host, source, NULL);
    MAKE(clCreateKernel, program, "k"); // leak: 1 kernel
    CHECK(clReleaseProgram(program));
}

static void one_line_makes_two_types(void)
{
    (void)(BUFFER() && QUEUE(0)); // leak: 1 buffer of 1024 bytes, from clCreateBuffer; 1 queue
}

static void a_retain_too_many(void)
{
    cl_mem buffer = BUFFER(); // leak: 1 buffer
    CHECK(clRetainMemObject(buffer));
    CHECK(clReleaseMemObject(buffer));
}

static void only_the_child_is_listed(void)
{
    cl_mem whole = BUFFER();
    PART(whole, 0, 64); // leak: 1 sub-buffer, from
    CHECK(clReleaseMemObject(whole));
}

static void svm(void)
{
    if (lacks_svm(CL_DEVICE_SVM_COARSE_GRAIN_BUFFER))
        return;
    clSVMAlloc(host.context, CL_MEM_READ_WRITE, 100, 0); // leak: 1 SVM allocation of 100 bytes
    clSVMFree(host.context, clSVMAlloc(host.context, CL_MEM_READ_WRITE, 100, 0));
    void *queued = clSVMAlloc(host.context, CL_MEM_READ_WRITE, 100, 0);
    CHECK(clEnqueueSVMFree(host.queue, 1, &queued, NULL, NULL, 0, NULL, NULL));
    CHECK(clFinish(host.queue));
}

static cl_event held_to_the_end;

__attribute__((destructor)) static void release_at_the_end(void)
{
    if (held_to_the_end)
        clReleaseEvent(held_to_the_end);
}

static void released_by_a_destructor(void)
{
    /* Oclgrind corrupts the heap if it is called once its own destructors have run. */
    if (!lacks(is_oclgrind(), "calls at exit"))
        held_to_the_end = MAKE(clCreateUserEvent, host.context);
}

/* Alone, since the child runs the exit handlers of all that came before. */
static void a_child_has_none(void)
{
    cl_mem buffer = BUFFER();
    fflush(stdout);
    pid_t child = fork();
    if (!child)
        exit(0);
    waitpid(child, NULL, 0);
    CHECK(clReleaseMemObject(buffer));
}

const struct scene scenes[] = {
    SCENE(counted_by_line),
    SCENE(every_type),
    SCENE(one_line_makes_two_types),
    SCENE(a_retain_too_many),
    SCENE(only_the_child_is_listed),
    SCENE(svm),
    SCENE(released_by_a_destructor),
    SCENE(a_child_has_none),
    {0},
};
