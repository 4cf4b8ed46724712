/* Says what went wrong at a site, from the values that the device recorded. */
#ifndef CLASSERT_REPORT_EXPLAIN_H
#define CLASSERT_REPORT_EXPLAIN_H

#include "report/fault.h"

struct record {
    const struct site_table *table;
    const struct site *site;
    const struct site *other; /* the fault's second site, or NULL */
    const uint64_t *values;   /* as many words as the site says */
};

/* Sets the fault's message, values and notes. Its places and its work-item are set already. */
void explain(struct fault *fault, const struct record *record);

#endif
