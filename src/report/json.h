/* A fault as a line of the user's JSON log. docs/launcher.md lists the fields, which are promised
 * to stay. */
#ifndef CLASSERT_REPORT_JSON_H
#define CLASSERT_REPORT_JSON_H

#include "report/fault.h"

#include <jansson.h>
#include <stdio.h>

/* NULL for lack of memory. */
json_t *fault_as_object(const struct fault *fault);

/* Writes the record's line, and returns false for lack of memory. It needs the report's lock. */
bool fault_put_json(FILE *out, const struct fault *fault);

#endif
