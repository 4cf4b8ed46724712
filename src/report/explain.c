#include "report/explain.h"

#include "OpenCL/hang/layout.h"
#include "report/barrier.h"
#include "report/memory.h"
#include "report/race.h"
#include "report/unwritten.h"
#include "report/values.h"
#include "sites/layout.h"

#include <stdlib.h>

/* The site's own text, and then the user's formatted message. */
static void explain_message(struct fault *fault, const struct record *record)
{
    const char *text = record->site->message;
    char *message = values_message(record->site, record->values);
    fault->pool.failed |= !message;
    if (message)
        fault_say(fault, "%s%s%s", text, *text && *message ? ": " : "", message);
    free(message);
}

static void explain_peer(struct fault *fault, const struct record *record)
{
    const uint64_t *values = record->values;
    fault->access = READS;
    fault_say(fault, "out-of-bounds read of lane %d of a sub-group: %s",
              (int)values[CLASSERT_PEER_ID], record->site->message);
    if (values[CLASSERT_PEER_EXISTS])
        fault_note(fault, "that work-item does not make this call, so its value is undefined");
    else
        fault_note(fault, "the sub-group's size is %u", (unsigned)values[CLASSERT_SUB_GROUP_SIZE]);
}

static void explain_bounds(struct fault *fault, const struct record *record)
{
    if (record->site->access == NO_ACCESS)
        explain_peer(fault, record);
    else if (record->site->values.count)
        fault_say(fault, "out-of-bounds %s of the image %s", access_name(fault->access),
                  record->site->message);
    else
        explain_memory(fault, record);
}

static void explain_division(struct fault *fault, const struct record *record)
{
    bool by_zero = values_last_has_zero(record->site, record->values);
    fault_say(fault, "%s: %s", by_zero ? "division by zero" : "division overflows",
              record->site->message);
}

static void explain_nan(struct fault *fault, const struct record *record)
{
    const char *made = values_last_has_nan(record->site, record->values)        ? "NaN"
                       : values_last_has_infinity(record->site, record->values) ? "infinity"
                                                                                : NULL;
    fault_say(fault, "%s from finite operands: %s", made ? made : "NaN or infinity",
              record->site->message);
    if (made)
        return;
    fault->values = NULL;
    fault_note(fault, "the work-item had made too many others to keep this one's operands");
}

/* The site's pieces say which kind of overflow it is. */
static void explain_overflow(struct fault *fault, const struct record *record)
{
    char *headline = values_message(record->site, record->values);
    fault->pool.failed |= !headline;
    if (headline)
        fault_say(fault, "%s: %s", headline, record->site->message);
    free(headline);
}

static bool hang_is_guess(const uint64_t *values)
{
    return !values[CLASSERT_IS_STUCK];
}

static void explain_hang(struct fault *fault, const struct record *record)
{
    fault_say(fault, "this loop was still running at the timeout, and was cut short");
    if (hang_is_guess(record->values))
        fault_note(fault, "it had only just been entered, so the launch may be slow and not stuck");
}

/* One row for each kind that the device records. */
static const struct {
    void (*explain)(struct fault *fault, const struct record *record);
    bool (*is_guess)(const uint64_t *values);
} explainers[KIND_COUNT] = {
    [KIND_ASSERT] = {explain_message},
    [KIND_BOUNDS] = {explain_bounds},
    [KIND_ACCESS] = {explain_memory},
    [KIND_DIVISION] = {explain_division},
    [KIND_NAN] = {explain_nan},
    [KIND_PRINT] = {explain_message},
    [KIND_OVERFLOW] = {explain_overflow},
    [KIND_HANG] = {explain_hang, hang_is_guess},
    [KIND_BARRIER] = {explain_barrier, barrier_is_guess},
    [KIND_RACE] = {explain_race},
    [KIND_UNCHECKED] = {explain_message},
    [KIND_UNINIT] = {explain_unwritten},
};

bool explain_is_guess(enum kind kind, const uint64_t *values)
{
    return explainers[kind].is_guess && explainers[kind].is_guess(values);
}

void explain(struct fault *fault, const struct record *record)
{
    if (record->site->values.count && fault->kind != KIND_PRINT)
        values_list(fault, record->site, record->values);
    explainers[fault->kind].explain(fault, record);
    if (record->site->note)
        fault_note(fault, "%s", record->site->note);
}
