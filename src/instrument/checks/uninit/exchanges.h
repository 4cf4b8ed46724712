/* Marks go from one work-item to another as the values do. Beside a sub-group's function, the twin
 * makes the same call on the marks, or takes their maximum where the values are combined:
 *
 *   reduce_add(x)    ({ its mark = reduce_max(the mark of x); reduce_add(x); })
 */
#ifndef CLASSERT_INSTRUMENT_CHECKS_UNINIT_EXCHANGES_H
#define CLASSERT_INSTRUMENT_CHECKS_UNINIT_EXCHANGES_H

#include "instrument/checks/uninit/marks.h"

/* For a call of which exchanges_values holds, and whose result may be unwritten. */
void put_exchange(struct writer *writer, struct node *call);

#endif
