#include "runtime/checks/hazards/findings.h"

#include "report/host.h"
#include "report/report.h"
#include "runtime/process.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <utlist.h>

struct found {
    struct finding finding;
    struct found *prev, *next;
};

static struct found *waiting;

void finding_add(const struct finding *finding)
{
    struct found *found = finding->evidence ? malloc(sizeof *found) : NULL;
    if (!found) {
        tally->unjudged_overlaps++;
        return;
    }
    found->finding = *finding;
    DL_APPEND(waiting, found);
}

struct found *findings_take(void)
{
    struct found *taken = waiting;
    waiting = NULL;
    return taken;
}

static const char *name_of(struct fault *fault, const struct deed *deed)
{
    return deed->launch ? fault_text(fault, "kernel %s", deed->kernel) : deed->call;
}

static const char *verb_of(const struct deed *deed)
{
    if (strstr(deed->call, "Unmap"))
        return "unmaps";
    if (strstr(deed->call, "Map"))
        return "maps";
    if (strstr(deed->call, "Free"))
        return "frees";
    if (strstr(deed->call, "Migrate"))
        return deed->mode & WRITES ? "discards" : "migrates";
    return deed->mode & WRITES ? "writes" : "reads";
}

/* Such as "kernel scale writes samples". */
static const char *sentence(struct fault *fault, const struct deed *deed, const char *object)
{
    return fault_text(fault, "%s %s %s", name_of(fault, deed), verb_of(deed),
                      deed->launch ? deed->parameter : object);
}

static void note_bytes(struct fault *fault, const struct finding *finding)
{
    if (!finding->size) {
        fault_note(fault, "both use %" PRIu64 " bytes of the host's memory, at %#" PRIx64,
                   finding->width, finding->start);
        return;
    }
    struct location made = fault_host_location(fault, finding->made);
    const char *object =
        fault_text(fault, "%s of %" PRIu64 " bytes%s", finding->noun, finding->size,
                   made.line ? fault_text(fault, ", made at %s:%u", made.file, made.line) : "");
    if (finding->evidence == TWO_DEVICES)
        fault_note(fault, "their two devices may each have a copy of %s", object);
    else
        fault_note(fault, "both use %sbytes %" PRIu64 " to %" PRIu64 " of %s",
                   finding->evidence == SOME_BYTES ? "some of " : "", finding->start,
                   finding->start + finding->width - 1, object);
}

static void explain_unordered(struct fault *fault, const struct finding *finding)
{
    fault_say(fault, "missing wait: %s, and nothing orders it after %s",
              sentence(fault, &finding->deed, finding->noun), name_of(fault, &finding->other));
    note_bytes(fault, finding);
    if (!finding->deed.queue)
        fault_note(fault, "this call waits for no command: wait for the earlier one first");
    else if (finding->deed.queue == finding->other.queue)
        fault_note(fault, "their queue is out of order: put the earlier command's event in this "
                          "one's wait list, or enqueue a barrier between them");
    else
        fault_note(fault, "they are on different queues: put the earlier command's event in this "
                          "one's wait list, or wait for it on the host first");
    fault->other.message = sentence(fault, &finding->other, "those bytes");
}

static void explain_mapped(struct fault *fault, const struct finding *finding)
{
    const char *purpose = finding->other.mode & WRITES ? "writing" : "reading";
    fault_say(fault, "%s, which is still mapped for %s",
              sentence(fault, &finding->deed, finding->noun), purpose);
    note_bytes(fault, finding);
    fault_note(fault, "enqueue the unmap first, and order this command after it");
    fault->other.message = fault_text(fault, "%s mapped it here", finding->other.call);
}

static void explain_source(struct fault *fault, const struct finding *finding)
{
    const char *happened = finding->what == SOURCE_FREED ? "freed" : "changed";
    fault_say(fault,
              "the source of a non-blocking %s was %s before the host knew that it had ended",
              finding->deed.call, happened);
    if (finding->what == SOURCE_CHANGED)
        fault_note(fault, "byte %" PRIu64 " of the source is not what it was at the enqueue",
                   finding->start);
    fault_note(fault,
               "make the call blocking, or wait for it before the memory is changed or freed");
    if (finding->other.stack)
        fault->other.message = fault_text(fault, "it had been %s by the time of this %s", happened,
                                          finding->other.call);
}

static void explain_loan(struct fault *fault, const struct finding *finding)
{
    const struct deed *deed = &finding->deed;
    const bool is_freed = finding->what == LOAN_FREED;
    fault_say(fault, "%s uses %s, whose borrowed memory the host has %s",
              *deed->kernel ? fault_text(fault, "kernel %s", deed->kernel) : deed->call,
              *deed->kernel ? deed->parameter : finding->noun,
              is_freed ? "freed" : "changed with no map for writing");
    if (is_freed) {
        fault_note(fault,
                   "the memory must last until the object is released and its commands have ended");
    } else {
        fault_note(fault,
                   "byte %" PRIu64 " has changed, which a device that keeps a copy does not see",
                   finding->start);
        fault_note(fault,
                   "map the object for writing around the change, or enqueue a write after it");
    }
    fault->other.message = "the memory was borrowed here, with CL_MEM_USE_HOST_PTR";
}

void findings_report(struct found *found)
{
    struct found *each, *following;
    DL_FOREACH_SAFE (found, each, following) {
        const struct finding *finding = &each->finding;
        const struct deed *deed = &finding->deed;
        struct fault fault = fault_new(KIND_HAZARD, "", NULL, deed->kernel);
        fault.host = deed->stack;
        fault.launch = deed->launch;
        fault.at = fault_host_location(&fault, deed->stack);
        fault.other.at = fault_host_location(&fault, finding->other.stack);
        if (finding->what == UNORDERED)
            explain_unordered(&fault, finding);
        else if (finding->what == STILL_MAPPED)
            explain_mapped(&fault, finding);
        else if (finding->what == LOAN_CHANGED || finding->what == LOAN_FREED)
            explain_loan(&fault, finding);
        else
            explain_source(&fault, finding);
        report(&fault);
        free(each);
    }
}
