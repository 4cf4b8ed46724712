/* What the host sees when classert runs out of memory, at each place in turn. */
#include "rig.h"

#include "scarce.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

#define SCARCE(name) ((__typeof__(name) *)dlsym(RTLD_DEFAULT, #name))

/* A twin that lacks an option or one of the device's macros stores another number. The overrun
 * stays in the buffer, so it is harmless where it runs unchecked. */
static const char source[] = "#if !defined(BIAS) || !(__OPENCL_VERSION__ > 100)\n"
                             "#define BIAS 1000\n"
                             "#endif\n"
                             "typedef struct { int result, row[2], spare; } cell;\n"
                             "kernel void store(global cell *out, int at) {\n"
                             "    out->result = at + BIAS;\n"
                             "    out->row[at] = 1;\n"
                             "}\n";

/* Builds, launches twice with a fault, and returns what was stored. */
static int use_a_program(const struct rig *rig, cl_mem out)
{
    cl_command_queue queue = new_queue(&rig->host, 0);
    cl_program program = host_build(&rig->host, source, "-DBIAS=40 -w -cl-mad-enable");
    cl_kernel kernel = MAKE(clCreateKernel, program, "store");
    cl_event event;
    set_arguments(kernel, out, 2);
    enqueue(queue, kernel, NULL, &event);
    enqueue(queue, kernel, NULL, NULL);
    int stored = read_out(queue, out);
    CHECK(clReleaseEvent(event));
    CHECK(clReleaseKernel(kernel));
    CHECK(clReleaseProgram(program));
    CHECK(clReleaseCommandQueue(queue));
    return stored;
}

/* Returns whether an allocation failed. A `cold` life finds nothing in the cache. */
static bool live(const struct rig *rig, bool cold, int *wrong)
{
    static int lives;
    char text[16];
    snprintf(text, sizeof text, "%d", cold ? ++lives : 0);
    setenv("MOCK_BUILD_FLAGS", text, 1);
    cl_mem out =
        MAKE(clCreateBuffer, rig->host.context, CL_MEM_COPY_HOST_PTR, sizeof(int[4]), (int[4]){0});
    SCARCE(scarce_begin)();
    int stored = use_a_program(rig, out);
    const char *place = SCARCE(scarce_end)();
    long faults = news("bounds"), unchecked = news("unchecked");
    bool right = stored == 42 && (faults == 2 || (place && faults < 2 && unchecked));
    /* Nothing half made may have reached a cache. */
    if (cold && place)
        right &= use_a_program(rig, out) == 42 && news("bounds") == 2;
    if (!right)
        fprintf(stderr, "wrong with no memory at %s: stored %d, %ld faults, %ld unchecked\n",
                place ? place : "no place", stored, faults, unchecked);
    *wrong += !right;
    CHECK(clReleaseMemObject(out));
    return place;
}

void scene_scarcity(struct rig *rig, const char *word)
{
    (void)word;
    if (!SCARCE(scarce_begin))
        host_die("scarce.so is not preloaded");
    setenv("MOCK_BUILD_FLAGS", "0", 1);
    cl_mem out = MAKE(clCreateBuffer, rig->host.context, CL_MEM_READ_WRITE, sizeof(int[4]), NULL);
    expect("with memory, the result is right", use_a_program(rig, out), 42);
    expect("and both faults are reported", news("bounds"), 2);
    CHECK(clReleaseMemObject(out));
    for (int cold = 0; cold < 2; cold++) {
        int places = 0, wrong = 0;
        while (live(rig, cold, &wrong))
            places++;
        printf("\n%d places\n", places);
        expect(cold ? "a cold build had more places to fail" : "a warm run had places to fail",
               places > 10, true);
        expect("each time, the result was right, and the faults or their loss were reported", wrong,
               0);
    }
}
