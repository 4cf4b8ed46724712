#include "base/install.h"

#include "base/text.h"
#include "generated/folders.h"

#include <dlfcn.h>
#include <limits.h>
#include <link.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

/* The launcher and the library each link this file. Paths are tried from the launcher's folder,
 * from the library's, and as the build tree has them. */
static const char *const candidates[][3] = {
    [INSTALLED_LIBRARY] = {BIN_TO_LIB "/libclassert.so.0", "libclassert.so.0",
                           "../.libs/libclassert.so.0"},
    [INSTALLED_LOOKUP] = {BIN_TO_LIBEXEC "/lookup.so", LIB_TO_LIBEXEC "/lookup.so",
                          "../libexec/classert/lookup.so"},
    [INSTALLED_INSTRUMENTER] = {BIN_TO_LIBEXEC "/classert-instrument",
                                LIB_TO_LIBEXEC "/classert-instrument",
                                "../libexec/classert/classert-instrument"},
    [INSTALLED_REFERENCE] = {BIN_TO_LIBEXEC "/classert-reference",
                             LIB_TO_LIBEXEC "/classert-reference",
                             "../libexec/classert/classert-reference"},
    [INSTALLED_HEADER] = {BIN_TO_DATA "/assert.cl", LIB_TO_DATA "/assert.cl",
                          "../share/classert/assert.cl"},
};
enum { FILES = sizeof candidates / sizeof *candidates };

static char paths[FILES][PATH_MAX];

static bool resolve(const char *folder, const char *name, char *path)
{
    char *joined = text_format("%s/%s", folder, name);
    bool found = joined && realpath(joined, path);
    if (joined && !found)
        snprintf(path, PATH_MAX, "%s", joined);
    free(joined);
    return found;
}

/* At load time, since the library's own path may be relative to a folder that the host leaves. */
__attribute__((constructor)) static void find_files(void)
{
    Dl_info info;
    struct link_map *self = NULL;
    char folder[PATH_MAX];
    dladdr1(paths, &info, (void **)&self, RTLD_DL_LINKMAP);
    if (!realpath(self && *self->l_name ? self->l_name : "/proc/self/exe", folder))
        return;
    *strrchr(folder, '/') = 0;
    for (int file = 0; file < FILES; file++)
        for (int i = 0; i < 3 && !resolve(folder, candidates[file][i], paths[file]); i++)
            continue;
}

const char *install_path(enum installed file)
{
    return paths[file];
}
