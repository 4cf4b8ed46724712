#include "runtime/prepare/twin.h"

#include "runtime/prepare/spares.h"
#include "runtime/process.h"
#include "runtime/quirks.h"

#include <stdlib.h>
#include <string.h>
#include <utlist.h>

struct twin *twin_new(cl_context context, cl_device_id device, struct instrumented *instrumented,
                      const char *link_options)
{
    struct twin *twin = instrumented ? calloc(1, sizeof *twin) : NULL;
    if (!twin) {
        instrumented_drop(instrumented);
        return NULL;
    }
    const struct site_table *table = instrumented->table;
    size_t count = table ? table->kernels.count : 0;
    *twin = (struct twin){.context = context,
                          .device = device,
                          .instrumented = instrumented,
                          .table = table,
                          .link_options = link_options ? strdup(link_options) : NULL,
                          .plans = calloc(count + 1, sizeof *twin->plans),
                          .proof_words = table ? (table->proofs + 31) / 32 : 0};
    pthread_mutex_init(&twin->lock, NULL);
    bool whole = twin->plans && !link_options == !twin->link_options;
    for (; whole && twin->plan_count < count; twin->plan_count++) {
        struct plan *plan = &twin->plans[twin->plan_count];
        whole = plan_start(plan, &table->kernels.at[twin->plan_count]);
        plan->experience = &instrumented->experiences[twin->plan_count];
    }
    if (whole)
        return twin;
    twin_free(twin);
    return NULL;
}

static void free_variants(const struct twin *twin, struct variant *variants)
{
    struct variant *variant, *following;
    LL_FOREACH_SAFE (variants, variant, following) {
        spares_put(twin->context, variant->program, variant->key);
        free(variant->refusal);
        free(variant);
    }
}

void twin_free(struct twin *twin)
{
    struct twin *other, *unit, *next_unit;
    LL_FOREACH_SAFE (twin->others, other, next_unit) {
        other->units = NULL;
        twin_free(other);
    }
    LL_FOREACH_SAFE (twin->units, unit, next_unit)
        twin_free(unit);
    for (size_t i = 0; twin->plans && i < twin->plan_count; i++) {
        free_variants(twin, twin->plans[i].variants);
        plan_free(&twin->plans[i]);
    }
    pthread_mutex_destroy(&twin->lock);
    instrumented_drop(twin->instrumented);
    free(twin->plans);
    free(twin->link_options);
    free(twin);
}

struct plan *twin_plan(const struct twin *twin, const char *kernel)
{
    for (size_t i = 0; i < twin->plan_count; i++)
        if (!strcmp(twin->plans[i].entry->name, kernel))
            return &twin->plans[i];
    return NULL;
}

static void learn_device(struct device_facts *facts, cl_context context, cl_device_id device)
{
    next.clGetDeviceInfo(device, CL_DEVICE_LOCAL_MEM_SIZE, sizeof facts->local_memory,
                         &facts->local_memory, NULL);
    next.clGetDeviceInfo(device, CL_DEVICE_MAX_WORK_GROUP_SIZE, sizeof facts->largest_group,
                         &facts->largest_group, NULL);
    enum { LANES_OF_GPU_UNIT = 512 };
    cl_device_type type = 0;
    cl_uint units = 1;
    next.clGetDeviceInfo(device, CL_DEVICE_TYPE, sizeof type, &type, NULL);
    next.clGetDeviceInfo(device, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof units, &units, NULL);
    facts->is_cpu = type & CL_DEVICE_TYPE_CPU;
    facts->lanes = (units ? units : 1) * (facts->is_cpu ? 1 : LANES_OF_GPU_UNIT);
    facts->suggests_local_size = device_has_quirk(device, QUIRK_SUGGESTS_LOCAL_SIZE);
    facts->holds_arguments = device_has_quirk(device, QUIRK_HOLDS_ARGUMENTS);
    /* With a timeout, a late order may reach a log after its memory has gone to another. */
    facts->passes_addresses = !options.timeout && quirk_passes_addresses(context, device);
}

struct device_facts twin_device_facts(struct twin *twin)
{
    pthread_mutex_lock(&twin->lock);
    if (!twin->knows_device)
        learn_device(&twin->facts, twin->context, twin->device);
    twin->knows_device = true;
    struct device_facts facts = twin->facts;
    pthread_mutex_unlock(&twin->lock);
    return facts;
}

void twin_learn_widths(struct twin *twin, struct plan *plan, cl_program original)
{
    bool has_widths = device_has_quirk(twin->device, QUIRK_VECTOR_WIDTH);
    for (struct plan *each = twin->plans; each < twin->plans + twin->plan_count; each++)
        if (each == plan || twin->table->stateful) {
            each->width =
                has_widths ? quirk_vector_width(original, twin->device, each->entry->name) : 0;
            each->needs_vectors = has_widths && each->entry->has_sub_groups &&
                                  quirk_is_vectorised(original, twin->device, each->entry->name);
            each->knows_width = true;
        }
}
