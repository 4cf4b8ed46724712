/* From the words of logs to records. A kernel can write anywhere, so no word is trusted. */
#ifndef CLASSERT_REPORT_DECODE_H
#define CLASSERT_REPORT_DECODE_H

#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>

/* The slots of one kernel in a log. The table's "program" names its source. */
struct region {
    json_t *table;
    const json_t *kernel;
    uint32_t first_slot;
};

struct log_copy {
    const uint32_t *words; /* from the header to the last count in use */
    const uint64_t *lines;
    size_t line_words;
    const struct region *regions;
    size_t region_count;
};

/* What one synchronisation has found. Starts zeroed. */
struct batch {
    json_t *records;
    json_t *by_site; /* places in the records */
    bool lost;       /* something, for lack of memory */
};

void batch_add_log(struct batch *batch, const struct log_copy *log);

/* Ends the batch, and returns its records by launch, with lines by work-item; or NULL. */
json_t *batch_finish(struct batch *batch);

#endif
