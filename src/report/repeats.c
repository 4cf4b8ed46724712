#include "report/repeats.h"

#include "base/set.h"
#include "base/text.h"
#include "report/host.h"
#include "report/nest.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* What is kept of a fault that has been seen. */
struct known {
    const struct cause *cause;
    bool is_folded;
};

static struct set *seen;   /* each with its struct known */
static struct set *listed; /* by cause, level and label, each with the number of its row */

static const char *what_failed(struct fault *own, const struct fault *fault)
{
    const char *place =
        *fault->at.file ? fault_text(own, "%s: ", fault_place(own, &fault->at)) : "";
    const char *kind = kinds[fault->kind].name, *joint = *fault->kernel ? " in kernel " : "";
    if (fault->no_checks)
        return fault_text(own, "%s%s%s ran unchecked", place,
                          *fault->kernel ? "kernel " : "a kernel", fault->kernel);
    if (*fault->expression)
        return fault_text(own, "%sthe %s check of %s%s%s", place, kind, fault->expression, joint,
                          fault->kernel);
    return fault_text(own, "%sthe %s check%s%s", place, kind, joint, fault->kernel);
}

static uint64_t failures_of(const struct fault *fault)
{
    return fault->no_checks ? 0 : fault->count;
}

/* A cause has a row for each test that it was seen in. Returns NULL if there is no room. */
static struct tally_row *row_of(struct fault *own, const struct cause *cause,
                                const struct fault *fault, const char *host, size_t level)
{
    struct tally *tally = nest_tally(level);
    const char *label = stack_label(fault->host);
    const char *key = fault_text(own, "%p %zu %s", (const void *)cause, level, label ? label : "");
    struct set *known = set_find(listed, key), *added = known ? NULL : set_add(&listed, key);
    size_t number = known ? known->number : tally->row_count++;
    if (added)
        added->number = number;
    struct tally_row *row = number < TALLY_ROWS ? &tally->rows[number] : NULL;
    if (known || !row)
        return row;
    snprintf(row->what, sizeof row->what, "%s", what_failed(own, &cause->first));
    if (*host || fault->host)
        snprintf(row->where, sizeof row->where, ",%s%s %s %s", *host ? " from " : "", host,
                 label ? "during" : "in", label ? label : program_invocation_short_name);
    return row;
}

/* Either place of a race may be recorded as the first. */
static const char *key_of(struct fault *own, const struct fault *fault, const char *host)
{
    const struct location *at = &fault->at, *other = &fault->other.at;
    const char *text = fault->expression ? fault->expression : fault->message;
    const char *here = fault_text(own, "%s:%u %d %s", at->file, at->line, fault->access, text);
    const char *there = kinds[fault->kind].traits & PLACES_SWAP && fault->other.message
                            ? fault_text(own, "%s:%u %d %s", other->file, other->line,
                                         fault->other.access, fault->other.expression)
                            : "";
    bool is_first = strcmp(here, there) < 0;
    return fault_text(own, "%d %s %s\n%s\n%s", fault->kind, fault->kernel, host,
                      is_first ? here : there, is_first ? there : here);
}

struct sighting repeats_count(const struct fault *fault)
{
    struct fault own = {0};
    struct location at = host_place(&own, fault->host);
    const char *host = is_same_line(&at, &fault->at) ? "" : fault_place(&own, &at);
    const char *key = key_of(&own, fault, host);
    struct set *member = own.pool.failed ? NULL : set_add(&seen, key);
    if (member && !member->pointer)
        member->pointer = calloc(1, sizeof(struct known));
    struct known forgotten = {0}, *known = member && member->pointer ? member->pointer : &forgotten;
    bool is_new = !known->cause;
    if (is_new && known != &forgotten && (known->cause = cause_of(fault, host)))
        known->is_folded = known->cause->folded;
    struct tally *tally;
    for (size_t level = 0; (tally = nest_tally(level)); level++) {
        *(known->is_folded   ? &tally->folded
          : fault->no_checks ? &tally->unchecked_kernels
                             : &tally->faults) += is_new;
        tally->failures += failures_of(fault);
        struct tally_row *row =
            known->cause ? row_of(&own, known->cause, fault, host, level) : NULL;
        if (!row)
            continue;
        row->failures += failures_of(fault);
        row->folded += is_new && known->is_folded;
        row->reports++;
    }
    fault_free(&own);
    return (struct sighting){is_new, known->is_folded ? known->cause : NULL};
}
