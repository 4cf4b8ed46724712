/* Whole files. Failures leave their cause in errno. */
#ifndef CLASSERT_BASE_FILES_H
#define CLASSERT_BASE_FILES_H

#include <stdbool.h>
#include <stddef.h>

/* These return the terminated contents, to free, or NULL. `size` may be NULL. Pipes work too. */
char *file_read(const char *path, size_t *size);
char *file_read_descriptor(int descriptor, size_t *size);

/* A kernel's file, behind a #line that names it: OpenCL takes only text, so that is the only way
 * for a path to reach reports and build logs. */
char *file_read_source(const char *path, size_t *size);

bool file_contains(const char *path, const char *text);

/* Makes the folders that lead to a path. A failure shows when the path is used. */
void file_make_parents(const char *path);

bool file_write(int descriptor, const void *bytes, size_t size);

/* A nameless file that holds `bytes`, closed on exec and never a standard stream; or -1. */
int file_in_memory(const void *bytes, size_t size);

/* Moves a descriptor above the standard streams, which a host may have closed and still use. */
int file_lift(int descriptor);

#endif
