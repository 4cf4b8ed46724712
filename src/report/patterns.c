#include "report/patterns.h"

#include "base/map.h"
#include "report/host_folder.h"
#include "report/nest.h"
#include "report/report.h"

#include <fnmatch.h>
#include <string.h>

/* Processes may have other options than the launcher, so an option is known by its text. */
static unsigned mark_of(const char *text)
{
    unsigned hash;
    HASH_VALUE(text, strlen(text), hash);
    return hash | 1;
}

/* The place that has the mark, or else the first free one. NULL if they are all taken. */
static atomic_uint *place_for(struct tally *tally, unsigned mark)
{
    for (atomic_uint *place = tally->matched; place < tally->matched + TALLY_PATTERNS; place++)
        if (!*place || *place == mark)
            return place;
    return NULL;
}

static void set_mark(struct tally *tally, unsigned mark)
{
    for (atomic_uint *place; (place = place_for(tally, mark)) && *place != mark;)
        atomic_compare_exchange_strong(place, &(unsigned){0}, mark);
}

void patterns_note_met(const char *text)
{
    for (size_t level = 0; nest_tally(level); level++)
        set_mark(nest_tally(level), mark_of(text));
}

bool patterns_was_met(const char *text)
{
    const atomic_uint *place = place_for(nest_tally(0), mark_of(text));
    return !place || *place == mark_of(text);
}

void patterns_see_kernel(const struct options *options, const char *kernel)
{
    for (const struct pattern *pattern = options->patterns; pattern; pattern = pattern->next)
        if (!pattern->skips && !regexec(&pattern->regex, kernel, 0, NULL, 0))
            patterns_note_met(pattern->text);
}

void patterns_report_unmatched(const struct options *options, const struct pattern *inherited)
{
    for (const struct pattern *pattern = options->patterns; pattern != inherited;
         pattern = pattern->next) {
        if (pattern->skips || patterns_was_met(pattern->text))
            continue;
        struct fault fault = fault_new(KIND_UNCHECKED, "", NULL, "");
        fault_say(&fault, "--kernel %s matched no kernel", pattern->text);
        if (options->strict) {
            report(&fault);
        } else {
            report_remark("%s", fault.message);
            fault_free(&fault);
        }
    }
}

/* A rule for a check that was off has had no chance, and may well be needed in another run. */
static bool had_chance(const struct suppression *rule, unsigned checks)
{
    for (enum kind kind = 0; kind < KIND_COUNT; kind++)
        if ((kinds[kind].status == NO_FAULT || checks & kind_bit(kind)) &&
            (!rule->globs[RULE_KIND] || !fnmatch(rule->globs[RULE_KIND], kinds[kind].name, 0)))
            return true;
    return false;
}

void patterns_report_unmatched_rules(const struct suppression *rules,
                                     const struct suppression *inherited, unsigned checks)
{
    /* The list has the latest first, so its end is the start of the first file. */
    for (const struct suppression *done = inherited, *rule; done != rules; done = rule) {
        for (rule = rules; rule->next != done;)
            rule = rule->next;
        if (!rule->has_matched && had_chance(rule, checks))
            report_remark("%s: this rule matched nothing", host_short_path(rule->place));
    }
}
