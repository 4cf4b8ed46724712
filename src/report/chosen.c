#include "report/chosen.h"

#include "report/insertions.h"
#include "report/nest.h"
#include "report/patterns.h"
#include "report/report.h"

#include <inttypes.h>
#include <string.h>

/* There is room for an option, and a range on each of three axes. */
struct words {
    char text[192];
};

static void raise_to(atomic_ullong *highest, uint64_t number)
{
    for (unsigned long long old; (old = *highest) < number;)
        atomic_compare_exchange_strong(highest, &old, number);
}

void chosen_see_launch(uint64_t number)
{
    for (size_t level = 0; nest_tally(level); level++)
        raise_to(&nest_tally(level)->highest_launch, number);
}

void chosen_see_printing_ids(const uint64_t *last)
{
    for (size_t level = 0; nest_tally(level); level++)
        for (int axis = 0; axis < 3; axis++)
            raise_to(&nest_tally(level)->printing_ends[axis], last[axis] + 1);
}

/* The item as the user would write it, after these words. */
static struct words spelling(const char *before, const struct selection *item)
{
    struct words words;
    char *end = stpcpy(words.text, before);
    for (unsigned axis = 0; axis < item->axes; axis++) {
        end += sprintf(end, "%c%" PRIu64, axis ? 'x' : ' ', item->first[axis]);
        if (item->last[axis] != item->first[axis])
            end += sprintf(end, "-%" PRIu64, item->last[axis]);
    }
    return words;
}

void chosen_see(const char *option, const struct selection *item)
{
    patterns_note_met(spelling(option, item).text);
}

/* `number` is 0 for the first or the last launch. `otherwise` is for a launch that there was. */
static struct words why_no_launch(uint64_t number, const char *otherwise)
{
    struct words words;
    unsigned long long highest = nest_tally(0)->highest_launch;
    if (highest && number > highest)
        snprintf(words.text, sizeof words.text, "there is no such launch; the last was launch %llu",
                 highest);
    else
        snprintf(words.text, sizeof words.text, "%s",
                 highest ? otherwise : "no kernel was launched");
    return words;
}

static void report_launches(const char *option, const struct selection *item, const char *otherwise)
{
    for (; item; item = item->next)
        if (!patterns_was_met(spelling(option, item).text))
            report_remark("%s: %s", spelling(option, item).text,
                          why_no_launch(item->first[0], otherwise).text);
}

static void report_items(const struct selection *item)
{
    struct selection all = {0};
    for (unsigned axis = 0; axis < 3; axis++) {
        all.last[axis] = nest_tally(0)->printing_ends[axis] - 1;
        all.axes = !axis || all.last[axis] ? axis + 1 : all.axes;
    }
    for (; item && nest_tally(0)->printing_ends[0]; item = item->next)
        if (!patterns_was_met(spelling(PRINT_ITEMS_OPTION, item).text))
            report_remark("%s: no launch that can print has such a work-item; %s",
                          spelling(PRINT_ITEMS_OPTION, item).text,
                          spelling("their ids lie in", &all).text);
}

void chosen_report_unmet(const struct options *options, const struct options *inherited)
{
    static const char unchecked[] = "no such launch of a kernel that is checked was seen to end";
    const struct options *outer = inherited ? inherited : &(struct options){0};
    insertions_report_unmet(options->insertions, outer->insertions);
    if (!outer->capture_launches)
        report_launches(CAPTURE_LAUNCH_OPTION, options->capture_launches, unchecked);
    if (!outer->print_launches.list)
        report_launches(PRINT_LAUNCHES_OPTION, options->print_launches.list,
                        "no such launch is of a checked kernel that has a PRINT");
    if (!outer->print_items.list)
        report_items(options->print_items.list);
    const struct trace_request *request = outer->traces ? NULL : options->traces;
    for (; request; request = request->next)
        if (!patterns_was_met(request->text))
            report_remark(
                "--trace %s: %s", request->text,
                why_no_launch(request->launches ? request->launches->first[0] : 0, unchecked).text);
}
