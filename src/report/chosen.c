#include "report/chosen.h"

#include "report/insertions.h"
#include "report/nest.h"
#include "report/patterns.h"
#include "report/report.h"

#include <inttypes.h>

struct words {
    char text[96];
};

void chosen_see_launch(uint64_t number)
{
    struct tally *tally;
    for (size_t level = 0; (tally = nest_tally(level)); level++)
        for (unsigned long long highest; (highest = tally->highest_launch) < number;)
            atomic_compare_exchange_strong(&tally->highest_launch, &highest, number);
}

static struct words capture_option(const struct selection *item)
{
    struct words words;
    snprintf(words.text, sizeof words.text,
             item->first[0] == item->last[0] ? "--capture-launch %" PRIu64
                                             : "--capture-launch %" PRIu64 "-%" PRIu64,
             item->first[0], item->last[0]);
    return words;
}

void chosen_see_capture(const struct selection *item)
{
    patterns_note_met(capture_option(item).text);
}

/* `number` is 0 for the first or the last launch. */
static struct words why_unmet(uint64_t number)
{
    struct words words;
    unsigned long long highest = nest_tally(0)->highest_launch;
    snprintf(words.text, sizeof words.text,
             !highest           ? "no kernel was launched"
             : number > highest ? "there is no such launch; the last was launch %llu"
                                : "no such launch of a kernel that is checked was seen to end",
             highest);
    return words;
}

void chosen_report_unmet(const struct options *options, const struct options *inherited)
{
    insertions_report_unmet(options->insertions, inherited ? inherited->insertions : NULL);
    const struct selection *item = options->capture_launches;
    for (; item && !(inherited && inherited->capture_launches); item = item->next)
        if (!patterns_was_met(capture_option(item).text))
            report_remark("%s: %s", capture_option(item).text, why_unmet(item->first[0]).text);
    const struct trace_request *request = options->traces;
    for (; request && !(inherited && inherited->traces); request = request->next)
        if (!patterns_was_met(request->text))
            report_remark("--trace %s: %s", request->text,
                          why_unmet(request->launches ? request->launches->first[0] : 0).text);
}
