/* A host's build options, taken apart. */
#ifndef CLASSERT_RUNTIME_PREPARE_FLAGS_H
#define CLASSERT_RUNTIME_PREPARE_FLAGS_H

#include "base/pool.h"
#include "sites/protocol.h"

struct flags {
    const char *error; /* why the program cannot be checked, or NULL */
    const char *for_twin, *for_probe;
};

/* Sets the request's `preprocessor` and `single_precision`. All strings go into the pool, which
 * the caller tests for lack of memory. */
struct flags flags_read(const char *options, struct request *request, struct pool *pool);

/* The options as the host wrote them, quotes and all, with a -D or -I and its value as one word. */
text_array flags_as_written(const char *options, struct pool *pool);

/* The host's options and those that assert.cl needs, to free. A `separate` unit will be linked. */
char *flags_with_header(const char *options, bool separate);

#endif
