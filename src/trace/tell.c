#include "trace/tell.h"

#include "base/text.h"
#include "report/report.h"
#include "trace/listing.h"
#include "trace/page.h"
#include "trace/records.h"

#include <stdlib.h>

/* Returns what the function writes, to free; or NULL. */
static char *written(bool (*put)(FILE *out, struct trace *trace), struct trace *trace)
{
    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    return out ? text_close(out, &text, put(out, trace)) : NULL;
}

void trace_tell(struct trace *trace)
{
    char *text = written(trace_put_listing, trace);
    char *json = report_wants_json() ? written(trace_put_records, trace) : calloc(1, 1);
    report_write(text ? text : "", json ? json : "");
    trace_add_to_page(trace);
    if (!text || !json || trace->heading.pool.failed)
        report_remark("some of the %s was lost for lack of memory", trace->heading.message);
    free(text);
    free(json);
}
