/* Programs from files. */
#include "base/files.h"
#include "classert.h"

#include <errno.h>
#include <stdlib.h>

cl_program classert_create_program_from_file(cl_context context, const char *path, cl_int *status)
{
    size_t size;
    char *source = path ? file_read_source(path, &size) : NULL;
    if (!path)
        errno = EINVAL;
    if (!source) {
        if (status)
            *status = CL_INVALID_VALUE;
        return NULL;
    }
    cl_program program =
        clCreateProgramWithSource(context, 1, (const char **)&source, &size, status);
    free(source);
    return program;
}
