/* Says what went wrong at a site, from the values that the device recorded. */
#ifndef CLASSERT_REPORT_EXPLAIN_H
#define CLASSERT_REPORT_EXPLAIN_H

#include <jansson.h>
#include <stdint.h>

/* Sets the record's message, values and notes. `words` has as many as the site says. */
void explain(json_t *record, const json_t *table, const json_t *site, const uint64_t *words);

#endif
