/* A trace in the user's JSON log, where each step is a record. docs/trace.md lists the fields,
 * which are promised to stay. */
#ifndef CLASSERT_TRACE_RECORDS_H
#define CLASSERT_TRACE_RECORDS_H

#include "trace/trace.h"

#include <stdio.h>

/* Returns false for lack of memory. */
bool trace_put_records(FILE *out, struct trace *trace);

#endif
