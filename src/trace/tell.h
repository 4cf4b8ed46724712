/* Tells the user of a trace, in each form that the options ask for. */
#ifndef CLASSERT_TRACE_TELL_H
#define CLASSERT_TRACE_TELL_H

#include "trace/trace.h"

/* Hold no lock. */
void trace_tell(struct trace *trace);

#endif
