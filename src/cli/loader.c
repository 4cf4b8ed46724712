#include "cli/loader.h"

#include "base/files.h"
#include "base/text.h"

#include <dlfcn.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>

static const char name[] = "libOpenCL.so.1";

const char *loader_in_use(void)
{
    void *library = dlopen(name, RTLD_LAZY);
    const struct link_map *map;
    return library && !dlinfo(library, RTLD_DI_LINKMAP, &map) ? map->l_name : NULL;
}

/* No call tells what a loader can do, but it has to name the variables that it reads. */
static bool reads_variable(const char *path, const char *variable)
{
    size_t size;
    char *bytes = file_read(path, &size);
    bool found = bytes && memmem(bytes, size, variable, strlen(variable));
    free(bytes);
    return found;
}

bool loader_has_layers(const char *path)
{
    return reads_variable(path, "OPENCL_LAYERS");
}

/* A loader that would find other drivers would move the program to another device. */
static bool can_stand_in(const char *path)
{
    const char *drivers = getenv("OCL_ICD_FILENAMES");
    return loader_has_layers(path) &&
           (!drivers || !*drivers || reads_variable(path, "OCL_ICD_FILENAMES"));
}

char *loader_with_layers(void)
{
    void *self = dlopen(NULL, RTLD_LAZY);
    Dl_serinfo size;
    Dl_serinfo *search = dlinfo(self, RTLD_DI_SERINFOSIZE, &size) ? NULL : malloc(size.dls_size);
    char *path = NULL;
    if (search)
        *search = size;
    if (search && !dlinfo(self, RTLD_DI_SERINFO, search))
        for (unsigned i = 0; i < search->dls_cnt && !path; i++) {
            const Dl_serpath *folders = search->dls_serpath;
            path = text_format("%s/%s", folders[i].dls_name, name);
            if (path && !can_stand_in(path)) {
                free(path);
                path = NULL;
            }
        }
    free(search);
    return path;
}
