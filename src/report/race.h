/* Explains a data race: the object, both accesses, and what would put them in order. */
#ifndef CLASSERT_REPORT_RACE_H
#define CLASSERT_REPORT_RACE_H

#include "report/record.h"

void explain_race(struct fault *fault, const struct record *record);

#endif
