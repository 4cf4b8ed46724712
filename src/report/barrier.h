/* Words the faults of the barrier check. */
#ifndef CLASSERT_REPORT_BARRIER_H
#define CLASSERT_REPORT_BARRIER_H

#include "report/record.h"

void explain_barrier(struct fault *fault, const struct record *record);

/* Whether the record's call fails only on this driver, maybe because of a fault elsewhere. */
bool barrier_is_guess(const uint64_t *values);

#endif
