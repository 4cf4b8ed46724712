#include "report/barrier.h"

#include "sites/layout.h"

#include <inttypes.h>

void explain_barrier(struct fault *fault, const struct record *record)
{
    uint64_t how = record->values[CLASSERT_SPLIT_HOW];
    uint64_t form = how & ((1 << CLASSERT_SPLIT_SHIFT) - 1), count = how >> CLASSERT_SPLIT_SHIFT;
    const char *part = fault_text(fault, "%" PRIu64 " of the group's %" PRIu64 " work-items", count,
                                  record->values[CLASSERT_SPLIT_GROUP_SIZE]);
    if (form == CLASSERT_SPLIT_ARGUMENT) {
        fault_say(fault, "a work-group disagrees on argument %" PRIu64 " of %s",
                  record->values[CLASSERT_SPLIT_WHICH], record->site->message);
        fault_note(fault, "%s gave another value than the first did", part);
        return;
    }
    fault_say(fault, "only part of a work-group reaches %s", record->site->message);
    if (!record->other)
        return;
    const char *deed = form == CLASSERT_SPLIT_TRUTH      ? "found this true"
                       : form == CLASSERT_SPLIT_BREAK    ? "left by a break"
                       : form == CLASSERT_SPLIT_CONTINUE ? "skipped the rest of the turn"
                       : form == CLASSERT_SPLIT_RETURN   ? "returned early"
                                                         : "went another way than the first";
    fault->other.message = fault_text(fault, "%s %s: %s", part, deed, record->other->message);
}
