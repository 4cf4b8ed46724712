/* Which rules of the suppression files match a fault. */
#ifndef CLASSERT_REPORT_RULES_H
#define CLASSERT_REPORT_RULES_H

#include "report/fault.h"
#include "settings/suppressions.h"

/* Whether any rule matches. Each that does is marked, here and in the launchers' journals. It needs
 * the report's lock, and the same rules at every call. */
bool rules_match(struct suppression *rules, const struct fault *fault);

/* The same, but it marks nothing, and needs no lock. */
bool rules_would_match(const struct suppression *rules, const struct fault *fault);

#endif
