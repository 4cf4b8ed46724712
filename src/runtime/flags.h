/* A host's build options, taken apart. */
#ifndef CLASSERT_RUNTIME_FLAGS_H
#define CLASSERT_RUNTIME_FLAGS_H

#include <jansson.h>
#include <stdbool.h>

/* Adds to an instrumenter's request: preprocessor, quoted and single_precision; and for the runtime
 * twin_options and probe_options, packed. Returns NULL, or why the program cannot be checked. */
const char *flags_read(const char *options, json_t *request);

/* The host's options and what assert.cl needs, to free. A `separate` unit will be linked. */
char *flags_with_header(const char *options, bool separate);

#endif
