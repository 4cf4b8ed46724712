#include "runtime/prepare/links.h"

#include "base/text.h"
#include "runtime/prepare/insertions.h"
#include "runtime/prepare/instrumenter.h"
#include "runtime/prepare/programs.h"
#include "runtime/process.h"

#include <string.h>
#include <utlist.h>

/* A library has no kernels to launch yet, and its units may be linked with yet others. */
static bool can_join(const struct twin *twin, cl_device_id device)
{
    return twin->device == device && twin->table && !twin->units && twin->link_options &&
           !strstr(twin->link_options, "-create-library");
}

static bool needs_joining(const struct twin *twins, cl_device_id device)
{
    size_t count = 0;
    bool any_unchecked = false;
    for (const struct twin *twin = twins; twin; twin = twin->next) {
        if (!can_join(twin, device))
            continue;
        count++;
        EACH_IN (kernel, twin->table->kernels)
            any_unchecked |= kernel->why_unchecked != NULL;
    }
    return count > 1 && any_unchecked;
}

/* The units of one binary all have its program's name, so those are numbered as well. */
static const char *name_of(const struct twin *twins, const struct twin *unit, struct pool *pool)
{
    const char *name = unit->instrumented->name;
    size_t count = 0, number = 0;
    for (const struct twin *twin = twins; twin; twin = twin->next) {
        count += twin->device == unit->device && !strcmp(twin->instrumented->name, name);
        number = twin == unit ? count : number;
    }
    return count == 1 ? name
                      : pool_adopt(pool, text_format("%.*s, unit %zu>", (int)strcspn(name, ">"),
                                                     name, number));
}

static struct instrumented *instrument_together(const struct twin *twins, cl_device_id device,
                                                unsigned checks)
{
    struct job job = {.context = twins->context, .device = device, .request.checks = checks};
    const struct twin *twin;
    size_t count;
    LL_COUNT(twins, twin, count);
    struct linked_unit *units = pool_new(&job.pool, count * sizeof *units);
    job.request.linked.at = units;
    LL_FOREACH (units ? twins : NULL, twin)
        if (can_join(twin, device)) {
            const struct preprocessed *unit = twin->instrumented->recipe.unit;
            const char *name = name_of(twins, twin, &job.pool);
            units[job.request.linked.count++] = (struct linked_unit){
                unit, name, insertions_for_unit(twin->instrumented->name, name, unit, &job.pool)};
        }
    job_start_linked(&job);
    return job_finish(&job);
}

/* A unit's own problems were reported when it was compiled, but only those that
 * its kernels reach. */
static bool is_reported(const struct twin *whole, const struct problem_entry *problem)
{
    for (const struct twin *unit = whole->units; unit; unit = unit->next)
        EACH_IN (known, unit->table->problems)
            if (known->place.line == problem->place.line &&
                !strcmp(known->place.source, problem->place.source) &&
                !strcmp(known->message, problem->message))
                return true;
    return false;
}

static void join(struct twin **twins, const struct twin *first)
{
    struct twin *whole =
        twin_new(first->context, first->device,
                 instrument_together(*twins, first->device, options.checks), first->link_options);
    if (!whole)
        return;
    if (!whole->table) {
        twin_free(whole);
        return;
    }
    strcpy(whole->instrumented->name, first->instrumented->name);
    struct twin *twin, *following;
    LL_FOREACH_SAFE (*twins, twin, following)
        if (can_join(twin, whole->device)) {
            LL_DELETE(*twins, twin);
            LL_APPEND(whole->units, twin);
        }
    LL_PREPEND(*twins, whole);
    insertions_report(whole->instrumented);
    EACH_IN (problem, whole->table->problems)
        if (!is_reported(whole, problem))
            program_report_problem(whole->instrumented->name, problem);
}

static bool is_first_to_join(const struct twin *twins, const struct twin *twin)
{
    while (twins && !can_join(twins, twin->device))
        twins = twins->next;
    return twins == twin;
}

void links_join(struct twin **twins)
{
    for (struct twin *twin = *twins; twin;) {
        if (is_first_to_join(*twins, twin) && needs_joining(*twins, twin->device))
            join(twins, twin);
        /* A twin that was joined has left the list. The search then starts again. */
        twin = (*twins)->units == twin ? *twins : twin->next;
    }
}

struct instrumented *links_instrument_again(const struct twin *whole, unsigned checks)
{
    return instrument_together(whole->units, whole->device, checks);
}
