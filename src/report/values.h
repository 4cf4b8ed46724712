/* A record's words as the values and messages that its site describes. */
#ifndef CLASSERT_REPORT_VALUES_H
#define CLASSERT_REPORT_VALUES_H

#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>

/* [{name, value}] for each value that has a name and was evaluated. */
json_t *values_named(const json_t *site, const uint64_t *words);

/* The site's pieces, filled in and without a final line end; to free. */
char *values_message(const json_t *site, const uint64_t *words);

/* Whether a lane of the site's last value is zero, or is NaN. */
bool values_last_has_zero(const json_t *site, const uint64_t *words);
bool values_last_has_nan(const json_t *site, const uint64_t *words);

#endif
