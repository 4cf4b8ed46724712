/* Which barrier intervals each operation of a kernel may run in. An interval is named by the
 * barrier that began it, or by the kernel's start. Only barriers that surely have the local fence
 * count. Two operations on local memory that share no interval are in order. */
#ifndef CLASSERT_INSTRUMENT_ANALYSIS_INTERVALS_H
#define CLASSERT_INSTRUMENT_ANALYSIS_INTERVALS_H

#include "instrument/model/tree.h"

/* Sets a mask of intervals for each node that the kernel reaches, by the node's number. Barriers
 * share the bits if there are more than 63. `reach` is the kernel and all that it calls. */
void intervals_trace(const struct program *program, const struct list *reach, uint64_t *intervals);

/* Whether a barrier's flags are macros joined with |, and `flag` is among them. */
bool barrier_has_flag(const struct program *program, const struct node *barrier, const char *flag);

#endif
