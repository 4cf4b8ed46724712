#include "runtime/prepare/fewer.h"

#include "runtime/prepare/instrumenter.h"
#include "runtime/prepare/links.h"

#include <string.h>

static struct instrumented *instrument_again(const struct twin *twin, unsigned checks)
{
    if (twin->units)
        return links_instrument_again(twin, checks);
    struct job job = {.context = twin->context, .device = twin->device, .request.checks = checks};
    /* The new twin is freed before this one, whose recipe it points into. */
    job_start_from(&job, &twin->instrumented->recipe, NULL);
    return job_finish(&job);
}

struct twin *twin_with_fewer_checks(struct twin *twin)
{
    unsigned checks = kinds_fewer(twin->instrumented->checks);
    pthread_mutex_lock(&twin->lock);
    if (!twin->fewer && checks != twin->instrumented->checks &&
        (twin->fewer = twin_new(twin->context, twin->device, instrument_again(twin, checks),
                                twin->link_options))) {
        strcpy(twin->fewer->instrumented->name, twin->instrumented->name);
        twin->fewer->units = twin->units;
    }
    struct twin *fewer = twin->fewer;
    pthread_mutex_unlock(&twin->lock);
    return fewer && fewer->table ? fewer : NULL;
}
