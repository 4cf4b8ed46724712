/* A host that plays the Khronos loader of 2025 and later, which deinitialises its layers from a
 * destructor, and from then on fails the calls of the host's other threads. It makes LIBRARY its
 * layer, exits with a faulty launch in flight, and says what the layer did by when.
 *
 * usage: deinit LIBRARY */
#include "../hosts/host.h"

#include <CL/cl_icd.h>
#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

static cl_icd_dispatch below;
static const cl_icd_dispatch *layer;
static void *library;
static int queries;

static cl_int count_query(cl_event event, cl_event_info name, size_t size, void *value,
                          size_t *size_ret)
{
    queries++;
    return clGetEventInfo(event, name, size, value, size_ret);
}

__attribute__((destructor)) static void deinitialise(void)
{
    cl_int (*deinit)(void);
    int before = queries;
    *(void **)&deinit = library ? dlsym(library, "clDeinitLayer") : NULL;
    if (deinit && !deinit())
        printf("%s before, %d during\n", before ? "some" : "none", queries - before);
}

/* The main thread then has no launch of its own, and nothing to collect as it ends. */
static void *launch(void *data)
{
    const struct host *host = data;
    const char *source = "kernel void k(global int *a) { a[*a] = 0; }";
    const size_t one = 1;
    cl_program program = layer->clCreateProgramWithSource(host->context, 1, &source, NULL, NULL);
    CHECK(layer->clBuildProgram(program, 0, NULL, "", NULL, NULL));
    cl_kernel kernel = layer->clCreateKernel(program, "k", NULL);
    for (int index = 0; index < 2; index++) {
        cl_mem a = clCreateBuffer(host->context, CL_MEM_COPY_HOST_PTR, sizeof index, &index, NULL);
        CHECK(layer->clSetKernelArg(kernel, 0, sizeof(cl_mem), &a));
        CHECK(
            layer->clEnqueueNDRangeKernel(host->queue, kernel, 1, NULL, &one, &one, 0, NULL, NULL));
        /* A driver that compiles at the first launch must have done so before the exit. */
        if (!index)
            CHECK(layer->clFinish(host->queue));
    }
    return NULL;
}

int main(int count, char **words)
{
    cl_int (*init)(cl_uint, const cl_icd_dispatch *, cl_uint *, const cl_icd_dispatch **, void *);
    struct host host = host_open();
    cl_uint entries = sizeof below / sizeof(void *);
    library = count > 1 ? dlopen(words[1], RTLD_NOW) : NULL;
    *(void **)&init = library ? dlsym(library, "clInitLayerWithProperties") : NULL;
#define NAME(name) *(void **)&below.name = dlsym(RTLD_DEFAULT, #name);
#include "runtime/function_names.h"
    below.clGetEventInfo = count_query;
    pthread_t thread;
    if (!init || init(entries, &below, &entries, &layer, NULL) ||
        pthread_create(&thread, NULL, launch, &host))
        host_die("usage: deinit LIBRARY");
    return pthread_join(thread, NULL);
}
