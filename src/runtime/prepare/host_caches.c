#include "runtime/prepare/host_caches.h"

#include "base/files.h"
#include "base/text.h"
#include "runtime/objects/questions.h"
#include "runtime/prepare/cache.h"

#include <dirent.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Without the launcher, this is the best that can be done. */
__attribute__((constructor)) static void set_environment(void)
{
    spare_cache_of_opencv();
}

/* It stays the same within a process, as a driver's version does. */
static struct generation generation;

static void find_generation(void)
{
    generation = cache_generation();
}

cl_int hook_get_device_info(cl_device_id device, cl_device_info name, size_t size, void *value,
                            size_t *size_ret)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    size_t length;
    questions_note(name);
    if (name != CL_DRIVER_VERSION || next.clGetDeviceInfo(device, name, 0, NULL, &length))
        return next.clGetDeviceInfo(device, name, size, value, size_ret);
    pthread_once(&once, find_generation);
    char *version = device_text(device, name);
    char *marked = version ? text_format("%s+classert-%s", version, generation.letters) : NULL;
    cl_int status = answer_text(marked, size, value, size_ret);
    /* A buffer that has room only for the driver's own answer gets that. */
    if (status)
        status = next.clGetDeviceInfo(device, name, size, value, size_ret);
    free(version);
    free(marked);
    return status;
}

/* A file of that cache has the binary's size, and then the binary. */
static bool is_cached_in(const char *path, const unsigned char *binary, size_t size)
{
    size_t length;
    char *file = file_read(path, &length);
    bool is_same =
        file && length == sizeof size + size && !memcmp(file + sizeof size, binary, size);
    free(file);
    return is_same;
}

/* Boost.Compute has the file open while it loads from its offline cache, and at no other time. That
 * tells such a load from one that the program makes by itself, even in a stripped program. */
bool host_can_rebuild(const unsigned char *binary, size_t size)
{
    const char *home = getenv("HOME");
    char *named = home ? text_format("%s/.boost_compute", home) : NULL;
    char *folder = named ? canonicalize_file_name(named) : NULL;
    DIR *descriptors = folder ? opendir("/proc/self/fd") : NULL;
    bool can = false;
    for (const struct dirent *entry; !can && descriptors && (entry = readdir(descriptors));) {
        char path[PATH_MAX] = "";
        can = readlinkat(dirfd(descriptors), entry->d_name, path, sizeof path - 1) > 0 &&
              !strncmp(path, folder, strlen(folder)) && path[strlen(folder)] == '/' &&
              is_cached_in(path, binary, size);
    }
    if (descriptors)
        closedir(descriptors);
    free(folder);
    free(named);
    return can;
}
