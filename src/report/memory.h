/* Explains a bad access to memory: which object, where in it, and what is wrong with that. */
#ifndef CLASSERT_REPORT_MEMORY_H
#define CLASSERT_REPORT_MEMORY_H

#include "report/record.h"

/* For a bounds or access record, whose values are those that sites/layout.h names. */
void explain_memory(struct fault *fault, const struct record *record);

#endif
