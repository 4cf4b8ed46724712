/* Building, rebuilding, compiling and linking. */
#include "rig.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static _Atomic(cl_program) announced;

static void CL_CALLBACK announce(cl_program program, void *data)
{
    expect("a callback gets the host's data", data == &announced, true);
    announced = program;
}

static cl_program await_callback(void)
{
    while (!announced)
        usleep(100);
    return atomic_exchange(&announced, NULL);
}

static void rebuild_with_kernel(const struct rig *rig, cl_program program)
{
    cl_kernel kernel = MAKE(clCreateKernel, program, "mark");
    bool refused = clBuildProgram(program, 0, NULL, "-DBIAS=0", NULL, NULL);
    CHECK(clReleaseKernel(kernel));
    expect("a rebuild under a live kernel counts only if the driver allows it",
           run_program(rig, program, "mark", BAD), BAD + (refused ? 100 : 0));
    expect("and the fault is not lost in silence", news("assert") + news("unchecked"), 1);
}

static void build_after_failure(const struct rig *rig)
{
    const char *description = "a build after a failed one is checked";
    cl_program program = program_of(rig->host.context, mark_source);
    expect("a bad build gets the driver's error",
           clBuildProgram(program, 0, NULL, "-DBIAS=+", NULL, NULL), CL_BUILD_PROGRAM_FAILURE);
    if (clBuildProgram(program, 0, NULL, "-DBIAS=0", NULL, NULL)) {
        skip(description, "the driver cannot build a program again once it has failed");
    } else {
        run_program(rig, program, "mark", BAD);
        expect(description, news("assert"), 1);
    }
    CHECK(clReleaseProgram(program));
}

void scene_builds(struct rig *rig, const char *word)
{
    (void)word;
    char options[256];
    cl_program program = program_of(rig->host.context, mark_source);
    build_after_failure(rig);
    CHECK(clBuildProgram(program, 0, NULL, "-DBIAS=0", announce, &announced));
    expect("a build callback gets the host's program", await_callback() == program, true);
    expect("which runs", run_program(rig, program, "mark", BAD), BAD);
    expect("and is checked", news("assert"), 1);

    CHECK(clBuildProgram(program, 0, NULL, "-DBIAS=100", NULL, NULL));
    expect("a rebuild takes the new options", run_program(rig, program, "mark", BAD), BAD + 100);
    expect("and is checked", news("assert"), 1);
    CHECK(clGetProgramBuildInfo(program, rig->host.device, CL_PROGRAM_BUILD_OPTIONS, sizeof options,
                                options, NULL));
    expect("the options read back as they were given", strcmp(options, "-DBIAS=100"), 0);

    expect("data without a callback is refused",
           clBuildProgram(program, 0, NULL, "-DBIAS=0", NULL, &announced), CL_INVALID_VALUE);
    expect("which leaves the last build", run_program(rig, program, "mark", BAD), BAD + 100);
    expect("still checked", news("assert"), 1);
    rebuild_with_kernel(rig, program);
    CHECK(clReleaseProgram(program));
}

static cl_program compile(const struct rig *rig, const char *source)
{
    const char *name = "parts/bias.h";
    cl_program header = program_of(rig->host.context, "#define BIAS 20\n");
    cl_program unit = program_of(rig->host.context, source);
    CHECK(clCompileProgram(unit, 0, NULL, "", 1, &header, &name, NULL, NULL));
    CHECK(clReleaseProgram(header));
    return unit;
}

static cl_program link_all(const struct rig *rig, const char *options, cl_program *units,
                           cl_uint count)
{
    cl_program linked =
        MAKE(clLinkProgram, rig->host.context, 0, NULL, options, count, units, NULL, NULL);
    while (count)
        CHECK(clReleaseProgram(units[--count]));
    return linked;
}

/* Each word is a file to compile, an option for the files after it, or -create-library, which makes
 * one of the files before it. The program is left in the file "binary". */
static void link_files(const struct rig *rig, const char *words)
{
    cl_program units[8];
    cl_uint count = 0;
    char *copy = strdup(words), *rest = copy;
    const char *option = "";
    for (const char *word; count < 8 && (word = strsep(&rest, " "));) {
        if (!strcmp(word, "-create-library")) {
            units[0] = link_all(rig, word, units, count);
            count = 1;
        } else if (*word == '-') {
            option = word;
        } else {
            char *source = host_read_file(word), options[256];
            snprintf(options, sizeof options, "-I . %s", option);
            units[count] = program_of(rig->host.context, source);
            CHECK(clCompileProgram(units[count++], 0, NULL, options, 0, NULL, NULL, NULL, NULL));
            free(source);
        }
    }
    free(copy);
    struct rig linked = *rig;
    linked.program = link_all(rig, "", units, count);
    expect("a good launch is right", run_program(rig, linked.program, "mark", GOOD), GOOD);
    expect("with no false alarm", news("assert") + news("bounds") + news("division"), 0);
    expect("a bad one goes on", run_program(rig, linked.program, "mark", BAD), BAD);
    scene_save(&linked, "binary");
    CHECK(clReleaseProgram(linked.program));
}

void scene_links(struct rig *rig, const char *word)
{
    if (word) {
        link_files(rig, word);
        return;
    }
    cl_context context = rig->host.context;
    cl_program units[] = {
        compile(rig, "#include \"assert.cl\"\n"
                     "#include \"parts/bias.h\"\n"
                     "int twice(int value);\n"
                     "kernel void mark(global int *out, int value)\n"
                     "{ assert(value >= 0); *out = value + BIAS; }\n"
                     "kernel void reach(global int *out, int value) { *out = twice(value); }\n"),
        compile(rig, "#include \"assert.cl\"\n"
                     "int twice(int value) { assert(value >= 0); return 2 * value; }\n"),
    };
    cl_program linked = MAKE(clLinkProgram, context, 0, NULL, "", 2, units, announce, &announced);
    expect("a link callback gets the new program", await_callback() == linked, true);
    CHECK(clReleaseProgram(units[0]));
    CHECK(clReleaseProgram(units[1]));
    expect("an embedded header is found", run_program(rig, linked, "mark", BAD), BAD + 20);
    expect("a linked kernel is checked", news("assert"), 1);
    expect("with nothing left out", news("unchecked"), 0);
    expect("a call into another unit runs", run_program(rig, linked, "reach", GOOD), 2 * GOOD);
    run_program(rig, linked, "reach", BAD);
    expect("and is checked", news("assert"), 1);
    CHECK(clReleaseProgram(linked));
}
