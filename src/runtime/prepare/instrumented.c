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
    for (size_t i = 0; instrumented->experiences && i < instrumented->table->kernels.count; i++)
        shapes_free(&instrumented->experiences[i].shapes);
    schema_drop(instrumented->documents[0]);
    schema_drop(instrumented->documents[1]);
    pool_free(&instrumented->pool);
    free(instrumented);
}
