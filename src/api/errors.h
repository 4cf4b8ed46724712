/* What the rest of classert needs from the table of error codes, beyond classert.h. */
#ifndef CLASSERT_API_ERRORS_H
#define CLASSERT_API_ERRORS_H

#include "classert.h"

#include <stdbool.h>

/* Finds the code called `name`, in any letter case and with or without its "CL_". If there is
 * none, returns false and leaves *code alone. */
bool error_from_name(const char *name, cl_int *code);

#endif
