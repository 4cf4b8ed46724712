/* classert_set_handler and classert_fault_count, with real launches through the shared library. */
#include "classert.h"
#include "tap.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define MUST(call) (CLASSERT_CHECK(call) ? bail_out("an OpenCL call failed") : (void)0)

enum { ITEMS = 8, MAX_KEPT = 4, THREADS = 4, ROUNDS = 10 };

/* Each value of `mode` below 0 has its own fault. Otherwise the first `mode` work-items pass. */
static const char source[] = "#line 1 \"faults.cl\"\n"
                             "#include \"assert.cl\"\n"
                             "void below(int i, int limit) { assert(i < limit); }\n"
                             "kernel void faults(global int *out, int mode) {\n"
                             "    int i = get_global_id(0);\n"
                             "    if (mode >= 0) below(i, mode);\n"
                             "    if (mode == -1) out[i + 1] = 0;\n"
                             "    if (mode == -2) out[i] = 100 / i;\n"
                             "    if (mode == -3) PRINT(\"hello %d\", i);\n"
                             "}\n";
enum { OVERRUN = -1, DIVIDE = -2, PRINT = -3 };

static cl_device_id device;
static cl_context context;
static cl_program program;

struct host {
    cl_command_queue queue;
    cl_kernel kernel;
    cl_mem out;
};

static struct host open_host(void)
{
    struct host host;
    cl_int status;

    host.queue = clCreateCommandQueue(context, device, 0, &status);
    MUST(status);
    host.kernel = clCreateKernel(program, "faults", &status);
    MUST(status);
    host.out = clCreateBuffer(context, CL_MEM_READ_WRITE, ITEMS * sizeof(cl_int), NULL, &status);
    MUST(status);
    MUST(clSetKernelArg(host.kernel, 0, sizeof host.out, &host.out));
    return host;
}

static void close_host(const struct host *host)
{
    clReleaseMemObject(host->out);
    clReleaseKernel(host->kernel);
    clReleaseCommandQueue(host->queue);
}

static void launch(const struct host *host, cl_int mode)
{
    size_t global = ITEMS;

    MUST(clSetKernelArg(host->kernel, 1, sizeof mode, &mode));
    MUST(clEnqueueNDRangeKernel(host->queue, host->kernel, 1, NULL, &global, NULL, 0, NULL, NULL));
}

/* What a handler was given. The library's strings end with the call, so these are copies. */
struct seen {
    enum classert_verdict verdict;
    unsigned calls;
    struct kept {
        char kind[16], file[64], function[64], kernel[64], message[256], text[2048];
        unsigned line;
        uint64_t launch, count, global_id[3];
    } faults[MAX_KEPT];
};

static enum classert_verdict keep(const struct classert_fault *fault, void *data)
{
    struct seen *seen = data;
    struct kept *kept = &seen->faults[seen->calls++ % MAX_KEPT];

#define KEEP(member) snprintf(kept->member, sizeof kept->member, "%s", fault->member)
    KEEP(kind);
    KEEP(file);
    KEEP(function);
    KEEP(kernel);
    KEEP(message);
    KEEP(text);
    kept->line = fault->line;
    kept->launch = fault->launch;
    kept->count = fault->count;
    memcpy(kept->global_id, fault->global_id, sizeof kept->global_id);
    return seen->verdict;
}

static struct seen *watch(enum classert_verdict verdict)
{
    static struct seen seen;

    seen = (struct seen){.verdict = verdict};
    classert_set_handler(keep, &seen);
    return &seen;
}

/* Launches and waits. Returns what went to standard error meanwhile. */
static const char *run(const struct host *host, cl_int mode)
{
    static char text[8192];
    FILE *capture = tmpfile();
    int saved = dup(STDERR_FILENO);
    if (!capture || saved < 0 || dup2(fileno(capture), STDERR_FILENO) < 0)
        bail_out("cannot capture standard error");

    launch(host, mode);
    MUST(clFinish(host->queue));

    dup2(saved, STDERR_FILENO);
    close(saved);
    rewind(capture);
    text[fread(text, 1, sizeof text - 1, capture)] = '\0';
    fclose(capture);
    return text;
}

static void test_first_fault(const struct host *host)
{
    struct seen *seen = watch(CLASSERT_EXPECTED);
    const struct kept *fault = &seen->faults[0];

    run(host, ITEMS);
    is_int(seen->calls, 0, "a clean launch does not call the handler");
    is_int(classert_fault_count(), 0, "and counts nothing");

    lacks(run(host, ITEMS - 1), "faults.cl", "an expected fault is not printed");
    is_int(seen->calls, 1, "the handler has it by the time that clFinish returns");
    is_int(classert_fault_count(), 1, "an expected fault counts");
    is_text(fault->kind, "assert", "its kind");
    is_text(fault->file, "faults.cl", "its file");
    is_int(fault->line, 2, "its line");
    is_text(fault->function, "below", "its function");
    is_text(fault->kernel, "faults", "its kernel");
    is_int(fault->launch, 2, "its launch, counted from 1");
    is_int(fault->count, 1, "its count");
    ok(fault->global_id[0] == ITEMS - 1 && !fault->global_id[1] && !fault->global_id[2],
       "its work-item");
    is_text(fault->message, "i < limit", "its message");
    has(fault->text, "faults.cl:2: assertion failed: i < limit", "its text has the first line");
    has(fault->text, "limit = 7", "and the values");

    MUST(clFinish(host->queue));
    is_int(seen->calls, 1, "waiting again does not repeat it");
}

static void test_verdicts(const struct host *host)
{
    uint64_t before = classert_fault_count();
    struct seen *seen = watch(CLASSERT_REPORT);

    const char *printed = run(host, 0);
    has(printed, "faults.cl:2: assertion failed",
        "an unexpected fault is printed, although its site was expected before");
    has(printed, seen->faults[0].text, "as the handler saw it");
    is_int(seen->faults[0].count, ITEMS, "one fault stands for all the work-items");

    run(host, 0);
    is_int(seen->calls, 2, "a site that was printed before still reaches the handler");

    classert_set_handler(NULL, NULL);
    has(run(host, DIVIDE), "faults.cl:7:", "with no handler a fault is printed");
    is_int(seen->calls, 2, "a handler that was removed is not called");
    is_int(classert_fault_count() - before, 3, "faults count with or without a handler");
}

static void test_one_fault_for_each_site(const struct host *host)
{
    uint64_t before = classert_fault_count();
    struct seen *seen = watch(CLASSERT_EXPECTED);

    launch(host, ITEMS - 2);
    launch(host, OVERRUN);
    run(host, ITEMS - 3);
    is_int(seen->calls, 2, "three launches, two sites and one wait make two faults");
    is_int(classert_fault_count() - before, 2, "and count as two");

    bool assertion_first = strcmp(seen->faults[0].kind, "assert") == 0;
    const struct kept *assertion = &seen->faults[!assertion_first];
    const struct kept *overrun = &seen->faults[assertion_first];
    is_int(assertion->count, 5, "a site's work-items add up over the launches");
    is_int(assertion->launch + 1, overrun->launch, "and its launch is the first that failed");
    is_text(overrun->kind, "bounds", "the other fault has its own kind");
    is_int(overrun->line, 6, "and line");
}

static void test_other_records(const struct host *host)
{
    uint64_t before = classert_fault_count();
    struct seen *seen = watch(CLASSERT_EXPECTED);

    has(run(host, PRINT), "hello 7", "PRINT is printed, whatever the handler would say");
    is_int(seen->calls, 0, "it does not reach the handler");
    is_int(classert_fault_count() - before, 0, "or count");

    cl_long wide = 0;
    is_int(clSetKernelArg(host->kernel, 1, sizeof wide, &wide), CL_INVALID_ARG_SIZE,
           "the host gets its error, although the fault is expected");
    is_text(seen->faults[0].kind, "api", "a wrong call reaches the handler at once");
    is_text(seen->faults[0].kernel, "faults", "with its kernel");
    is_int(classert_fault_count() - before, 1, "and counts");
}

struct crowd {
    atomic_uint inside, overlaps, items;
};

static enum classert_verdict linger(const struct classert_fault *fault, void *data)
{
    struct crowd *crowd = data;

    crowd->overlaps += crowd->inside++ != 0;
    crowd->items += (unsigned)fault->count;
    usleep(1000);
    crowd->inside--;
    return CLASSERT_EXPECTED;
}

static void *fail_repeatedly(void *host)
{
    for (int i = 0; i < ROUNDS; i++) {
        launch(host, 0);
        MUST(clFinish(((struct host *)host)->queue));
    }
    return NULL;
}

static void test_threads(void)
{
    char platform_name[256];
    cl_platform_id platform;
    MUST(clGetDeviceInfo(device, CL_DEVICE_PLATFORM, sizeof platform, &platform, NULL));
    MUST(clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof platform_name, platform_name, NULL));
    if (strcmp(platform_name, "Oclgrind") == 0) {
        skip("threads", "Oclgrind cannot run kernels from several threads");
        return;
    }

    struct crowd crowd = {0};
    struct host hosts[THREADS];
    pthread_t threads[THREADS];

    classert_set_handler(linger, &crowd);
    for (int i = 0; i < THREADS; i++)
        hosts[i] = open_host();
    for (int i = 0; i < THREADS; i++)
        if (pthread_create(&threads[i], NULL, fail_repeatedly, &hosts[i]) != 0)
            bail_out("cannot start a thread");
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    classert_set_handler(NULL, NULL);

    is_int(crowd.items, THREADS * ROUNDS * ITEMS, "the handler hears of every thread's work-items");
    is_int(crowd.overlaps, 0, "one fault at a time");
    for (int i = 0; i < THREADS; i++)
        close_host(&hosts[i]);
}

int main(void)
{
    is_int(classert_fault_count(), 0, "the count can be read before any OpenCL call");

    cl_int status;
    const char *text = source;
    MUST(classert_choose_device(NULL, &device));
    context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
    MUST(status);
    program = clCreateProgramWithSource(context, 1, &text, NULL, &status);
    MUST(status);
    MUST(clBuildProgram(program, 1, &device, "", NULL, NULL));

    struct host host = open_host();
    test_first_fault(&host);
    test_verdicts(&host);
    test_one_fault_for_each_site(&host);
    test_other_records(&host);
    close_host(&host);
    test_threads();

    clReleaseProgram(program);
    clReleaseContext(context);
    return done_testing();
}
