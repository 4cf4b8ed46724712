/* A fault as a line of the user's JSON log. docs/launcher.md lists the fields, which are promised
 * to stay. */
#ifndef CLASSERT_REPORT_JSON_H
#define CLASSERT_REPORT_JSON_H

#include "report/fault.h"

#include <jansson.h>

/* NULL for lack of memory. */
json_t *fault_as_object(const struct fault *fault);

/* Without a line end; to free. NULL for lack of memory. */
char *fault_as_json(const struct fault *fault);

#endif
