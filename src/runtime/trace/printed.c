#include "runtime/trace/printed.h"

#include "report/chosen.h"
#include "runtime/process.h"

static void *begin(struct launch *launch)
{
    if (options.print_launches.list)
        chosen_see_launch(launch->number);
    return NULL;
}

static void see_items(const struct launch *launch)
{
    struct launch_range range = {0};
    uint64_t last[3];
    launch_update_range(launch, &range);
    for (int axis = 0; axis < 3; axis++)
        last[axis] = range.offset[axis] + range.global[axis] - 1;
    chosen_see_printing_ids(last);
    for (const struct selection *item = options.print_items.list; item; item = item->next) {
        bool exists = true;
        for (int axis = 0; axis < 3; axis++)
            exists &= item->first[axis] <= last[axis] && item->last[axis] >= range.offset[axis];
        if (exists)
            chosen_see(PRINT_ITEMS_OPTION, item);
    }
}

static void end(void *state, struct launch *launch, const struct outcome *outcome)
{
    const struct selection *item = options.print_launches.list;
    (void)state;
    if ((!item && !options.print_items.list) || !outcome || !outcome->twin_ran ||
        !launch->binding->plan->prints || (item && !launches_find(item, launch->number)))
        return;
    for (; (item = launches_find(item, launch->number)); item = item->next)
        chosen_see(PRINT_LAUNCHES_OPTION, item);
    see_items(launch);
}

const struct tool printed_tool = {begin, end};
