/* What the device recorded at one site, for explain.h and for each kind's own wording. */
#ifndef CLASSERT_REPORT_RECORD_H
#define CLASSERT_REPORT_RECORD_H

#include "report/fault.h"

struct record {
    const struct site_table *table;
    const struct site *site;
    const struct site *other; /* the fault's second site, or NULL */
    const uint64_t *values;   /* as many words as the site says */
};

#endif
