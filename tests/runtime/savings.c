/* What classert saves itself, counted in calls to the mock driver, and what it must still notice.
 */
#include "mock.h"
#include "rig.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static void write_file(const char *path, const char *text)
{
    FILE *file = fopen(path, "w");
    if (!file || fputs(text, file) < 0 || fclose(file))
        host_die("cannot write %s", path);
}

/* This needs an empty cache, and no program before it. */
void scene_one_probe(struct rig *rig, const char *word)
{
    (void)word;
    struct mock *mock = mock_find();
    mkdir("parts", 0700);
    mkfifo("parts/pipe.h", 0600);
    write_file("parts/outer.h", "#ifndef OUTER_H\n#define OUTER_H\n#include \"inner.h\"\n#endif\n"
                                "#if 0\n#include \"pipe.h\"\n#include \"outer.h\"\n#endif\n");
    write_file("parts/inner.h", "#if defined(cl_khr_global_int32_base_atomics) && !INNER_H\n"
                                "#define BIAS 2\n#endif\n");
    mock->watching = true;
    cl_program program = host_build(&rig->host,
                                    "#include \"assert.cl\"\n# include <parts/outer.h>\n"
                                    "kernel void mark(global int *out, int value)\n"
                                    "{ assert(value >= 0); *out = value + BIAS; }\n",
                                    "-I .");
    expect("one probe serves a source and its headers", mock->probes, 1);
    mock->watching = false;
    expect("the twin has the device's macros", run_program(rig, program, "mark", BAD), BAD + 2);
    expect("and its assertion", news("assert"), 1);
    CHECK(clReleaseProgram(program));
}

/* Each launch overruns at some of three reads, and so proves the others. */
void scene_few_variants(struct rig *rig, const char *word)
{
    (void)word;
    static const int indices[][3] = {{-1, 0, 0}, {0, -1, -1}, {0, -1, 0}, {0, 0, -1}};
    const size_t items = 1 << 17;
    struct mock *mock = mock_find();
    cl_program program = host_build(&rig->host,
                                    "kernel void add(global int *out, int a, int b, int c)\n"
                                    "{ for (int i = 0; i < 16 && !get_global_id(0); i++)\n"
                                    "      *out = out[a] + out[b] + out[c]; }\n",
                                    "");
    cl_kernel kernel = MAKE(clCreateKernel, program, "add");
    CHECK(clSetKernelArg(kernel, 0, sizeof(cl_mem), &rig->out));
    mock->watching = true;
    long reported = 0;
    for (int turn = 0; turn < 4; turn++) {
        for (cl_uint read = 0; read < 3; read++)
            CHECK(clSetKernelArg(kernel, 1 + read, sizeof(int), &indices[turn][read]));
        CHECK(
            clEnqueueNDRangeKernel(rig->host.queue, kernel, 1, NULL, &items, NULL, 0, NULL, NULL));
        CHECK(clFinish(rig->host.queue));
        reported += news("bounds") > 0;
    }
    mock->watching = false;
    expect("launches that each prove something else are all checked", reported, 4);
    expect("the second variant serves the later ones", mock->twins, 2);
    CHECK(clReleaseKernel(kernel));
    CHECK(clReleaseProgram(program));
}

void scene_rebuilds(struct rig *rig, const char *word)
{
    (void)word;
    static const char *const options[] = {"-DBIAS=1", "-DBIAS=2", "-DBIAS=1", "-DBIAS=2"};
    struct mock *mock = mock_find();
    mock->watching = true;
    for (int turn = 0; turn < 4; turn++) {
        cl_program program = host_build(&rig->host, mark_source, options[turn]);
        expect("a program that is built again has its own results",
               run_program(rig, program, "mark", BAD), BAD + 1 + turn % 2);
        expect("and is checked", news("assert"), 1);
        CHECK(clReleaseProgram(program));
    }
    mock->watching = false;
    expect("each of its twins is built once", mock->twins, 2);
}

void scene_large_group(struct rig *rig, const char *word)
{
    (void)word;
    const size_t items = 2;
    struct mock *mock = mock_find();
    *mock = (struct mock){.watching = true, .understates = true, .crowded = 1};
    set_arguments(rig->kernel, rig->out, BAD);
    CHECK(clEnqueueNDRangeKernel(rig->host.queue, rig->kernel, 1, NULL, &items, &items, 0, NULL,
                                 NULL));
    CHECK(clFinish(rig->host.queue));
    mock->watching = false;
    expect("a twin that lacks resources is made smaller, whatever limit the driver claims",
           news("assert"), 2);
}

static void launch_into(const struct rig *rig, cl_mem out, int value)
{
    set_arguments(rig->kernel, out, value);
    enqueue(rig->host.queue, rig->kernel, NULL, NULL);
}

void scene_temporaries(struct rig *rig, const char *word)
{
    (void)word;
    enum { SIZE = 4 << 20 };
    struct mock *mock = mock_find();
    for (int turn = 0; turn < 5; turn++) {
        cl_mem out = MAKE(clCreateBuffer, rig->host.context, CL_MEM_READ_WRITE, SIZE, NULL);
        mock->watching = true;
        launch_into(rig, out, GOOD);
        read_out(rig->host.queue, out);
        CHECK(clFinish(rig->host.queue));
        mock->watching = false;
        CHECK(clReleaseMemObject(out));
    }
    expect("the part of a shadow that the host reads is looked at", mock->bytes_read > 0, true);
    expect("before the host's read begins, which could hang NVIDIA", mock->reads_behind, 0);
    expect("the shadow of a large, short-lived buffer is not read back", mock->bytes_read < SIZE,
           true);
    expect("and one shadow serves them all", mock->bytes_made / SIZE, 1);
}

void scene_repeats(struct rig *rig, const char *word)
{
    (void)word;
    struct mock *mock = mock_find();
    cl_command_queue queue = rig->host.queue;
    for (int step = 0; step < 300; step++)
        launch_into(rig, rig->out, step == 200 ? -4321 : step / 3);
    CHECK(clFinish(queue));
    expect("one launch of a stream fails", news("assert"), 1);

    launch_into(rig, rig->out, BAD);
    mock->arguments = 0;
    launch_into(rig, rig->out, BAD);
    expect("beside the host's two arguments, the twin gets only a hidden one", mock->arguments,
           2 + 1);
    mock->arguments = 0;
    launch_into(rig, rig->out, BAD - 1);
    expect("and one that has changed", mock->arguments, 2 + 2);
    expect("and runs with it", read_out(queue, rig->out), BAD - 1);
    expect("all three have failed", news("assert"), 3);

    /* Most drivers give each buffer the handle of the one before. */
    for (int turn = 0; turn < 6; turn++) {
        cl_mem out = MAKE(clCreateBuffer, rig->host.context, 0, turn % 2 ? 2 : sizeof(int), NULL);
        launch_into(rig, out, GOOD);
        CHECK(clFinish(queue));
        set_arguments(rig->kernel, out, GOOD);
        CHECK(clReleaseMemObject(out));
    }
    expect("each new buffer has its own size", news("bounds"), 3);

    cl_command_queue other = new_queue(&rig->host, 0);
    for (int step = 0; step < 3; step++)
        launch_into(rig, rig->out, GOOD);
    CHECK(clFinish(queue));
    for (int step = 0; step < 5; step++)
        launch_into(rig, rig->out, GOOD);
    CHECK(clEnqueueTask(queue, rig->kernel, 0, NULL, NULL));
    read_out(other, rig->out);
    expect("a launch that repeats ended ones is still a hazard", news("hazard"), 1);
    CHECK(clFinish(queue));
    CHECK(clReleaseCommandQueue(other));

    /* The stream ends just after a watched launch, where the most would be skipped. */
    for (int step = 0; step < 40 || !mock->had_event; step++)
        launch_into(rig, rig->out, GOOD);
    usleep(500000);
    launch_into(rig, rig->out, GOOD);
    expect("a launch after a dense stream and a pause is watched", mock->had_event, true);
    CHECK(clFinish(queue));
}

static void CL_CALLBACK launch_from_callback(cl_event event, cl_int state, void *rig)
{
    (void)event;
    (void)state;
    launch_into(rig, ((const struct rig *)rig)->out, BAD);
}

/* What is done only for NVIDIA also works on PoCL, whose kernels can reach any address. This needs
 * an empty cache, and no program before it. */
void scene_like_nvidia(struct rig *bare, const char *word)
{
    (void)word;
    char platform[256];
    CHECK(
        clGetPlatformInfo(bare->host.platform, CL_PLATFORM_NAME, sizeof platform, platform, NULL));
    if (strcmp(platform, "Portable Computing Language") != 0) {
        skip("a driver like NVIDIA's", "only PoCL can stand in for it");
        return;
    }
    struct mock *mock = mock_find();
    *mock = (struct mock){.like_nvidia = true, .hides_cpu = true};
    struct rig rig = rig_open(host_open());
    expect("the probe is not launched", mock->launches, 0);
    cl_command_queue first = rig.host.queue;
    /* A retained queue has a ledger, and so keeps the context's memory for logs. */
    CHECK(clRetainCommandQueue(first));
    CHECK(clReleaseCommandQueue(first));
    for (int turn = 0; turn < 4; turn++) {
        rig.host.queue = new_queue(&rig.host, 0);
        launch_into(&rig, rig.out, turn % 2 ? BAD : GOOD);
        expect("a twin runs", read_out(rig.host.queue, rig.out), turn % 2 ? BAD : GOOD);
        expect("and its log tells what failed", news("assert"), turn % 2);
        CHECK(clReleaseCommandQueue(rig.host.queue));
    }
    expect("one queue's memory for logs goes to the next", mock->svm, 1);

    /* PoCL runs the callback of a complete event at once. */
    rig.host.queue = first;
    cl_event done = MAKE(clCreateUserEvent, rig.host.context);
    CHECK(clSetUserEventStatus(done, CL_COMPLETE));
    CHECK(clSetEventCallback(done, CL_COMPLETE, launch_from_callback, &rig));
    CHECK(clReleaseEvent(done));
    CHECK(clFinish(first));
    expect("a log can be made inside a callback", news("assert"), 1);
    expect("nothing has gone unchecked", news("unchecked"), 0);

    /* Freeing would wait for this launch, which has no log since its original runs. */
    cl_program program = host_build(&rig.host, "kernel void idle(void) {}", NULL);
    cl_kernel idle = MAKE(clCreateKernel, program, "idle");
    cl_event gate = MAKE(clCreateUserEvent, rig.host.context), end;
    enqueue(first, idle, gate, &end);
    CHECK(clReleaseKernel(idle));
    CHECK(clReleaseProgram(program));
    rig_close(&rig);
    expect("the memory stays while a launch may be running", mock->svm, 1);
    CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
    CHECK(clReleaseEvent(gate));
    wait_and_release(end);
    for (int tries = 0; mock->svm && tries < 20000; tries++, usleep(1000))
        CHECK(clFinish(bare->host.queue));
    expect("and is freed after that", mock->svm, 0);
}
