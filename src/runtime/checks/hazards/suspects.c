#include "runtime/checks/hazards/suspects.h"

#include "report/report.h"

#include <stdlib.h>
#include <utlist.h>

/* Past this the oldest are forgotten. */
enum { MOST_SUSPECTS = 4096 };

struct suspect {
    struct finding finding;
    struct moment *gates, *other_gates;
    struct suspect *prev, *next;
};

static struct suspect *suspects;
static size_t suspect_count;

static void remove_suspect(struct suspect *suspect)
{
    DL_DELETE(suspects, suspect);
    suspect_count--;
    moment_drop(suspect->gates);
    moment_drop(suspect->other_gates);
    free(suspect);
}

void suspect_add(const struct finding *finding, struct moment *gates, struct moment *other_gates)
{
    struct suspect *suspect = malloc(sizeof *suspect);
    if (!suspect || suspect_count == MOST_SUSPECTS)
        report_gap(KIND_HAZARD);
    if (!suspect)
        return;
    if (suspect_count == MOST_SUSPECTS)
        remove_suspect(suspects);
    *suspect = (struct suspect){
        .finding = *finding, .gates = moment_hold(gates), .other_gates = moment_hold(other_gates)};
    DL_APPEND(suspects, suspect);
    suspect_count++;
}

static bool is_made_needless(const struct suspect *suspect, const struct finding *finding)
{
    return suspect->finding.deed.stamp.time == finding->deed.stamp.time &&
           (finding->evidence || !suspect->finding.evidence);
}

void convict(const struct finding *finding)
{
    struct suspect *suspect, *following;
    finding_add(finding);
    DL_FOREACH_SAFE (suspects, suspect, following)
        if (is_made_needless(suspect, finding))
            remove_suspect(suspect);
}

static bool has_ended(const struct deed *deed)
{
    return clock_has(&may_have_ended, deed->stamp);
}

void suspects_acquit(void)
{
    struct suspect *suspect, *following;
    DL_FOREACH_SAFE (suspects, suspect, following)
        if ((has_ended(&suspect->finding.other) && moment_is_gated(suspect->gates)) ||
            (has_ended(&suspect->finding.deed) && moment_is_gated(suspect->other_gates)))
            remove_suspect(suspect);
}

static void convict_ungated(bool needs_evidence)
{
    for (const struct suspect *suspect = suspects; suspect;) {
        if (moment_is_gated(suspect->gates) || moment_is_gated(suspect->other_gates) ||
            (needs_evidence && !suspect->finding.evidence)) {
            suspect = suspect->next;
            continue;
        }
        const struct finding finding = suspect->finding;
        while (suspect && is_made_needless(suspect, &finding))
            suspect = suspect->next;
        convict(&finding);
    }
}

void suspects_convict(void)
{
    convict_ungated(true);
    convict_ungated(false);
}
