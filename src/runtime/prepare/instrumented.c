#include "runtime/prepare/instrumented.h"

#include <stdlib.h>

struct instrumented *instrumented_hold(struct instrumented *instrumented)
{
    if (instrumented)
        instrumented->references++;
    return instrumented;
}

void instrumented_drop(struct instrumented *instrumented)
{
    if (!instrumented || --instrumented->references)
        return;
    schema_drop(instrumented->documents[0]);
    schema_drop(instrumented->documents[1]);
    pool_free(&instrumented->pool);
    free(instrumented);
}
