/* Says what went wrong at a site, from the values that the device recorded. */
#ifndef CLASSERT_REPORT_EXPLAIN_H
#define CLASSERT_REPORT_EXPLAIN_H

#include "report/record.h"

/* Sets the fault's message, values and notes. Its places and its work-item are set already. */
void explain(struct fault *fault, const struct record *record);

/* Whether a record with these values only guesses at the fault's place. */
bool explain_is_guess(enum kind kind, const uint64_t *values);

#endif
