/* Sends 64 Mi integers through two kernels, in chunks that overlap on an out-of-order queue. Events
 * order the steps of a chunk, and one marker joins the chunks. The program builds while the host
 * makes the input.
 *
 * With --fault the second kernel is told its chunk's size in bytes, where it wants elements. */
#include "common.h"

#include <semaphore.h>

enum { CHUNKS = 8 };

struct pipeline {
    cl_context context;
    cl_command_queue queue;
    cl_kernel square, difference;
    bool fault;
};

/* The driver may call this on a thread of its own, even before clBuildProgram has returned. */
static void CL_CALLBACK on_built(cl_program program, void *built)
{
    (void)program;
    sem_post(built);
}

static cl_command_queue create_queue(cl_context context, cl_device_id device)
{
    cl_command_queue_properties properties;
    MUST(clGetDeviceInfo(device, CL_DEVICE_QUEUE_PROPERTIES, sizeof properties, &properties, NULL));
    properties &= CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
    puts(properties ? "queue: out of order" : "queue: in order, which is all that this device has");

    cl_int status;
    cl_command_queue queue = clCreateCommandQueue(context, device, properties, &status);
    MUST(status);
    return queue;
}

static cl_mem create_buffer(const struct pipeline *p, cl_mem_flags flags, size_t bytes)
{
    cl_int status;
    cl_mem buffer = clCreateBuffer(p->context, flags, bytes, NULL, &status);
    MUST(status);
    return buffer;
}

/* Returns the event after which `data` holds the result. Kernels that run at the same time may not
 * share a buffer, so each chunk has its own. */
static cl_event enqueue_chunk(const struct pipeline *p, cl_uint *data, size_t count)
{
    size_t bytes = count * sizeof *data;
    cl_ulong length = p->fault ? bytes : count;
    cl_mem values = create_buffer(p, CL_MEM_READ_ONLY | CL_MEM_HOST_WRITE_ONLY, bytes);
    cl_mem squares = create_buffer(p, CL_MEM_READ_WRITE | CL_MEM_HOST_NO_ACCESS, bytes);
    cl_mem gaps = create_buffer(p, CL_MEM_WRITE_ONLY | CL_MEM_HOST_READ_ONLY, bytes);
    cl_event written, squared, differenced, done;

    MUST(clEnqueueWriteBuffer(p->queue, values, CL_FALSE, 0, bytes, data, 0, NULL, &written));
    MUST(clSetKernelArg(p->square, 0, sizeof values, &values));
    MUST(clSetKernelArg(p->square, 1, sizeof squares, &squares));
    MUST(clEnqueueNDRangeKernel(p->queue, p->square, 1, NULL, &count, NULL, 1, &written, &squared));
    MUST(clSetKernelArg(p->difference, 0, sizeof squares, &squares));
    MUST(clSetKernelArg(p->difference, 1, sizeof gaps, &gaps));
    MUST(clSetKernelArg(p->difference, 2, sizeof length, &length));
    MUST(clEnqueueNDRangeKernel(p->queue, p->difference, 1, NULL, &count, NULL, 1, &squared,
                                &differenced));
    MUST(clEnqueueReadBuffer(p->queue, gaps, CL_FALSE, 0, bytes, data, 1, &differenced, &done));

    /* The commands keep these alive for as long as they need them. */
    clReleaseEvent(written);
    clReleaseEvent(squared);
    clReleaseEvent(differenced);
    clReleaseMemObject(values);
    clReleaseMemObject(squares);
    clReleaseMemObject(gaps);
    return done;
}

static void run(const struct pipeline *p, cl_uint *data, size_t chunk)
{
    cl_event done[CHUNKS], marker;

    for (size_t i = 0; i < CHUNKS; i++)
        done[i] = enqueue_chunk(p, data + i * chunk, chunk);
    MUST(clEnqueueMarkerWithWaitList(p->queue, CHUNKS, done, &marker));
    MUST(clWaitForEvents(1, &marker));
    clReleaseEvent(marker);
    for (size_t i = 0; i < CHUNKS; i++)
        clReleaseEvent(done[i]);
}

/* (i + 1)^2 - i^2 = 2i + 1 */
static bool is_correct(const cl_uint *gaps, size_t chunk)
{
    for (size_t i = 0; i < CHUNKS * chunk; i++)
        if (gaps[i] != ((i + 1) % chunk ? (cl_uint)(2 * i + 1) : 0))
            return false;
    return true;
}

int main(int argc, char **argv)
{
    struct options options = parse_options(argc, argv, 64 << 20);
    cl_device_id device = open_device(options.device);
    struct pipeline p = {.fault = options.fault};
    cl_int status;
    p.context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
    MUST(status);
    p.queue = create_queue(p.context, device);

    static sem_t built;
    sem_init(&built, 0, 0);
    cl_program program = load_program(p.context, KERNEL_DIR "/pipeline.cl");
    status = clBuildProgram(program, 1, &device, "", on_built, &built);
    if (status == CL_BUILD_PROGRAM_FAILURE)
        must_have_built(program, device);
    MUST(status);

    size_t chunk = (options.size + CHUNKS - 1) / CHUNKS;
    cl_uint *data = allocate(CHUNKS * chunk, sizeof *data);
    for (size_t i = 0; i < CHUNKS * chunk; i++)
        data[i] = (cl_uint)i;

    while (sem_wait(&built) != 0)
        continue; /* a signal interrupted the wait */
    must_have_built(program, device);
    p.square = clCreateKernel(program, "square", &status);
    MUST(status);
    p.difference = clCreateKernel(program, "difference", &status);
    MUST(status);

    run(&p, data, chunk);
    printf("%d chunks of %zu integers\n", CHUNKS, chunk);
    bool correct = is_correct(data, chunk);

    free(data);
    clReleaseKernel(p.difference);
    clReleaseKernel(p.square);
    clReleaseProgram(program);
    clReleaseCommandQueue(p.queue);
    clReleaseContext(p.context);
    return verdict(correct);
}
