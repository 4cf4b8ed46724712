/* Programs from files. OpenCL takes only text, so the path travels in a #line at the top of it. */
#include "classert.h"

#include <errno.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

/* Far beyond any kernel. It stops an endless file, such as /dev/zero, before memory runs out. */
#define MAX_SOURCE_BYTES ((size_t)256 << 20)

static const char byte_order_mark[3] = {'\xEF', '\xBB', '\xBF'};

/* #line 1 "path"
 *
 * The literal is plain ASCII, since compilers warn of bytes that are not UTF-8. A question mark is
 * escaped because two of them may start a trigraph. Intel's compiler does not read escapes here and
 * would end the path at \", so a quote is written in octal. */
static void write_line_directive(FILE *out, const char *path)
{
    fputs("#line 1 \"", out);
    for (const unsigned char *c = (const unsigned char *)path; *c; c++) {
        if (*c == '\\' || *c == '?')
            fprintf(out, "\\%c", *c);
        else if (*c < ' ' || *c > '~' || *c == '"')
            fprintf(out, "\\%03o", *c);
        else
            fputc(*c, out);
    }
    fputs("\"\n", out);
}

/* Reads to the end, without asking for the size, so that pipes work. A compiler accepts a
 * byte-order mark only as the first thing in its input, where the #line now is. */
static bool copy_source(FILE *out, FILE *in)
{
    char chunk[4096];
    size_t size;

    for (size_t total = 0; (size = fread(chunk, 1, sizeof chunk, in)) > 0; total += size) {
        size_t skip = 0;
        if (total == 0 && size >= sizeof byte_order_mark &&
            memcmp(chunk, byte_order_mark, sizeof byte_order_mark) == 0)
            skip = sizeof byte_order_mark;
        if (total + size > MAX_SOURCE_BYTES) {
            errno = EFBIG;
            return false;
        }
        if (fwrite(chunk + skip, 1, size - skip, out) != size - skip)
            return false;
    }
    return !ferror(in);
}

/* Returns 0 or an errno value. The caller frees *source in either case. */
static int read_source(const char *path, char **source, size_t *size)
{
    FILE *in = fopen(path, "re");
    if (!in)
        return errno;

    int cause = 0;
    FILE *out = open_memstream(source, size);
    if (out) {
        write_line_directive(out, path);
        if (ferror(out) || !copy_source(out, in))
            cause = errno;
    }
    if (!out || fclose(out) != 0 || !*source)
        cause = ENOMEM;
    fclose(in);
    return cause;
}

cl_program classert_create_program_from_file(cl_context context, const char *path, cl_int *status)
{
    char *source = NULL;
    size_t size = 0;
    int cause = path ? read_source(path, &source, &size) : EINVAL;

    if (cause) {
        free(source);
        if (status)
            *status = CL_INVALID_VALUE;
        errno = cause;
        return NULL;
    }

    const char *text = source;
    cl_program program = clCreateProgramWithSource(context, 1, &text, &size, status);
    free(source);
    return program;
}
