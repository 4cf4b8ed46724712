/* Tells what came of --print-at and --assert-at. A host may build one source many times, with other
 * macros each time. So one fails the run only if no program at all could have it. */
#ifndef CLASSERT_REPORT_INSERTIONS_H
#define CLASSERT_REPORT_INSERTIONS_H

#include "settings/insertions.h"
#include "sites/protocol.h"

void insertion_report_outcome(const struct insertion_request *request,
                              const struct insertion_outcome *outcome);

/* At the end of the run, for each request that comes before `inherited` in the list. */
void insertions_report_unmet(const struct insertion_request *list,
                             const struct insertion_request *inherited);

#endif
