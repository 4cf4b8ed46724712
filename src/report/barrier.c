#include "report/barrier.h"

#include "sites/layout.h"

#include <inttypes.h>

bool barrier_is_guess(const uint64_t *values)
{
    return values[CLASSERT_SPLIT_HOW] & CLASSERT_STRANDED;
}

static const char *deed_of(uint64_t form)
{
    return form == CLASSERT_SPLIT_TRUTH      ? "found this true"
           : form == CLASSERT_SPLIT_BREAK    ? "left by a break"
           : form == CLASSERT_SPLIT_CONTINUE ? "skipped the rest of the turn"
           : form == CLASSERT_SPLIT_RETURN   ? "returned early"
                                             : "went another way than the first";
}

void explain_barrier(struct fault *fault, const struct record *record)
{
    uint64_t how = record->values[CLASSERT_SPLIT_HOW];
    uint64_t form = how & CLASSERT_SPLIT_FORM_MASK, count = how >> CLASSERT_SPLIT_SHIFT;
    bool is_stranded = barrier_is_guess(record->values);
    const char *whole = how & CLASSERT_SUB_GROUP_CALL && !is_stranded ? "sub-group" : "work-group";
    const char *part = fault_text(fault, "%" PRIu64 " of the %sgroup's %" PRIu64 " work-items",
                                  count, how & CLASSERT_SUB_GROUP_VOTED ? "sub-" : "",
                                  record->values[CLASSERT_SPLIT_GROUP_SIZE]);
    if (form == CLASSERT_SPLIT_ARGUMENT) {
        fault_say(fault, "a %s disagrees on argument %" PRIu64 " of %s", whole,
                  record->values[CLASSERT_SPLIT_WHICH], record->site->message);
        fault_note(fault, "%s gave another value than the first did", part);
        return;
    }
    fault_say(fault, "only part of a %s reaches %s", whole, record->site->message);
    if (is_stranded)
        fault_note(fault, "OpenCL may allow that, but this driver gives wrong results unless the "
                          "whole group makes the call");
    if (record->other)
        fault->other.message =
            fault_text(fault, "%s %s: %s", count ? part : "a part of another sub-group",
                       deed_of(form), record->other->message);
}
