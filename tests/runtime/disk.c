/* A preload that makes classert's cache, and nothing else, lie on a disk that is as DISK says:
 * "full" or "read-only". Permissions would not stop root, and a test cannot mount anything. */
#undef _FORTIFY_SOURCE
#pragma GCC visibility push(default)
#include <fcntl.h>
#include <unistd.h>
#pragma GCC visibility pop

#include <errno.h>
#include <limits.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>

static bool is_on(const char *disk, int descriptor)
{
    char link[64], path[PATH_MAX] = "";
    const char *state = getenv("DISK");
    snprintf(link, sizeof link, "/proc/self/fd/%d", descriptor);
    return state && !strcmp(state, disk) && readlink(link, path, sizeof path - 1) > 0 &&
           strstr(path, "/cache/classert");
}

ssize_t write(int descriptor, const void *bytes, size_t size)
{
    if (!is_on("full", descriptor))
        return syscall(SYS_write, descriptor, bytes, size);
    errno = ENOSPC;
    return -1;
}

int openat(int folder, const char *name, int flags, ...)
{
    va_list arguments;
    va_start(arguments, flags);
    mode_t mode = flags & O_CREAT ? va_arg(arguments, mode_t) : 0;
    va_end(arguments);
    if (!(flags & O_CREAT) || !is_on("read-only", folder))
        return (int)syscall(SYS_openat, folder, name, flags, mode);
    errno = EROFS;
    return -1;
}
