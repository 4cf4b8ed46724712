/* The benchmark's host: plain OpenCL, which knows nothing of classert.
 *
 * It answers each line "VERB [KERNEL [VARIANT]]" of standard input with one JSON object. A job
 * stays ready while the same request is repeated, so the driver script can interleave many
 * processes closely and still pay only once for each context, build and data set. */
#include "../common.h"
#include "observer.h"
#include "workloads.h"

#include <dlfcn.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    char verb[32], kernel[32], variant[32];
} Request;

static const Observed *observed;

static bool is(const char *word, const char *expected)
{
    return strcmp(word, expected) == 0;
}

static void answer(Job *job, double seconds)
{
    printf("\"seconds\":%.9g,\"checksum\":%" PRIu64, seconds, job_checksum(job));
}

/* The variant "by-hand" has the checks that a kernel's twin keeps written into it. */
static const char *kernel_of(const Request *request)
{
    static const char *const pairs[][2] = {{"tiny_checked", "tiny_by_hand"},
                                           {"spmv", "spmv_by_hand"},
                                           {"chase", "chase_by_hand"},
                                           {"search", "search_by_hand"}};
    for (size_t i = 0; is(request->variant, "by-hand") && i < COUNT(pairs); i++)
        if (is(request->kernel, pairs[i][0]))
            return pairs[i][1];
    return request->kernel;
}

static void make_ready(Job *job, const Request *request)
{
    if (job->kernel)
        return;
    workload_prepare(job, kernel_of(request), is(request->variant, "small"));
    job_build(job, kernel_of(request));
}

static double time_launch(void *job)
{
    return job_time(job);
}

static void kernel_time(Job *job, const Request *request)
{
    make_ready(job, request);
    answer(job, typical_seconds(time_launch, job));
}

/* One launch, which nothing can wait for or run again, since a user event holds it back. */
static void gated(Job *job, const Request *request)
{
    make_ready(job, request);
    job->is_gated = true;
    answer(job, job_time(job));
}

/* One scalar changes from launch to launch, as in a loop over time steps. */
static double launch_many(Job *job, cl_uint launches, cl_uint per_finish)
{
    enum { STEP = 2 };
    double start = now();
    for (cl_uint step = 1; step <= launches; step++) {
        job_set_integer(job, STEP, step);
        job_launch(job, NULL);
        if (step % per_finish == 0 || step == launches)
            CHECK(clFinish(job->queue));
    }
    return (now() - start) / launches;
}

static void burst(Job *job, const Request *request)
{
    make_ready(job, request);
    answer(job, launch_many(job, 10000, 10000));
}

static void round_trips(Job *job, const Request *request)
{
    make_ready(job, request);
    answer(job, launch_many(job, 2000, 1));
}

/* The warm-up passes, so that each request makes exactly one failing launch. */
static void flood(Job *job, const Request *request)
{
    enum { SHIFT = 2, LIMIT = 3 };
    make_ready(job, request);
    job_set_integer(job, SHIFT, 0);
    job_set_integer(job, LIMIT, 1);
    job_time(job);
    job_set_integer(job, SHIFT, is(request->variant, "bounds") ? job->global[0] : 0);
    job_set_integer(job, LIMIT, is(request->variant, "assert") ? 0 : 1);
    answer(job, job_time(job));
    printf(",\"items\":%zu", job->global[0]);
}

/* Drivers and layers both put off work until the first launch, so that is part of a build. */
static void build(Job *job, const Request *request)
{
    workload_prepare(job, kernel_of(request), true);
    double start = now();

    job_build(job, kernel_of(request));
    job_launch(job, NULL);
    CHECK(clFinish(job->queue));
    answer(job, now() - start);
    job_close(job);
}

static size_t resident_bytes(void)
{
    size_t pages;
    FILE *file = fopen("/proc/self/statm", "r");
    if (!file || fscanf(file, "%*u %zu", &pages) != 1)
        die("cannot read /proc/self/statm");
    fclose(file);
    return pages * sysconf(_SC_PAGESIZE);
}

static void print_memory(const Job *job, const char *when)
{
    printf(",\"resident_%s\":%zu", when, resident_bytes());
    if (observed && observed->peak_bytes)
        printf(",\"buffers_%s\":%zu", when, observed->peak_bytes - job->buffer_bytes);
}

static void memory(Job *job, const Request *request)
{
    make_ready(job, request);
    answer(job, launch_many(job, 50000, 1000));
    print_memory(job, "early");
    launch_many(job, 950000, 1000);
    print_memory(job, "late");
}

/* Each step writes its input, launches, and reads the result, all without blocking. */
static void transfers(Job *job, const Request *request)
{
    enum { STEPS = 3000, STEPS_PER_FINISH = 20 };
    static cl_uint input[64], output[64];
    make_ready(job, request);
    double start = now();
    for (int step = 1; step <= STEPS; step++) {
        CHECK(clEnqueueWriteBuffer(job->queue, job->arguments[0].value.buffer, CL_FALSE, 0,
                                   sizeof input, input, 0, NULL, NULL));
        job_launch(job, NULL);
        CHECK(clEnqueueReadBuffer(job->queue, job->output, CL_FALSE, 0, sizeof output, output, 0,
                                  NULL, NULL));
        if (step % STEPS_PER_FINISH == 0)
            CHECK(clFinish(job->queue));
    }
    answer(job, (now() - start) / STEPS);
}

/* Fills and copies go round the queues, each behind the event of the one before. */
static double relay(Job *job, const cl_command_queue queues[4], cl_uint commands)
{
    cl_mem input = job->arguments[0].value.buffer;
    cl_event last = NULL, event;
    double start = now();
    for (cl_uint i = 1; i <= commands; i++) {
        cl_command_queue queue = queues[i % 4];
        const cl_event *after = last ? &last : NULL;
        size_t at = i / 2 % 64 * sizeof i;
        if (i % 2)
            CHECK(clEnqueueCopyBuffer(queue, input, job->output, at, at, sizeof i, !!last, after,
                                      &event));
        else
            CHECK(clEnqueueFillBuffer(queue, input, &i, sizeof i, at, sizeof i, !!last, after,
                                      &event));
        CHECK(clFlush(queue));
        if (last)
            CHECK(clReleaseEvent(last));
        last = event;
        if (i % 1000 == 0)
            CHECK(clWaitForEvents(1, &last));
    }
    CHECK(clReleaseEvent(last));
    return (now() - start) / commands;
}

static void four_queues(Job *job, const Request *request)
{
    cl_command_queue queues[4];
    cl_int status;
    make_ready(job, request);
    CHECK(clFinish(job->queue));
    for (size_t i = 0; i < COUNT(queues); i++) {
        queues[i] = clCreateCommandQueue(job->device->context, job->device->id, 0, &status);
        check(status, "clCreateCommandQueue");
    }
    answer(job, relay(job, queues, 50000));
    print_memory(job, "early");
    relay(job, queues, 950000);
    print_memory(job, "late");
    for (size_t i = 0; i < COUNT(queues); i++)
        CHECK(clReleaseCommandQueue(queues[i]));
}

static void identity(Job *job, const Request *request)
{
    make_ready(job, request);
    answer(job, launch_many(job, 1, 1));
    if (observed && observed->last_launched)
        printf(",\"original\":%d", observed->last_launched == job->kernel);
}

static void describe(Job *job, const Request *request)
{
    (void)request;
    char name[256], driver[256];
    CHECK(clGetDeviceInfo(job->device->id, CL_DEVICE_NAME, sizeof name, name, NULL));
    CHECK(clGetDeviceInfo(job->device->id, CL_DRIVER_VERSION, sizeof driver, driver, NULL));
    printf("\"name\":\"%s\",\"driver\":\"%s\",\"cpu\":%d,\"clblast\":%d", name, driver,
           job->device->is_cpu, dlopen("libclblast.so.1", RTLD_LAZY) != NULL);
}

/* Profiling makes launches dearer, so it is on only where device time is wanted. */
static const struct {
    const char *name;
    void (*measure)(Job *job, const Request *request);
    cl_command_queue_properties properties;
} verbs[] = {
    {"device", describe, 0},
    {"kernel", kernel_time, CL_QUEUE_PROFILING_ENABLE},
    {"gated", gated, CL_QUEUE_PROFILING_ENABLE},
    {"flood", flood, CL_QUEUE_PROFILING_ENABLE},

    {"burst", burst, 0},
    {"round-trips", round_trips, 0},
    {"build", build, 0},
    {"memory", memory, 0},
    {"transfers", transfers, 0},
    {"four-queues", four_queues, 0},
    {"identity", identity, 0},
};

/* The layer that is listed first is nearest the driver, where it sees what other layers do. */
static void load_observer(const char *path)
{
    void *library = dlopen(path, RTLD_NOW);
    if (!library || !(observed = dlsym(library, "bench_observed")))
        die("%s", dlerror());
    const char *others = getenv("OPENCL_LAYERS");
    char *layers;
    if (asprintf(&layers, "%s%s%s", path, others ? ":" : "", others ? others : "") < 0)
        die("no memory");
    setenv("OPENCL_LAYERS", layers, 1);
    free(layers);
}

int main(int argc, char **argv)
{
    if (argc != 3 && argc != 4)
        die("usage: %s KERNEL-DIRECTORY BUILD-OPTIONS [OBSERVER] < REQUESTS", argv[0]);
    if (argc == 4)
        load_observer(argv[3]);
    Device device = {.kernel_directory = argv[1], .build_options = argv[2]};
    device_open(&device);

    Job job = {0};
    char line[128], previous[128] = "";
    while (fgets(line, sizeof line, stdin)) {
        Request request = {0};
        sscanf(line, "%31s %31s %31s", request.verb, request.kernel, request.variant);
        size_t v = 0;
        while (!is(verbs[v].name, request.verb))
            if (++v == COUNT(verbs))
                die("unknown request: %s", request.verb);
        if (!job.queue || !is(line, previous)) {
            job_close(&job);
            job_open(&job, &device, verbs[v].properties);
            strcpy(previous, line);
        }
        printf("{");
        verbs[v].measure(&job, &request);
        printf("}\n");
        fflush(stdout);
    }
    job_close(&job);
    CHECK(clReleaseContext(device.context));
    return 0;
}
