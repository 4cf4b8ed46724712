/* Shows a fault to the host before it is reported: first to its expectations, the latest first;
 * then to its handler; and if none of them expected it, to the lists of classert_watch. */
#ifndef CLASSERT_REPORT_HANDLERS_H
#define CLASSERT_REPORT_HANDLERS_H

#include "classert.h"
#include "report/fault.h"

/* A list for the faults of the launches after `launches`, and for those that have no launch. `kind`
 * and `words` may be NULL. Returns NULL for lack of memory. */
struct classert_faults *handlers_open(bool expects, const char *kind, const char *words,
                                      uint64_t launches);
void handlers_close(struct classert_faults *list);

/* Returns whether the host expected the fault. */
bool handlers_tell(const struct fault *fault);

#endif
