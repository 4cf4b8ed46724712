/* The counts behind the summary. The launcher shares one tally with every process below it, as a
 * mapped file, so nothing that was counted is lost when one of them crashes. */
#ifndef CLASSERT_REPORT_TALLY_H
#define CLASSERT_REPORT_TALLY_H

#include "report/flight.h"
#include "report/held.h"

#include <limits.h>
#include <stdatomic.h>
#include <stdbool.h>

#define TALLY_VARIABLE "CLASSERT_TALLY"

enum {
    TALLY_ROWS = 256,
    TALLY_FLIGHTS = 128,
    TALLY_PATTERNS = 256,
    TALLY_NAMES = 32,
    TALLY_HELD = 16
};

/* How long a signal is held back at most, for a process to say what it was running. */
enum { TALLY_PATIENCE_MS = 2000 };

/* One of a list of texts that processes add to. */
struct tally_name {
    atomic_uint mark; /* 0 while the entry is free */
    char name[128];
    atomic_ullong count;
};

struct tally {
    char folder[PATH_MAX]; /* where the launcher was started */
    bool has_launcher;
    char outer[PATH_MAX];                      /* the tally of a launcher outside this one, or "" */
    char json[PATH_MAX], log[PATH_MAX];        /* the launcher's files, or "" */
    char sarif[PATH_MAX], new_rules[PATH_MAX]; /* "" too where an outer launcher writes the file */
    char page[PATH_MAX];                       /* from --html; likewise */
    char record[PATH_MAX];                     /* the folder of --record; likewise */
    char journal[PATH_MAX];                    /* see journal.h; "" without a launcher */
    atomic_bool journal_has_gaps;
    atomic_uint matched[TALLY_PATTERNS]; /* see patterns.h */
    atomic_ullong programs, checked_programs, launches, proved_launches, skipped_launches;
    atomic_ullong verified_launches, unverified_launches;
    atomic_ullong faults, failures, suppressed;
    atomic_ullong folded; /* distinct faults that are not among `faults`: see causes.h */
    atomic_ullong unchecked_launches; /* launches with no checks at all, even if suppressed */
    atomic_ullong unchecked_kernels;  /* distinct reports of such launches; each fails the run */
    atomic_ullong gaps;               /* the other `unchecked` records */
    atomic_ullong unmet_insertions;   /* see insertions.h; each fails the run */
    atomic_ullong unjudged_overlaps;  /* pairs of commands that may or may not be a hazard */
    /* Masks of the kinds that some process had on, and that some process had off or cut back. */
    atomic_uint kinds_on, kinds_missed;
    struct tally_name devices[TALLY_NAMES]; /* those that had a checked launch */
    /* For --compare: the launches that it has compared, those that it has not chosen, and those
     * that it could not compare, by their reasons. */
    atomic_ullong compared_launches, unsampled_launches;
    struct tally_name uncompared[TALLY_NAMES];
    atomic_uint recorded_processes;
    atomic_ullong followed_launches; /* those that were to be compared with a recording */
    atomic_ullong captured_bytes;
    atomic_ullong highest_launch; /* of any process, if an option chooses launches: see chosen.h */
    atomic_ullong printing_ends[3]; /* 1 + the highest id on each axis: see chosen.h */
    atomic_bool cut_short;          /* some process stopped with launches in flight */
    /* The launcher's latest SIGINT or SIGTERM, and how many it has had; then how many processes
     * have launches in flight, and how many of those have answered the signal. */
    atomic_int interrupt;
    atomic_uint interrupts;
    atomic_int listeners, answers;
    /* The first faults, for the list that comes before the summary. */
    atomic_ullong row_count;
    struct tally_row {
        atomic_ullong failures, reports, folded;
        char what[400], where[400];
    } rows[TALLY_ROWS];
    struct flight flights[TALLY_FLIGHTS];
    struct held_fault held[TALLY_HELD];
};

/* Maps the file, and creates it if asked to. Returns NULL with the cause in errno. */
struct tally *tally_map(const char *path, bool create);

static inline bool tally_has_failed(const struct tally *tally, bool strict)
{
    return tally->faults || tally->unchecked_kernels || tally->unmet_insertions ||
           (strict && !tally->programs);
}

/* Adds a device's name, unless it is there. */
void tally_add_device(struct tally *tally, const char *name);

/* Counts launches as compared, or with a reason as not compared. */
void tally_add_comparisons(struct tally *tally, const char *why_not, unsigned long long count);

/* An empty flight for this process to keep, or NULL if they are all taken. It is given back by
 * setting its `process` to 0. */
struct flight *tally_take_flight(struct tally *tally);

#endif
