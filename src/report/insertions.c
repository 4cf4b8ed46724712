#include "report/insertions.h"

#include "report/nest.h"
#include "report/patterns.h"
#include "report/report.h"

#define PLACED "placed"
#define REFUSED "refused"
#define NO_CODE "no code"

/* Notes an event in a request's life, or only asks. Returns whether any process had noted it. */
static bool mark(const struct insertion_request *request, const char *event, bool notes)
{
    struct fault own = {0};
    const char *text =
        fault_text(&own, "%s:%u: %s: %s", request->file, request->line, request->text, event);
    const bool was_met = patterns_was_met(text);
    if (notes)
        patterns_note_met(text);
    fault_free(&own);
    return was_met;
}

static void tell(const struct insertion_request *request, const char *what, const char *cause)
{
    struct fault fault =
        fault_new(KIND_UNCHECKED, "", &(struct place){request->file, request->line, ""}, "");
    fault.gap_in = request->kind == KIND_ASSERT ? kind_bit(KIND_ASSERT) : 0;
    fault_say(&fault, "%s %s: %s", request->text, what, cause);
    /* Unlike report(), a batch adds no stack, which at the end of the run would be our own. */
    struct batch batch = {0};
    batch_add(&batch, fault);
    report_batch(&batch);
}

void insertion_report_outcome(const struct insertion_request *request,
                              const struct insertion_outcome *outcome)
{
    mark(request, !outcome->has_code ? NO_CODE : outcome->refusal ? REFUSED : PLACED, true);
    if (outcome->refusal && !mark(request, outcome->refusal, true))
        tell(request, "is refused", outcome->refusal);
}

void insertions_report_unmet(const struct insertion_request *list,
                             const struct insertion_request *inherited)
{
    if (list == inherited)
        return;
    insertions_report_unmet(list->next, inherited);
    if (mark(list, PLACED, false))
        return;
    nest_tally(0)->unmet_insertions++;
    if (mark(list, REFUSED, false))
        return;
    if (mark(list, NO_CODE, false))
        tell(list, "is refused", "no statement is on this line, or an #if leaves it out");
    else
        tell(list, "matched no program",
             "none that could be checked has this line of such a file; --trace shows a kernel's "
             "file and lines");
}
