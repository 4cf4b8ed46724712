/* Tells a user at a terminal that a twin's build is taking long, while it is still going on. The
 * host would otherwise seem to hang. */
#ifndef CLASSERT_RUNTIME_PREPARE_SLOW_H
#define CLASSERT_RUNTIME_PREPARE_SLOW_H

#include "runtime/driver.h"

#include <pthread.h>
#include <semaphore.h>
#include <stdbool.h>

struct slow_watch {
    const char *kernel, *file;
    bool running;
    pthread_t thread;
    sem_t ended;
};

/* `kernel` is NULL for a build of all the file's kernels. Both must last until the watch ends. */
void slow_watch_begin(struct slow_watch *watch, const char *kernel, const char *file);
void slow_watch_end(struct slow_watch *watch);

/* Whether a kernel's first launch on this device is to be watched too. */
bool slow_watches_launches(cl_device_id device);

/* Watches the build that the driver does for this launch. It waits for nothing. */
void slow_watch_launch(cl_event event, const char *kernel, const char *file);

#endif
