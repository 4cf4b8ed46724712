#include "runtime/trace/items.h"

#include <inttypes.h>
#include <string.h>

struct choosing {
    struct traced *traced;
    const struct launch *launch;
    struct fault *remarks;
    const char *subject; /* the option and the launch, with which each remark starts */
};

/* Returns false if there is no room. */
static bool add_item(struct traced *traced, const uint64_t *item)
{
    for (size_t i = 0; i < traced->tracing.copy.count; i++)
        if (!memcmp(traced->orders[i].item, item, sizeof traced->orders[i].item))
            return true;
    struct trace_order *order = traced_add(traced);
    if (order)
        memcpy(order->item, item, sizeof order->item);
    return order;
}

/* The launch's ids, as --trace would name them all. */
static const char *ids_of(struct fault *own, const struct launch_range *range)
{
    const char *text = "";
    for (size_t axis = 0; axis < range->dimensions; axis++) {
        if (!range->global[axis])
            return "none";
        text = fault_text(own, "%s%s%zu", text, axis ? "x" : "", range->offset[axis]);
        if (range->global[axis] > 1)
            text = fault_text(own, "%s-%zu", text, range->offset[axis] + range->global[axis] - 1);
    }
    return text;
}

/* Returns false if there is no room for them all. */
static bool add_selected(const struct choosing *choosing, const struct selection *item)
{
    struct launch_range range = {0};
    uint64_t first[3], end[3], id[3];
    bool exists = true;
    launch_update_range(choosing->launch, &range);
    for (int axis = 0; axis < 3; axis++) {
        const uint64_t all = range.offset[axis] + range.global[axis];
        first[axis] =
            item->first[axis] > range.offset[axis] ? item->first[axis] : range.offset[axis];
        end[axis] = item->last[axis] < all ? item->last[axis] + 1 : all;
        exists &= first[axis] < end[axis];
    }
    if (!exists)
        fault_note(choosing->remarks, "%s has no such work-item; it has %s", choosing->subject,
                   ids_of(choosing->remarks, &range));
    for (id[2] = first[2]; exists && id[2] < end[2]; id[2]++)
        for (id[1] = first[1]; id[1] < end[1]; id[1]++)
            for (id[0] = first[0]; id[0] < end[0]; id[0]++)
                if (!add_item(choosing->traced, id))
                    return false;
    return true;
}

/* NULL, with a remark, if the kernel has no such buffer. */
static const struct parameter_entry *
buffer_named(const struct choosing *choosing, const struct kernel_entry *kernel, const char *name)
{
    const char *names = "";
    EACH_IN (parameter, kernel->parameters) {
        if (parameter->takes == TAKES_BUFFER && !strcmp(parameter->name, name))
            return parameter;
        if (parameter->takes == TAKES_BUFFER)
            names =
                fault_text(choosing->remarks, "%s%s%s", names, *names ? ", " : "", parameter->name);
    }
    fault_note(choosing->remarks, "%s has no buffer called %s; it has %s", choosing->subject, name,
               *names ? names : "none");
    return NULL;
}

/* Returns why the launch could not be searched, or NULL. */
static const char *add_writer(const struct choosing *choosing, const struct trace_request *request,
                              const struct replay *replay)
{
    const struct kernel_entry *kernel = replay->plan->entry;
    const struct parameter_entry *buffer = buffer_named(choosing, kernel, request->parameter);
    if (!buffer)
        return NULL;
    const cl_uint argument = (cl_uint)(buffer - kernel->parameters.at);
    const size_t size = (size_t)replay->twin->table->layouts.at[buffer->layout].size;
    const size_t count = replay->memory.arguments[argument].size / size;
    if (request->index >= count) {
        fault_note(choosing->remarks, "%s has no such element; %s has %zu", choosing->subject,
                   buffer->name, count);
        return NULL;
    }
    struct traced search;
    struct writers writers = {0};
    traced_start(&search, choosing->launch);
    const char *why_not =
        traced_find_writers(&search, replay, argument, request->index * size, size, &writers);
    why_not = why_not ? fault_text(choosing->remarks, "%s", why_not) : NULL;
    traced_free(&search);
    if (!why_not && !writers.count)
        fault_note(choosing->remarks, "%s is not seen to write that element", choosing->subject);
    else if (writers.count > 1)
        fault_note(choosing->remarks,
                   "%s has %" PRIu64 " work-items that write that element; one is traced",
                   choosing->subject, writers.count);
    return writers.count && !add_item(choosing->traced, writers.first)
               ? "too many others are traced"
               : why_not;
}

void items_choose(struct traced *traced, const struct trace_request *request,
                  const struct launch *launch, const struct replay *replay,
                  const char *why_no_replay, struct fault *remarks)
{
    const struct choosing choosing = {traced, launch, remarks,
                                      fault_text(remarks, "--trace %s: launch %" PRIu64 " of %s",
                                                 request->text, traced->launch,
                                                 launch->command.kernel->name)};
    const struct selection *item = request->items;
    while (item && add_selected(&choosing, item))
        item = item->next;
    if (item)
        fault_note(remarks, "%s has more such work-items than the %d that are traced",
                   choosing.subject, MOST_TRACED);
    const char *why_not = !request->parameter ? NULL
                          : why_no_replay     ? why_no_replay
                                              : add_writer(&choosing, request, replay);
    if (why_not)
        fault_note(remarks, "%s cannot be searched for the element's writer: %s", choosing.subject,
                   why_not);
}
