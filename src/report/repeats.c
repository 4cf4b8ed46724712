#include "report/repeats.h"

#include "base/set.h"
#include "base/text.h"
#include "report/host.h"
#include "report/nest.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static struct set *printed;
static struct set *listed; /* each with the number of its row in one of the tallies */

static const char *place_of(struct fault *own, const struct location *at)
{
    return at->line ? fault_text(own, "%s:%u", at->file, at->line) : at->file;
}

static const char *what_failed(struct fault *own, const struct fault *fault)
{
    const char *place = *fault->at.file ? fault_text(own, "%s: ", place_of(own, &fault->at)) : "";
    const char *kind = kinds[fault->kind].name, *joint = *fault->kernel ? " in kernel " : "";
    if (fault->no_checks)
        return fault_text(own, "%s%s%s ran unchecked", place,
                          *fault->kernel ? "kernel " : "a kernel", fault->kernel);
    if (fault->expression && *fault->expression)
        return fault_text(own, "%sthe %s check of %s%s%s", place, kind, fault->expression, joint,
                          fault->kernel);
    return fault_text(own, "%sthe %s check%s%s", place, kind, joint, fault->kernel);
}

static uint64_t failures_of(const struct fault *fault)
{
    return fault->no_checks ? 0 : fault->count;
}

/* The same fault has a row for each test that it happened in. */
static void list(struct fault *own, const struct fault *fault, size_t level, const char *key,
                 const char *host)
{
    struct tally *tally = nest_tally(level);
    const char *label = stack_label(fault->host);
    key = fault_text(own, "%zu %s %s", level, key, label ? label : "");
    struct set *known = set_find(listed, key), *added = known ? NULL : set_add(&listed, key);
    size_t number = known ? known->number : tally->row_count++;
    if (added)
        added->number = number;
    if (number >= TALLY_ROWS)
        return;
    struct tally_row *row = &tally->rows[number];
    if (!known) {
        snprintf(row->what, sizeof row->what, "%s", what_failed(own, fault));
        snprintf(row->where, sizeof row->where, ",%s%s %s %s", *host ? " from " : "", host,
                 label ? "during" : "in", label ? label : program_invocation_short_name);
        if (!*host && !fault->host)
            *row->where = 0;
    }
    row->failures += failures_of(fault);
    row->reports++;
}

bool repeats_count(const struct fault *fault)
{
    struct fault own = {0};
    struct location at = host_place(&own, fault->host);
    bool is_own_place = at.line == fault->at.line && !strcmp(at.file, fault->at.file);
    const char *host = is_own_place ? "" : place_of(&own, &at);
    const char *key =
        fault_text(&own, "%s %s %s %s", what_failed(&own, fault),
                   fault->expression ? "" : fault->message, access_name(fault->access), host);
    bool is_new = own.pool.failed || !set_find(printed, key);
    if (is_new && !own.pool.failed)
        set_add(&printed, key);
    struct tally *tally;
    for (size_t level = 0; (tally = nest_tally(level)); level++) {
        *(fault->no_checks ? &tally->unchecked_kernels : &tally->faults) += is_new;
        tally->failures += failures_of(fault);
        if (!own.pool.failed)
            list(&own, fault, level, key, host);
    }
    fault_free(&own);
    return is_new;
}
