#include "runtime/launch/uses.h"

#include "report/report.h"
#include "runtime/checks/hazards/lock.h"
#include "runtime/launch/inputs.h"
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
    life_drop(argument->life);
    argument->life = !handle            ? NULL
                     : argument->setter ? life_hold(storage ? storage->host : NULL, OBJECT_SVM)
                     : parameter->takes == TAKES_SAMPLER ? life_hold(handle, OBJECT_SAMPLER)
                                                         : life_hold(handle, OBJECT_MEMORY);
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
    if (kernel->exec_infos)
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

static uint64_t offset_in(const struct storage *root, wide offset)
{
    return offset < 0 ? 0 : offset > root->size ? root->size : (uint64_t)offset;
}

/* The bytes of a footprint that lie in the argument's object. */
static struct use use_of(struct argument *argument, struct storage *storage,
                         const struct footprint *footprint)
{
    const struct extent *extent = &argument->extent;
    if (!storage)
        return (struct use){0};
    /* An extent is its object, except that a buffer on SVM has that of the whole allocation. */
    const int64_t base = (int64_t)storage->offset - (storage->is_svm ? 0 : (int64_t)extent->offset);
    const uint64_t size = storage->is_image ? storage->size : extent->size;
    const struct storage *root = storage->root;
    const uint64_t start = offset_in(root, (wide)base + footprint->start);
    const uint64_t end =
        offset_in(root, (wide)base + (footprint->end < size ? footprint->end : size));
    return (struct use){.area = area_in(storage->root, start, start < end ? end - start : 0),
                        .origin = base + (int64_t)extent->offset,
                        .whole = {offset_in(root, base), offset_in(root, (wide)base + size)}};
}

static void find_anew(struct kernel *kernel, struct footprints *footprints)
{
    const struct kernel_entry *entry = footprints->entry;
    bool has_svm_atomics = false;
    /* The rows are in the order of their parameters. */
    size_t row = 0;
    for (cl_uint i = 0; i < kernel->argument_count; i++) {
        const struct parameter_entry *parameter = &entry->parameters.at[i];
        struct argument *argument = &kernel->arguments[i];
        struct storage *storage = storage_behind(argument, parameter);
        bool is_used = false;
        for (; row < entry->footprints.count && entry->footprints.at[row].parameter == i; row++) {
            if (!argument->lasting_name)
                argument->lasting_name = chain_text(parameter->name);
            struct use *use = &footprints->uses[row];
            *use = use_of(argument, storage, &footprints->at[row]);
            use->mode = entry->footprints.at[row].mode;
            use->argument = (uint16_t)i;
            use->parameter = argument->lasting_name ? argument->lasting_name : "an argument";
            is_used |= use->area.width != 0;
        }
        if (storage && !is_used)
            storage->root->has_unseen_uses = true;
        has_svm_atomics |= storage && storage->is_svm && storage->flags & CL_MEM_SVM_ATOMICS;
    }
    for (row = 0; has_svm_atomics && row < entry->footprints.count; row++)
        footprints->uses[row].has_svm_atomics = true;
}

/* Returns false for lack of memory. */
static bool bring_up_to_date(struct kernel *kernel, const struct binding *binding)
{
    static atomic_uint_least64_t numbers;
    struct footprints *footprints = binding->footprints;
    const uint64_t endings = storage_endings();
    const bool has_new_uses =
        footprints->shape != binding->shape || footprints->storage_endings != endings;
    if (!has_new_uses && footprints->version == kernel->version && footprints->inputs)
        return true;
    footprints->shape = binding->shape;
    footprints->storage_endings = endings;
    footprints->version = kernel->version;
    if (has_new_uses)
        find_anew(kernel, footprints);
    const bool has_new_inputs = !launch_inputs_match(footprints->inputs, kernel, binding);
    if (has_new_inputs) {
        launch_inputs_drop(footprints->inputs);
        footprints->inputs = launch_inputs_new(kernel, binding);
    }
    if (has_new_uses || has_new_inputs)
        footprints->number = ++numbers;
    return footprints->inputs;
}

void uses_find(struct command *command, struct binding *binding)
{
    const struct footprints *footprints = binding->footprints;
    const size_t count = footprints->entry->footprints.count;
    if (!hazards_are_on() || !command->uses || command->inputs)
        return;
    if (!bring_up_to_date(command->kernel, binding) || count > MOST_USES) {
        report_gap(KIND_HAZARD);
        return;
    }
    command->shape = footprints->number;
    command->inputs = launch_inputs_hold(footprints->inputs);
    command->use_count = count;
    for (size_t i = 0; i < count; i++) {
        command->uses[i] = footprints->uses[i];
        command->uses[i].launch = command->inputs;
    }
}
