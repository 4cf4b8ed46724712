/* A trace as text, with each step's values beside its line. */
#ifndef CLASSERT_TRACE_LISTING_H
#define CLASSERT_TRACE_LISTING_H

#include "trace/trace.h"

#include <stdio.h>

/* Returns false if a write has failed. */
bool trace_put_listing(FILE *out, struct trace *trace);

#endif
