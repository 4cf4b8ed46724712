/* A trace for the page of --html, in the form that page/data.d.ts gives. Unlike the JSON log, that
 * describes each statement only once. */
#ifndef CLASSERT_TRACE_PAGE_H
#define CLASSERT_TRACE_PAGE_H

#include "trace/trace.h"

/* Adds the trace to the journal, if a launcher is to write a page. */
void trace_add_to_page(struct trace *trace);

#endif
