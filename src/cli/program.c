#include "cli/program.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static int try_file(const char *path)
{
    struct stat about;
    return stat(path, &about) || eaccess(path, X_OK) ? errno : S_ISREG(about.st_mode) ? 0 : EACCES;
}

int program_search(const char *name)
{
    if (!*name || strchr(name, '/'))
        return try_file(name);
    const char *folder = getenv("PATH");
    int cause = ENOENT;
    folder = folder ? folder : "/bin:/usr/bin";
    do {
        char path[PATH_MAX];
        int length = (int)strcspn(folder, ":");
        snprintf(path, sizeof path, "%.*s%s%s", length, folder, length ? "/" : "", name);
        int found = try_file(path);
        cause = !found || found == EACCES ? found : cause;
        folder += length;
    } while (cause && *folder++);
    return cause;
}
