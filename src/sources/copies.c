#include "sources/copies.h"

#include "base/text.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char build_names[] =
    "@(?(_|*[-_.])build?(s|dir|[-_.]*)|cmake-build-*|bazel-*|bin|obj|out|"
    "dist|target|install|debug|release|relwithdebinfo)";
static const char cache_names[] = "@(pyopencl-compiler-cache*|kcache|__pycache__)";

static bool has(const char *folder, const char *name)
{
    char *path = text_format("%s/%s", folder, name);
    bool is_there = path && !access(path, F_OK);
    free(path);
    return is_there;
}

/* Whether it is the folder that this variable names, or the one called `below` in that. */
static bool is_named_by(const char *variable, const char *below, const struct stat *folder)
{
    const char *value = getenv(variable);
    char *path = value && *value ? text_format("%s/%s", value, below) : NULL;
    struct stat about;
    bool is_same = path && !stat(path, &about) && about.st_dev == folder->st_dev &&
                   about.st_ino == folder->st_ino;
    free(path);
    return is_same;
}

static bool is_cache(const char *folder, const char *name)
{
    struct stat about;
    bool is_of_a_tool = !fnmatch("@(classert|pocl|pyopencl)", name, FNM_EXTMATCH);
    return !fnmatch(cache_names, name, FNM_EXTMATCH) ||
           (!stat(folder, &about) &&
            (is_named_by("POCL_CACHE_DIR", "", &about) ||
             (is_of_a_tool && is_named_by("XDG_CACHE_HOME", name, &about))));
}

/* A tree that is configured in place is no copy. */
static bool is_build(const char *folder, const char *name)
{
    return !fnmatch(build_names, name, FNM_EXTMATCH | FNM_CASEFOLD) ||
           has(folder, "CACHEDIR.TAG") || has(folder, "meson-info") ||
           (has(folder, "CMakeCache.txt") && !has(folder, "CMakeLists.txt")) ||
           (has(folder, "config.status") && !has(folder, "configure"));
}

unsigned copies_doubt_in(const char *folder)
{
    const char *name = basename(folder);
    return is_cache(folder, name) ? DOUBT_IN_CACHE : is_build(folder, name) ? DOUBT_IN_BUILD : 0;
}

unsigned copies_doubt_on_way_to(const char *folder)
{
    unsigned doubt = 0;
    char *path = strdup(folder);
    for (char *slash; path && (slash = strrchr(path, '/')); *slash = 0)
        doubt += copies_doubt_in(path);
    free(path);
    return doubt;
}
