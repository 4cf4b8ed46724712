#include "runtime/launch/uses.h"

#include "runtime/checks/hazards/lock.h"
#include "runtime/objects/lives.h"
#include "stacks/chain.h"

/* The handle or SVM pointer that an argument holds, or NULL. */
static void *handle_in(const struct argument *argument, const struct parameter_entry *parameter)
{
    bool takes_handle = argument->setter || (parameter && parameter->takes != TAKES_VALUE);
    return takes_handle && argument->has_bytes && argument->size == sizeof(void *)
               ? *(void **)argument->bytes
               : NULL;
}

static struct storage *find_storage(struct argument *argument, void *handle)
{
    argument->storage_endings = storage_endings();
    return argument->storage = !handle            ? NULL
                               : argument->setter ? storage_at(handle)
                                                  : storage_find(handle);
}

static struct storage *storage_behind(struct argument *argument,
                                      const struct parameter_entry *parameter)
{
    return argument->storage_endings == storage_endings()
               ? argument->storage
               : find_storage(argument, handle_in(argument, parameter));
}

void uses_note_argument(struct argument *argument, const struct parameter_entry *parameter)
{
    void *handle = handle_in(argument, parameter);
    const struct storage *storage = find_storage(argument, handle);
    life_unwatch(argument->life);
    argument->life = !handle            ? NULL
                     : argument->setter ? life_watch(storage ? storage->host : NULL, OBJECT_SVM)
                     : parameter->takes == TAKES_SAMPLER ? life_watch(handle, OBJECT_SAMPLER)
                                                         : life_watch(handle, OBJECT_MEMORY);
    bool is_unknown = !parameter || (handle && !storage && parameter->takes != TAKES_SAMPLER);
    argument->host_bytes = is_unknown ? span_everywhere : storage_host_bytes(storage);
}

void uses_find_host_writes(struct command *command)
{
    struct kernel *kernel = command->kernel;
    struct span *all = &command->host_writes;
    if (!kernel)
        *all = span_everywhere;
    if (!kernel || !kernel->may_write_host || !hazards_are_on())
        return;
    pthread_mutex_lock(&kernel->lock);
    if (kernel->settings)
        *all = span_everywhere;
    for (cl_uint i = 0; i < kernel->argument_count; i++) {
        const struct span one = kernel->arguments[i].host_bytes;
        if (one.end && (!all->end || one.start < all->start))
            all->start = one.start;
        if (one.end > all->end)
            all->end = one.end;
    }
    pthread_mutex_unlock(&kernel->lock);
}

/* Hosts carve many arrays out of one SVM allocation, so all of it would be a poor guess at what an
 * unproved pointer reaches. The byte that it points to is a good one. */
static struct area area_of_footprint(struct storage *storage, uint64_t pointer_offset,
                                     const struct footprint *footprint)
{
    if (!storage || footprint->start >= footprint->end || footprint->start >= storage->size)
        return (struct area){0};
    if (storage->is_svm && (!footprint->is_proved || footprint->end > storage->size))
        return area_in(storage, pointer_offset, 1);
    uint64_t end = footprint->end < storage->size ? footprint->end : storage->size;
    return area_in(storage, footprint->start, end - footprint->start);
}

static void find_anew(struct kernel *kernel, struct binding *binding)
{
    const struct kernel_entry *entry = binding->plan->entry;
    binding->footprints->shape = binding->shape;
    binding->footprints->storage_endings = storage_endings();
    for (size_t i = 0; i < entry->footprints.count; i++) {
        const struct footprint_entry *row = &entry->footprints.at[i];
        const struct parameter_entry *parameter = &entry->parameters.at[row->parameter];
        struct argument *argument = &kernel->arguments[row->parameter];
        if (!argument->lasting_name)
            argument->lasting_name = chain_text(parameter->name);
        struct use *use = &binding->footprints->uses[i];
        use->area = area_of_footprint(storage_behind(argument, parameter), argument->extent.offset,
                                      &binding->footprints->at[i]);
        use->mode = row->mode;
        use->parameter = argument->lasting_name ? argument->lasting_name : "an argument";
    }
}

void uses_find(struct command *command, struct binding *binding)
{
    if (!hazards_are_on())
        return;
    if (binding->footprints->shape != binding->shape ||
        binding->footprints->storage_endings != storage_endings())
        find_anew(command->kernel, binding);
    command->shape = binding->shape;
    size_t count = binding->plan->entry->footprints.count;
    command->use_count = count < MOST_USES ? count : MOST_USES;
    for (size_t i = 0; i < command->use_count; i++)
        command->uses[i] = binding->footprints->uses[i];
}
