#include "runtime/compare/comparison.h"

#include "runtime/compare/findings.h"
#include "runtime/objects/questions.h"

const char *side_run(const struct side *side, struct copies *results)
{
    return side->remote ? remote_run(side->remote, side->way, side->patience, NULL, results)
                        : replay_run(side->replay, NULL, results);
}

const char *side_repeat(const struct side *side, int runs, const struct criteria *criteria,
                        struct copies *first)
{
    const char *why_not = NULL;
    while (!why_not && runs--) {
        struct copies again = {0};
        struct difference difference;
        if (!(why_not = side_run(side, &again)) &&
            !(why_not = difference_find(&difference, criteria, first, &again)) &&
            difference.found.count)
            why_not = DIFFERS_FROM_ITSELF;
        copies_free(&again);
    }
    return why_not;
}

bool may_count_on_warps(const struct comparison *comparison)
{
    return comparison->reference->sort == REFERENCE_DEVICE && host_knows_vendor() &&
           comparison->replay->plan->entry->sees_groups;
}

double patience_for_twin(const struct comparison *comparison)
{
    return 120 + 200 * (comparison->seconds_here + comparison->remote.seconds);
}

struct fault comparison_fault(const struct comparison *comparison)
{
    const struct reference *reference = comparison->reference;
    struct fault fault = launch_fault(
        comparison->replay, reference->sort == REFERENCE_ORIGINAL ? KIND_VERIFY : KIND_DIFFERS);
    fault.reference = reference->text;
    return fault;
}

const char *reference_title(const struct comparison *comparison)
{
    const struct reference *reference = comparison->reference;
    return reference->sort == REFERENCE_DEVICE && comparison->remote.reply.device
               ? comparison->remote.reply.device
               : reference->text;
}
