/* The trace: a twin that writes down what chosen work-items do. It finds no fault. Each value is
 * recorded where it is evaluated, by a call that adds no branch to the user's function:
 *
 *   out[i] = a[i] + x;    ({ out[i] = ({ v = ({ r = a[i]; trace(r); r; }) + x; trace(v); v; });
 *                            trace(the end); })
 *
 * Where an access lies is recorded by one more test of that access. A plain variable is recorded
 * only where it is assigned, and the host remembers it.
 *
 *   plan.c     chooses the statements and values, and adds them to the table
 *   names.c    says what an access is called
 *   write.c    writes their code
 *
 * OpenCL/trace/trace.cl has the device's side. */
#ifndef CLASSERT_INSTRUMENT_CHECKS_TRACE_TRACE_H
#define CLASSERT_INSTRUMENT_CHECKS_TRACE_TRACE_H

#include "instrument/model/check.h"

extern const struct check trace_check;

#endif
