/* Runs kernel/example.cl, which prints and then fails an assertion on purpose. This is a plain
 * OpenCL host: the reports come from linking it with classert. */
#include "common.h"

#include <getopt.h>

static const char usage[] = "usage: example [--device P[:D]] [--debug|--ndebug]\n";

static void run(cl_device_id device, const char *build_options)
{
    cl_int status;
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
    MUST(status);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, &status);
    MUST(status);
    cl_program program = build_program(context, device, KERNEL_DIR "/example.cl", build_options);
    cl_kernel kernel = clCreateKernel(program, "example", &status);
    MUST(status);

    cl_uint n = 666, results[2];
    cl_mem outs = clCreateBuffer(context, CL_MEM_WRITE_ONLY, sizeof results, NULL, &status);
    MUST(status);

    /* The library supplies the two arguments that ASSERT_PARAMS adds in a debug build. */
    MUST(clSetKernelArg(kernel, 0, sizeof n, &n));
    MUST(clSetKernelArg(kernel, 1, sizeof outs, &outs));
    size_t local = 4, global = 3 * local;
    MUST(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &global, &local, 0, NULL, NULL));

    /* A blocking read tells the host that the kernel has ended, so the reports appear here. */
    MUST(clEnqueueReadBuffer(queue, outs, CL_TRUE, 0, sizeof results, results, 0, NULL, NULL));
    printf("results: %u %u\n", results[0], results[1]);

    MUST(clReleaseMemObject(outs));
    MUST(clReleaseKernel(kernel));
    MUST(clReleaseProgram(program));
    MUST(clReleaseCommandQueue(queue));
    MUST(clReleaseContext(context));
}

static _Noreturn void exit_with_usage(void)
{
    fputs(usage, stderr);
    exit_with_devices();
}

int main(int argc, char **argv)
{
    enum { DEVICE = 1, DEBUG_BUILD, NDEBUG_BUILD, HELP };
    static const struct option flags[] = {
        {"device", required_argument, NULL, DEVICE},
        {"debug", no_argument, NULL, DEBUG_BUILD},
        {"ndebug", no_argument, NULL, NDEBUG_BUILD},
        {"help", no_argument, NULL, HELP},
        {0},
    };
    const char *choice = NULL, *build_options = "";

    for (int flag; (flag = getopt_long(argc, argv, "", flags, NULL)) != -1;) {
        switch (flag) {
        case DEVICE:
            choice = optarg;
            break;
        case DEBUG_BUILD:
            build_options = "";
            break;
        case NDEBUG_BUILD:
            build_options = "-DNDEBUG";
            break;
        case HELP:
            fputs(usage, stdout);
            return EXIT_SUCCESS;
        default:
            exit_with_usage();
        }
    }
    if (optind < argc) {
        fprintf(stderr, "%s: unexpected argument '%s'\n", argv[0], argv[optind]);
        exit_with_usage();
    }

    run(open_device(choice), build_options);
    return EXIT_SUCCESS;
}
