/* Gives a driver's own threads stacks that are large enough for twins (quirks.h: GROUP ON STACK).
 * They are started before any call reaches us, so this has to stand in front of pthread_create. */
#include "runtime/quirks.h"

#include <dlfcn.h>
#include <pthread.h>

/* Only the part that is used takes memory. */
enum { TIMES_AS_LARGE = 16 };

__attribute__((visibility("default"))) int pthread_create(pthread_t *thread,
                                                          const pthread_attr_t *attributes,
                                                          void *(*run)(void *), void *argument)
{
    static _Atomic(__typeof__(&pthread_create)) create;
    if (!create) {
        __typeof__(&pthread_create) found;
        *(void **)&found = dlsym(RTLD_NEXT, "pthread_create");
        create = found;
    }
    Dl_info library;
    pthread_attr_t roomy;
    size_t size;
    if (attributes || !dladdr(*(void **)&run, &library) ||
        !quirk_runs_groups_on_stack(library.dli_fname) || pthread_getattr_default_np(&roomy))
        return create(thread, attributes, run, argument);
    bool failed = pthread_attr_getstacksize(&roomy, &size) ||
                  pthread_attr_setstacksize(&roomy, TIMES_AS_LARGE * size) ||
                  create(thread, &roomy, run, argument);
    pthread_attr_destroy(&roomy);
    return failed ? create(thread, NULL, run, argument) : 0;
}
