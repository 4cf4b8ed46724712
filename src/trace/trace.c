#include "trace/trace.h"

#include "OpenCL/trace/layout.h"

#include <stdlib.h>

void trace_free(struct trace *trace)
{
    free(trace->steps.at);
    fault_free(&trace->heading);
}

size_t trace_value_size(const struct trace *trace, const struct value_entry *entry)
{
    const size_t size = (size_t)trace->table->layouts.at[entry->layout].size;
    return entry->is_pointer                   ? sizeof(struct trace_address)
           : entry->is_truth                   ? 1
           : size < CLASSERT_MOST_TRACED_BYTES ? size
                                               : CLASSERT_MOST_TRACED_BYTES;
}

const struct location *trace_location(struct trace *trace, const struct statement_entry *statement)
{
    const struct trace_table *table = trace->table->trace;
    struct pool *pool = &trace->heading.pool;
    if (!trace->locations)
        trace->locations = pool_new(pool, table->statements.count * sizeof(struct location *));
    if (!trace->locations)
        return &trace->heading.at;
    struct location **known = &trace->locations[statement - table->statements.at];
    if (!*known && (*known = pool_new(pool, sizeof **known)))
        **known = fault_location(&trace->heading, trace->program, &statement->place,
                                 trace->table->functions.at[statement->function].name);
    return *known ? *known : &trace->heading.at;
}
