/* A small random-number library that works in its caller's context and in-order queue. Every call
 * only enqueues, and returns an OpenCL status. It knows nothing of classert. */
#ifndef XORSHIFT_H
#define XORSHIFT_H

#include <CL/cl.h>
#include <stdbool.h>

struct xorshift;

/* `program` is kernel/xorshift.cl, built for the queue's device. `faulty` plants the two bugs that
 * are marked in xorshift.c. The caller destroys *generator, even if this fails. */
cl_int xorshift_create(cl_command_queue queue, cl_program program, cl_ulong seed, bool faulty,
                       struct xorshift **generator);

/* Accepts NULL. */
void xorshift_destroy(struct xorshift *generator);

/* The same seed gives the same numbers again. */
cl_int xorshift_reseed(struct xorshift *generator, cl_ulong seed);

/* Each fills `out` with `count` numbers: uints in [0, limit), floats in [0, 1), or floats with a
 * normal distribution around zero. */
cl_int xorshift_integers(struct xorshift *generator, cl_mem out, cl_uint count, cl_uint limit);
cl_int xorshift_uniform(struct xorshift *generator, cl_mem out, cl_uint count);
cl_int xorshift_normal(struct xorshift *generator, cl_mem out, cl_uint count, double sigma);

#endif
