/* Turns the words of logs into faults. A kernel can write anywhere, so no word is trusted. */
#ifndef CLASSERT_REPORT_DECODE_H
#define CLASSERT_REPORT_DECODE_H

#include "report/batch.h"
#include "report/history.h"

/* The slots that one kernel has in a log: one for each site of its program. Where there is room, a
 * kernel has a region for each host stack that launches it, so that each gets its own records. */
struct region {
    const struct site_table *table;
    const struct kernel_entry *kernel;
    const char *program; /* the name of a source that has none of its own */
    uint32_t first_slot;
    void *owner; /* the runtime's: what keeps the rest alive */
    const struct stack *stack;
    struct history history;
    uint64_t shape; /* the runtime's: which launches have the history's latest setup */
    /* The runtime's: the shapes whose trials are among the region's launches. */
    uint64_t on_trial[8];
    size_t trial_count;
};

/* How much of a log was reported before its launches had ended. */
struct log_progress {
    size_t line_words;
    uint64_t counts[]; /* one for each slot */
};

/* A log's contents, in the host's memory. */
struct log_copy {
    const uint32_t *words; /* from the header to the last count in use */
    const uint64_t *lines;
    size_t line_words;
    const struct region *regions; /* by rising first_slot; there is at least one */
    size_t region_count;
    struct log_progress *progress; /* to go on from, and to bring up to date; or NULL */
};

void decode_log(const struct log_copy *log, struct batch *batch);

/* The fault that a site would report, to try rules on. A memory access is of this object. */
struct fault decode_example(const struct region *region, uint32_t site, uint32_t object);

#endif
