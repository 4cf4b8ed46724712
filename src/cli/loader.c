#include "cli/loader.h"

#include "base/text.h"
#include "runtime/driver.h"

#include <dlfcn.h>
#include <link.h>
#include <stdlib.h>

static const char name[] = "libOpenCL.so.1";

const char *loader_in_use(void)
{
    void *library = dlopen(name, RTLD_LAZY);
    const struct link_map *map;
    return library && !dlinfo(library, RTLD_DI_LINKMAP, &map) ? map->l_name : NULL;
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
            if (path && !loader_has_layers(path)) {
                free(path);
                path = NULL;
            }
        }
    free(search);
    return path;
}
