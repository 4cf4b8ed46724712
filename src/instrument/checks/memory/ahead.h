/* Reads several members of one struct together, under one bounds test.
 *
 *   total += p->weight;        whole = all of *p is in bounds;
 *   next = p->next;            if (whole) { a = p->weight; b = p->next; }
 *                              total += whole ? a : (p->weight, with its guard);
 *                              next = whole ? b : (p->next, with its guard);
 *
 * A guard is a branch, and no compiler moves a load past one. So a GPU would otherwise wait for
 * each member in turn, where the original waits once for all. Only an inlined variant does this. */
#ifndef CLASSERT_INSTRUMENT_CHECKS_MEMORY_AHEAD_H
#define CLASSERT_INSTRUMENT_CHECKS_MEMORY_AHEAD_H

#include "instrument/writer/writer.h"

extern const struct check ahead_check;

/* For a guarded read: the value that it starts with, and the text to put before its tests. Those
 * are "0" and "" unless it may have been read ahead. */
struct ahead {
    const char *value, *unless_read;
};
struct ahead ahead_of(const struct writer *writer, const struct node *read);

#endif
