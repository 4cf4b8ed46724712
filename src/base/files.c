#include "base/files.h"

#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

/* Far beyond any source. It stops an endless file, such as /dev/zero, before memory runs out. */
enum { LARGEST_FILE = 1 << 28 };

char *file_read_descriptor(int descriptor, size_t *size)
{
    char *text, block[16384];
    size_t length;
    FILE *out = open_memstream(&text, &length);
    if (!out)
        return NULL;
    lseek(descriptor, 0, SEEK_SET);
    ssize_t got, total = 0;
    do
        got = TEMP_FAILURE_RETRY(read(descriptor, block, sizeof block));
    while (got > 0 && (total += got) <= LARGEST_FILE && fwrite(block, (size_t)got, 1, out));
    if (total > LARGEST_FILE)
        errno = EFBIG;
    text = text_close(out, &text, !got);
    if (text && size)
        *size = length;
    return text;
}

char *file_read(const char *path, size_t *size)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return NULL;
    char *text = file_read_descriptor(descriptor, size);
    close(descriptor);
    return text;
}

char *file_read_source(const char *path, size_t *size)
{
    size_t length;
    char *source, *bytes = file_read(path, &length);
    FILE *out = bytes ? open_memstream(&source, size) : NULL;
    if (!out) {
        free(bytes);
        return NULL;
    }
    /* A compiler accepts a byte-order mark only at the very start, where the #line now is. */
    const char *text = text_after_mark(bytes);
    length -= (size_t)(text - bytes);
    text_put_line_directive(out, 1, path);
    bool whole = fwrite(text, 1, length, out) == length;
    free(bytes);
    return text_close(out, &source, whole);
}

bool file_contains(const char *path, const char *text)
{
    size_t size;
    char *bytes = file_read(path, &size);
    bool found = bytes && memmem(bytes, size, text, strlen(text));
    free(bytes);
    return found;
}

void file_make_parents(const char *path)
{
    char parent[PATH_MAX];
    for (const char *slash = path; *slash && (slash = strchr(slash + 1, '/'));)
        if (snprintf(parent, sizeof parent, "%.*s", (int)(slash - path), path) < PATH_MAX)
            mkdir(parent, 0777);
}

bool file_write(int descriptor, const void *bytes, size_t size)
{
    for (const char *at = bytes; size;) {
        ssize_t written = TEMP_FAILURE_RETRY(write(descriptor, at, size));
        if (written < 0)
            return false;
        at += written;
        size -= (size_t)written;
    }
    return true;
}

int file_lift(int descriptor)
{
    if (descriptor < 0 || descriptor > STDERR_FILENO)
        return descriptor;
    int lifted = fcntl(descriptor, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    close(descriptor);
    return lifted;
}

int file_in_memory(const void *bytes, size_t size)
{
    int descriptor = file_lift(memfd_create("classert", MFD_CLOEXEC));
    if (descriptor < 0)
        return -1;
    if (!file_write(descriptor, bytes, size) || lseek(descriptor, 0, SEEK_SET)) {
        close(descriptor);
        return -1;
    }
    return descriptor;
}
