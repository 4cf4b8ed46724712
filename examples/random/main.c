/* Draws numbers from the xorshift library and tests their distributions.
 *
 * With --fault the library keeps its state in a read-only buffer, which most devices let pass, and
 * ignores the error from an argument of the wrong size, so that a later launch fails instead. */
#include "../common.h"
#include "xorshift.h"

#include <math.h>

enum { SEED = 2026, FACES = 6 };

struct draw {
    cl_command_queue queue;
    struct xorshift *generator;
    cl_mem out;
    cl_uint count;
};

/* Both cl_uint and cl_float are four bytes. The caller frees the copy. */
static void *read_out(const struct draw *d)
{
    void *numbers = allocate(d->count, 4);

    MUST(clEnqueueReadBuffer(d->queue, d->out, CL_TRUE, 0, (size_t)d->count * 4, numbers, 0, NULL,
                             NULL));
    return numbers;
}

/* Whether a mean of `count` draws is within five standard errors of what is expected. */
static bool is_near(double mean, double expected, double variance, cl_uint count)
{
    return fabs(mean - expected) <= 5 * sqrt(variance / count);
}

static bool dice_are_fair_and_repeat(const struct draw *d)
{
    MUST(xorshift_integers(d->generator, d->out, d->count, FACES));
    cl_uint *first = read_out(d);
    MUST(xorshift_reseed(d->generator, SEED));
    MUST(xorshift_integers(d->generator, d->out, d->count, FACES));
    cl_uint *again = read_out(d);

    bool correct = true;
    double mean = 0;
    for (cl_uint i = 0; i < d->count; i++) {
        correct = correct && first[i] < FACES && first[i] == again[i];
        mean += (double)first[i] / d->count;
    }
    free(first);
    free(again);
    printf("integers: mean %.3f\n", mean);
    return correct && is_near(mean, (FACES - 1) / 2.0, (FACES * FACES - 1) / 12.0, d->count);
}

static bool floats_have(const struct draw *d, const char *name, double mean, double variance)
{
    cl_float *x = read_out(d);
    double seen_mean = 0, seen_variance = 0;

    for (cl_uint i = 0; i < d->count; i++) {
        seen_mean += (double)x[i] / d->count;
        seen_variance += (x[i] - mean) * (x[i] - mean) / d->count;
    }
    free(x);
    printf("%s: mean %.3f, variance %.3f\n", name, seen_mean, seen_variance);
    return is_near(seen_mean, mean, variance, d->count) &&
           is_near(seen_variance, variance, 2 * variance * variance, d->count);
}

int main(int argc, char **argv)
{
    struct options options = parse_options(argc, argv, 1 << 20);
    cl_device_id device = open_device(options.device);
    struct draw d = {.count = (cl_uint)options.size};
    cl_int status;
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
    MUST(status);
    d.queue = clCreateCommandQueue(context, device, 0, &status);
    MUST(status);
    d.out = clCreateBuffer(context, CL_MEM_WRITE_ONLY, options.size * 4, NULL, &status);
    MUST(status);
    cl_program program = build_program(context, device, KERNEL_DIR "/xorshift.cl", "");
    MUST(xorshift_create(d.queue, program, SEED, options.fault, &d.generator));

    bool correct = dice_are_fair_and_repeat(&d);
    MUST(xorshift_uniform(d.generator, d.out, d.count));
    correct &= floats_have(&d, "uniform", 0.5, 1 / 12.0);
    MUST(xorshift_normal(d.generator, d.out, d.count, 2.0));
    correct &= floats_have(&d, "normal", 0, 4);

    xorshift_destroy(d.generator);
    clReleaseProgram(program);
    clReleaseMemObject(d.out);
    clReleaseCommandQueue(d.queue);
    clReleaseContext(context);
    return verdict(correct);
}
