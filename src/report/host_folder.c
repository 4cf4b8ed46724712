#include "report/host_folder.h"

#include <string.h>

static const char *start_folder = "";

void host_set_folder(const char *folder)
{
    start_folder = folder;
}

const char *host_short_path(const char *path)
{
    size_t length = strlen(start_folder);
    return length && !strncmp(path, start_folder, length) && path[length] == '/' ? path + length + 1
                                                                                 : path;
}
