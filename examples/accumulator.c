/* Adds up a stream of samples in doubles. Each of 10,000 launches follows a write, nothing waits
 * until the end, and the totals come back through a second queue.
 *
 * With --fault one sample is the mean of no readings, 0.0 / 0. classert names the launch. */
#include "common.h"

enum { CHANNELS = 4 };

struct sample {
    cl_double channel[CHANNELS];
};

/* The values are halves, whose sums are exact. */
static struct sample *make_samples(size_t count, bool fault)
{
    struct sample *samples = allocate(count, sizeof *samples);

    for (size_t i = 0; i < count; i++) {
        for (size_t c = 0; c < CHANNELS; c++) {
            size_t readings = fault && i == count / 2 && c == 2 ? 0 : 2;
            size_t sum = readings ? i % 100 + c : 0;
            samples[i].channel[c] = (double)sum / (double)readings;
        }
    }
    return samples;
}

static bool is_total(const struct sample *total, const struct sample *samples, size_t count)
{
    for (size_t c = 0; c < CHANNELS; c++) {
        double expected = 0;
        for (size_t i = 0; i < count; i++)
            expected += samples[i].channel[c];
        if (total->channel[c] != expected)
            return false;
    }
    return true;
}

int main(int argc, char **argv)
{
    struct options options = parse_options(argc, argv, 10000);
    cl_device_id device = open_device(options.device);
    cl_device_fp_config doubles;
    MUST(clGetDeviceInfo(device, CL_DEVICE_DOUBLE_FP_CONFIG, sizeof doubles, &doubles, NULL));
    if (!doubles) {
        fputs("this device has no doubles\n", stderr);
        return EXIT_FAILURE;
    }

    cl_int status;
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
    MUST(status);
    cl_command_queue work = clCreateCommandQueue(context, device, 0, &status);
    MUST(status);
    cl_command_queue readback = clCreateCommandQueue(context, device, 0, &status);
    MUST(status);
    cl_program program = build_program(context, device, KERNEL_DIR "/accumulator.cl", "");
    cl_kernel kernel = clCreateKernel(program, "accumulate", &status);
    MUST(status);

    struct sample total = {{0}};
    cl_mem totals = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof total, &total, &status);
    MUST(status);
    cl_mem input = clCreateBuffer(context, CL_MEM_READ_ONLY, sizeof total, NULL, &status);
    MUST(status);
    MUST(clSetKernelArg(kernel, 0, sizeof totals, &totals));
    MUST(clSetKernelArg(kernel, 1, sizeof input, &input));
    MUST(clSetKernelArg(kernel, 2, sizeof totals, &totals));

    /* A write that does not block reads host memory later, so each has a sample of its own. */
    struct sample *samples = make_samples(options.size, options.fault);
    size_t global = CHANNELS;
    cl_event last;
    for (size_t i = 0; i < options.size; i++) {
        MUST(clEnqueueWriteBuffer(work, input, CL_FALSE, 0, sizeof *samples, &samples[i], 0, NULL,
                                  NULL));
        MUST(clEnqueueNDRangeKernel(work, kernel, 1, NULL, &global, NULL, 0, NULL,
                                    i + 1 == options.size ? &last : NULL));
    }

    /* One queue may wait for another's event only once that queue has been flushed. */
    MUST(clFlush(work));
    MUST(clEnqueueReadBuffer(readback, totals, CL_TRUE, 0, sizeof total, &total, 1, &last, NULL));
    printf("totals after %zu launches:", options.size);
    for (size_t c = 0; c < CHANNELS; c++)
        printf(" %.1f", total.channel[c]);
    putchar('\n');
    bool correct = is_total(&total, samples, options.size);

    free(samples);
    clReleaseEvent(last);
    clReleaseMemObject(input);
    clReleaseMemObject(totals);
    clReleaseKernel(kernel);
    clReleaseProgram(program);
    clReleaseCommandQueue(readback);
    clReleaseCommandQueue(work);
    clReleaseContext(context);
    return verdict(correct);
}
