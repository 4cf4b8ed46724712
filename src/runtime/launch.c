#include "runtime/launch.h"

#include "base/text.h"

#include <stdarg.h>
#include <stdlib.h>
#include <utlist.h>

struct fault launch_range_fault(const struct launch *launch, enum kind kind)
{
    struct fault fault = kernel_fault(launch->command.kernel, kind);
    fault.host = launch->command.stack;
    fault.launch = launch->number;
    fault.range.dimensions = launch->dimensions;
    for (cl_uint axis = 0; axis < launch->dimensions; axis++) {
        fault.range.offset[axis] = launch->offset ? launch->offset[axis] : 0;
        fault.range.global[axis] = launch->global[axis];
        fault.range.local[axis] = launch->local ? launch->local[axis] : 0;
    }
    return fault;
}

void launch_add_gap(struct launch *launch, unsigned kinds, const char *format, ...)
{
    struct gap *gap = malloc(sizeof *gap);
    if (!gap)
        return;
    va_list arguments;
    va_start(arguments, format);
    *gap = (struct gap){.kinds = kinds, .reason = text_vformat(format, arguments)};
    va_end(arguments);
    LL_APPEND(launch->gaps, gap);
}

struct nd_range launch_nd_range(const struct launch *launch)
{
    struct nd_range range = {.dimensions = launch->dimensions};
    for (cl_uint axis = 0; axis < launch->dimensions; axis++) {
        range.offset[axis] = launch->offset ? launch->offset[axis] : 0;
        range.global[axis] = launch->global[axis];
        range.local[axis] = launch->local ? launch->local[axis] : 0;
    }
    return range;
}

bool launch_update_range(const struct launch *launch, struct launch_range *range)
{
    bool changes = range->dimensions != launch->dimensions;
    if (changes)
        *range = (struct launch_range){launch->dimensions, {0, 0, 0}, {1, 1, 1}, {1, 1, 1}};
    for (cl_uint axis = 0; axis < launch->dimensions; axis++) {
        size_t offset = launch->offset ? launch->offset[axis] : 0, global = launch->global[axis];
        size_t local = launch->local ? launch->local[axis] : 0;
        changes |= range->offset[axis] != offset || range->global[axis] != global ||
                   range->local[axis] != local;
        range->offset[axis] = offset;
        range->global[axis] = global;
        range->local[axis] = local;
    }
    return changes;
}
