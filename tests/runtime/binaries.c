/* A host that keeps binaries in the file that the word names. */
#include "rig.h"

#include <stdio.h>
#include <stdlib.h>

void scene_save(struct rig *rig, const char *word)
{
    size_t size;
    CHECK(clGetProgramInfo(rig->program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL));
    unsigned char *binary = host_allocate(size, 1);
    CHECK(clGetProgramInfo(rig->program, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL));
    FILE *file = fopen(word, "wb");
    if (!file || fwrite(binary, 1, size, file) != size || fclose(file))
        host_die("cannot write %s", word);
    free(binary);
}

void scene_load(struct rig *rig, const char *word)
{
    static unsigned char binary[16 << 20];
    FILE *file = fopen(word, "rb");
    if (!file)
        host_die("cannot read %s", word);
    size_t size = fread(binary, 1, sizeof binary, file);
    fclose(file);
    cl_program program = MAKE(clCreateProgramWithBinary, rig->host.context, 1, &rig->host.device,
                              &size, &(const unsigned char *){binary}, NULL);
    CHECK(clBuildProgram(program, 0, NULL, "", NULL, NULL));
    expect("the result is right", run_program(rig, program, "mark", BAD), BAD);
    CHECK(clReleaseProgram(program));
}
