/* Explains an uninit record: what was read, and that nothing had written it. */
#ifndef CLASSERT_REPORT_UNWRITTEN_H
#define CLASSERT_REPORT_UNWRITTEN_H

#include "report/record.h"

void explain_unwritten(struct fault *fault, const struct record *record);

#endif
