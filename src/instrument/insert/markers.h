/* The calls that checks/print.c and checks/assertion.c turn into recording code. */
#ifndef CLASSERT_INSTRUMENT_INSERT_MARKERS_H
#define CLASSERT_INSTRUMENT_INSERT_MARKERS_H

#include "instrument/model/types.h"

struct expression {
    const char *label; /* as the user wrote the expression */
    const char *text;  /* with macros expanded */
    const struct type *type;
};

/* These return NULL, with the cause, for a type that does not suit. */
const char *print_marker(struct list expressions, const char **refusal);
const char *assert_marker(const struct expression *condition, const char **refusal);

#endif
