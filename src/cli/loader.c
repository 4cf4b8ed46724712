#include "cli/loader.h"

#include "runtime/driver.h"

#include <dlfcn.h>
#include <link.h>

const char *loader_without_layers(void)
{
    void *library = dlopen("libOpenCL.so.1", RTLD_LAZY);
    const struct link_map *map;
    bool is_found = library && !dlinfo(library, RTLD_DI_LINKMAP, &map);
    return is_found && !loader_has_layers(map->l_name) ? map->l_name : NULL;
}
