/* A host that keeps binaries in the file that the word names. As in Boost.Compute's offline cache,
 * their size comes first, and the file is open while one is loaded. */
#include "rig.h"

#include <stdio.h>
#include <stdlib.h>

static void save(cl_program program, const char *word)
{
    size_t size;
    CHECK(clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL));
    unsigned char *binary = host_allocate(size, 1);
    CHECK(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL));
    FILE *file = fopen(word, "wb");
    if (!file || fwrite(&size, sizeof size, 1, file) != 1 ||
        fwrite(binary, 1, size, file) != size || fclose(file))
        host_die("cannot write %s", word);
    free(binary);
}

void scene_save(struct rig *rig, const char *word)
{
    save(rig->program, word);
}

void scene_load(struct rig *rig, const char *word)
{
    static unsigned char binary[16 << 20];
    size_t size;
    cl_int status;
    FILE *file = fopen(word, "rb");
    if (!file || fread(&size, sizeof size, 1, file) != 1 ||
        fread(binary, 1, sizeof binary, file) != size)
        host_die("cannot read %s", word);
    if (getenv("CLOSE_FIRST"))
        file = freopen("/dev/null", "rb", file);
    cl_program program = clCreateProgramWithBinary(rig->host.context, 1, &rig->host.device, &size,
                                                   &(const unsigned char *){binary}, NULL, &status);
    fclose(file);
    printf("from %s\n", status ? "source" : "binary");
    if (status)
        save(program = host_build(&rig->host, mark_source, "-DBIAS=0"), word);
    else
        CHECK(clBuildProgram(program, 0, NULL, "", NULL, NULL));
    expect("the result is right", run_program(rig, program, "mark", BAD), BAD);
    CHECK(clReleaseProgram(program));
}
