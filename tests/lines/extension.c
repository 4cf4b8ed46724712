/* What an extension module does that lets go of Python's global lock. It is called through
 * ctypes.PyDLL, which holds that lock, so it needs none of Python's headers. */
#include "host.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <unistd.h>

void *PyEval_SaveThread(void);
void PyEval_RestoreThread(void *thread);
void overrun(int has_rival);
void rival(void);

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static atomic_bool is_locked, has_rival_come;

/* Launches a kernel that writes through NULL, with a lock of its own held. */
void overrun(int has_rival)
{
    static struct host host;
    static cl_kernel kernel;
    void *thread = PyEval_SaveThread();
    pthread_mutex_lock(&lock);
    is_locked = true;
    while (has_rival && !has_rival_come)
        usleep(1000);
    if (!kernel) {
        host = host_open();
        cl_program program = host_build(&host, "kernel void k(global int *a) { *a = 1; }", NULL);
        kernel = clCreateKernel(program, "k", NULL);
        CHECK(clSetKernelArg(kernel, 0, sizeof(cl_mem), NULL));
    }
    CHECK(clEnqueueTask(host.queue, kernel, 0, NULL, NULL));
    CHECK(clFinish(host.queue));
    is_locked = false;
    pthread_mutex_unlock(&lock);
    PyEval_RestoreThread(thread);
}

/* Waits for the module's lock while it holds Python's. */
void rival(void)
{
    void *thread = PyEval_SaveThread();
    while (!is_locked)
        usleep(1000);
    PyEval_RestoreThread(thread);
    has_rival_come = true;
    pthread_mutex_lock(&lock);
    pthread_mutex_unlock(&lock);
}
