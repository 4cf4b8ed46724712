/* The counts behind the summary. The launcher shares one tally with every process below it, as a
 * mapped file, so nothing that was counted is lost when one of them crashes. */
#ifndef CLASSERT_REPORT_TALLY_H
#define CLASSERT_REPORT_TALLY_H

#include <limits.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>

#define TALLY_VARIABLE "CLASSERT_TALLY"

enum { TALLY_ROWS = 256 };

struct tally {
    char folder[PATH_MAX]; /* where the launcher was started */
    atomic_ullong programs, checked_programs, launches, proved_launches, skipped_launches;
    atomic_ullong faults, failures, unchecked, suppressed;
    /* The first faults, for the totals of those that were printed only once. */
    struct tally_row {
        atomic_ullong failures, reports;
        char label[240];
    } rows[TALLY_ROWS];
};

/* Maps the file, and creates it if asked to. Returns NULL with the cause in errno. */
struct tally *tally_map(const char *path, bool create);

static inline bool tally_has_failed(const struct tally *tally, bool strict)
{
    return tally->faults || (strict && !tally->programs);
}

/* The totals of repeated faults, and then the one-line summary. */
void tally_summarise(const struct tally *tally, FILE *out);

#endif
