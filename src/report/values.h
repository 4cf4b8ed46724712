/* Turns a record's words into the values and the message that its site describes. */
#ifndef CLASSERT_REPORT_VALUES_H
#define CLASSERT_REPORT_VALUES_H

#include "report/fault.h"

/* Adds to the fault each value that has a name and was evaluated. */
void values_list(struct fault *fault, const struct site *site, const uint64_t *words);

/* A number or a vector as the report shows it, to free; or NULL. */
char *values_text(enum value_type type, int lanes, const uint64_t *words);

/* The site's pieces, filled in and without a final line end; to free. */
char *values_message(const struct site *site, const uint64_t *words);

/* Whether a lane of the site's last value is zero, NaN, or infinite. */
bool values_last_has_zero(const struct site *site, const uint64_t *words);
bool values_last_has_nan(const struct site *site, const uint64_t *words);
bool values_last_has_infinity(const struct site *site, const uint64_t *words);

struct subscripts_text {
    char text[128];
};

/* "[5]" for the element with this index, or "[2][1]" in an array of arrays. */
struct subscripts_text subscripts_text(const struct object_entry *object, long long index);

#endif
