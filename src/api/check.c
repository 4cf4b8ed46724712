/* The function behind CLASSERT_CHECK. */
#include "classert.h"

#include <errno.h>

cl_int classert_check(cl_int status, const char *call, const char *file, int line)
{
    if (status == CL_SUCCESS)
        return status;

    /* The caller may still want the errno that classert_create_program_from_file left. */
    int cause = errno;
    /* One call, so that the lines of several threads do not mix. */
    fprintf(stderr, "%s:%d: %s (%d) from %s\n  %s\n", file, line, classert_error_name(status),
            status, call, classert_error_explanation(status));
    errno = cause;
    return status;
}
