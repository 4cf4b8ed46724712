/* A host whose first argument names a scene. The tests find lines by the marks in the comments. */
#include "host.h"

#include <classert.h>
#include <stdlib.h>
#include <string.h>

/* The launcher's preload supplies these. */
#pragma weak classert_expect
#pragma weak classert_free_faults
#pragma weak classert_set_bytes_in_use
#pragma weak classert_set_label
#pragma weak classert_take_fault
#pragma weak classert_wait

#define APART __attribute__((noinline))
/* Code after a call keeps a compiler from making it a jump, or merging it with another. */
#define THEN(mark) (last_mark = (mark))

enum { SIZE = 64 };

static const char source[] = "#include \"assert.cl\"\n"
                             "kernel void fill(global int *a, int n, float2 gain) {\n"
                             "    int i = get_global_id(0);\n"
                             "    if (i < n)\n"
                             "        a[i] = gain.x;\n" /* @fill */
                             "}\n"
                             "kernel void grid(global int *a, int width) {\n"
                             "    int2 p = (int2)(get_global_id(0), get_global_id(1));\n"
                             "    for (char up = -1; up < 1; up++)\n"
                             "        a[(p.y + up) * width + p.x] = 1;\n" /* @grid */
                             "}\n"
                             "kernel void talk(void) { PRINT(\"hello\"); }\n";

static struct host host;
static cl_program program;
static cl_kernel fill;
static cl_mem buffer;
static volatile int last_mark;

static cl_kernel kernel_named(const char *name)
{
    cl_int status;
    cl_kernel kernel = clCreateKernel(program, name, &status);
    CHECK(status);
    return kernel;
}

/* Every n over SIZE is a fault. */
APART static void launch(int n)
{
    const size_t all = 128, group = 32;
    CHECK(clSetKernelArg(fill, 1, sizeof n, &n));
    CHECK(clEnqueueNDRangeKernel(host.queue, fill, 1, 0, &all, &group, 0, 0, 0)); /* @launch */
}

static void among_thousands(void)
{
    for (int i = 1; i <= 3000; i++) {
        if (i == 2345) {
            launch(70); /* @one_of_thousands */
            THEN(1);
        } else {
            launch(i % SIZE);
            THEN(2);
        }
    }
}

static void from_one_line(void)
{
    for (int i = 1; i <= 3000; i++)
        launch(i == 1234 ? 65 : i % SIZE);
}

static void in_many_launches(void)
{
    for (int i = 1; i <= 45; i++)
        launch(i % 2 && i < 40 ? SIZE + 24 : SIZE);
}

static void from_two_lines(void)
{
    const size_t all = 128;
    CHECK(clSetKernelArg(fill, 1, sizeof(int), &(int){66}));
    for (volatile int round = 0; round < 3; round++) {
        CHECK(clEnqueueNDRangeKernel(host.queue, fill, 1, 0, &all, 0, 0, 0, 0)); /* @first */
        CHECK(clEnqueueNDRangeKernel(host.queue, fill, 1, 0, &all, 0, 0, 0, 0)); /* @second */
        CHECK(clFinish(host.queue));
    }
}

static void in_a_grid(void)
{
    const size_t offset[] = {7, 0}, all[] = {1, 2};
    cl_kernel grid = kernel_named("grid");
    CHECK(clSetKernelArg(grid, 0, sizeof(cl_mem), &buffer));
    CHECK(clSetKernelArg(grid, 1, sizeof(int), &(int){8}));
    CHECK(clEnqueueNDRangeKernel(host.queue, grid, 2, offset, all, NULL, 0, NULL, NULL));
    CHECK(clReleaseKernel(grid));
}

static void talking(void)
{
    const size_t all[] = {64, 4};
    cl_kernel talk = kernel_named("talk");
    for (int i = 0; i < 5; i++)
        CHECK(clEnqueueNDRangeKernel(host.queue, talk, 2, NULL, all, NULL, 0, NULL, NULL));
    CHECK(clReleaseKernel(talk));
}

/* Frames of varying size put different stacks at the same addresses, among stale return addresses.
 * Each step prints the line of its call, outermost first. */
APART static void descend(int depth, unsigned *seed)
{
    volatile char room[16 * (1 + rand_r(seed) % 6)];
    room[0] = 0;
    if (!depth) {
        puts("");
        launch(SIZE + 1);
        CHECK(clFinish(host.queue));
    } else if (rand_r(seed) % 2) {
        printf("%d,", __LINE__), descend(depth - 1, seed);
        THEN(1);
    } else {
        printf("%d,", __LINE__), descend(depth - 1, seed);
        THEN(2 + room[0]);
    }
}

static void on_random_stacks(void)
{
    for (unsigned i = 0, seed = 1; i < 300; i++)
        descend(1 + rand_r(&seed) % 3, &seed);
}

static void with_labels(void)
{
    launch(65);
    classert_set_label("named \"by\" a call");
    launch(66);
    classert_set_label("too late");
}

static int taken(struct classert_faults *list)
{
    int count = 0;
    classert_wait();
    for (const struct classert_fault *fault; (fault = classert_take_fault(list));)
        count += (int)fault->count;
    classert_free_faults(list);
    return count;
}

static void expecting(void)
{
    launch(SIZE + 1);
    struct classert_faults *outer = classert_expect("bounds", NULL);
    launch(SIZE + 2);
    struct classert_faults *inner = classert_expect(NULL, "write");
    launch(SIZE + 4);
    int in_inner = taken(inner);
    inner = classert_expect("assert", NULL);
    launch(SIZE + 8);
    int of_other_kind = taken(inner);
    printf("%d %d %d\n", in_inner, of_other_kind, taken(outer));
}

static void from_a_pool(void)
{
    CHECK(classert_set_bytes_in_use(buffer, 40 * sizeof(int))); /* @handed_out */
    launch(40);
    launch(41);
    CHECK(classert_set_bytes_in_use(buffer, SIZE * sizeof(int)));
    launch(SIZE);
    printf("%d %d\n", classert_set_bytes_in_use(buffer, 257), classert_set_bytes_in_use(&host, 1));
}

static void wrong_argument(void)
{
    THEN(clSetKernelArg(fill, 1, sizeof(double), &(double){1})); /* @wrong_argument */
}

static void good(void)
{
    launch(SIZE);
}

static void bad(void)
{
    launch(SIZE + 1);
}

#define SCENE(function) .name = #function, .play = (function)
static const struct {
    const char *name;
    void (*play)(void);
} scenes[] = {
    {SCENE(among_thousands)},
    {SCENE(from_one_line)},
    {SCENE(in_many_launches)},
    {SCENE(from_two_lines)},
    {SCENE(in_a_grid)},
    {SCENE(talking)},
    {SCENE(on_random_stacks)},
    {SCENE(with_labels)},
    {SCENE(expecting)},
    {SCENE(from_a_pool)},
    {SCENE(wrong_argument)},
    {SCENE(good)},
    {SCENE(bad)},
};

int main(int count, char **words)
{
    host = host_open();
    program = host_build(&host, source, NULL);
    fill = kernel_named("fill");
    buffer = clCreateBuffer(host.context, 0, SIZE * sizeof(int), NULL, NULL); /* @buffer */
    CHECK(clSetKernelArg(fill, 0, sizeof(cl_mem), &buffer));
    CHECK(clSetKernelArg(fill, 2, sizeof(cl_float2), (float[]){1.5F, -2}));
    for (size_t i = 0; count > 1 && i < sizeof scenes / sizeof *scenes; i++)
        if (!strcmp(scenes[i].name, words[1]))
            scenes[i].play();
    CHECK(clFinish(host.queue));
    CHECK(clReleaseMemObject(buffer));
    CHECK(clReleaseKernel(fill));
    CHECK(clReleaseProgram(program));
    host_close(&host);
    return 0;
}
