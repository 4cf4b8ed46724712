#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 120
#endif

#include "xorshift.h"

#include <stdlib.h>

enum { STREAMS = 256 };
enum kernel { RESEED, INTEGERS, UNIFORM, NORMAL, KERNELS };

struct xorshift {
    cl_command_queue queue;
    cl_mem states;
    cl_kernel kernels[KERNELS];
    bool faulty;
};

static cl_int create_states(struct xorshift *g)
{
    cl_context context;
    cl_int status =
        clGetCommandQueueInfo(g->queue, CL_QUEUE_CONTEXT, sizeof context, &context, NULL);

    /* The first bug: "read-only" is about kernels, not the host, and these kernels write. */
    cl_mem_flags flags = g->faulty ? CL_MEM_READ_ONLY : CL_MEM_READ_WRITE;
    if (!status)
        g->states = clCreateBuffer(context, flags, STREAMS * sizeof(cl_ulong), NULL, &status);
    return status;
}

cl_int xorshift_create(cl_command_queue queue, cl_program program, cl_ulong seed, bool faulty,
                       struct xorshift **generator)
{
    static const char *const names[KERNELS] = {"reseed", "uniform_integers", "uniform_floats",
                                               "normal_floats"};
    struct xorshift *g = *generator = calloc(1, sizeof *g);
    if (!g)
        return CL_OUT_OF_HOST_MEMORY;

    cl_int status = clRetainCommandQueue(queue);
    if (status)
        return status;
    g->queue = queue;
    g->faulty = faulty;
    status = create_states(g);
    for (int k = 0; k < KERNELS && !status; k++) {
        g->kernels[k] = clCreateKernel(program, names[k], &status);
        if (!status)
            status = clSetKernelArg(g->kernels[k], 0, sizeof(cl_mem), &g->states);
    }
    return status ? status : xorshift_reseed(g, seed);
}

void xorshift_destroy(struct xorshift *g)
{
    if (!g)
        return;
    for (int k = 0; k < KERNELS && g->kernels[k]; k++)
        clReleaseKernel(g->kernels[k]);
    if (g->states)
        clReleaseMemObject(g->states);
    if (g->queue)
        clReleaseCommandQueue(g->queue);
    free(g);
}

static cl_int launch(struct xorshift *g, enum kernel k)
{
    size_t global = STREAMS;

    return clEnqueueNDRangeKernel(g->queue, g->kernels[k], 1, NULL, &global, NULL, 0, NULL, NULL);
}

static cl_int fill(struct xorshift *g, enum kernel k, cl_mem out, cl_uint count)
{
    cl_int status = clSetKernelArg(g->kernels[k], 1, sizeof out, &out);

    if (!status)
        status = clSetKernelArg(g->kernels[k], 2, sizeof count, &count);
    return status ? status : launch(g, k);
}

cl_int xorshift_reseed(struct xorshift *g, cl_ulong seed)
{
    cl_int status = clSetKernelArg(g->kernels[RESEED], 1, sizeof seed, &seed);

    return status ? status : launch(g, RESEED);
}

cl_int xorshift_integers(struct xorshift *g, cl_mem out, cl_uint count, cl_uint limit)
{
    cl_int status = clSetKernelArg(g->kernels[INTEGERS], 3, sizeof limit, &limit);

    return status ? status : fill(g, INTEGERS, out, count);
}

cl_int xorshift_uniform(struct xorshift *g, cl_mem out, cl_uint count)
{
    return fill(g, UNIFORM, out, count);
}

cl_int xorshift_normal(struct xorshift *g, cl_mem out, cl_uint count, double sigma)
{
    cl_float narrow = (cl_float)sigma;
    cl_int status = CL_SUCCESS;

    if (g->faulty) /* The second bug: a double for a float, and the error is ignored. */
        clSetKernelArg(g->kernels[NORMAL], 3, sizeof sigma, &sigma);
    else
        status = clSetKernelArg(g->kernels[NORMAL], 3, sizeof narrow, &narrow);
    return status ? status : fill(g, NORMAL, out, count);
}
