#include "runtime/prepare/other_checks.h"

#include "runtime/prepare/insertions.h"
#include "runtime/prepare/instrumenter.h"
#include "runtime/prepare/links.h"

#include <string.h>
#include <utlist.h>

static struct instrumented *instrument_again(const struct twin *twin, unsigned checks)
{
    if (twin->units)
        return links_instrument_again(twin, checks);
    struct job job = {.context = twin->context, .device = twin->device, .request.checks = checks};
    job.request.insertions = insertions_for_unit(twin->instrumented->name, NULL,
                                                 twin->instrumented->recipe.unit, &job.pool);
    /* The new twin is freed before this one, whose recipe it points into. */
    job_start_from(&job, &twin->instrumented->recipe, NULL);
    return job_finish(&job);
}

struct twin *twin_with_checks(struct twin *twin, unsigned checks)
{
    struct twin *other;
    pthread_mutex_lock(&twin->lock);
    LL_SEARCH_SCALAR(twin->others, other, asked_checks, checks);
    if (!other && (other = twin_new(twin->context, twin->device, instrument_again(twin, checks),
                                    twin->link_options))) {
        strcpy(other->instrumented->name, twin->instrumented->name);
        other->units = twin->units;
        other->asked_checks = checks;
        LL_PREPEND(twin->others, other);
    }
    pthread_mutex_unlock(&twin->lock);
    return other;
}
