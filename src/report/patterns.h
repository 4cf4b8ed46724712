/* A --kernel pattern that matches no kernel, as one with a typing error does, has turned the checks
 * off in silence. The tallies note which patterns have matched, in any process. A
 * suppression rule that matches no fault is named too. */
#ifndef CLASSERT_REPORT_PATTERNS_H
#define CLASSERT_REPORT_PATTERNS_H

#include "settings/options.h"

/* The same notes serve for any other option that some process has to meet. */
void patterns_note_met(const char *text);
bool patterns_was_met(const char *text);

void patterns_see_kernel(const struct options *options, const char *kernel);

/* Under --strict these are faults. An outer launcher answers for its own: `inherited` and the
 * patterns that follow it. */
void patterns_report_unmatched(const struct options *options, const struct pattern *inherited);

/* Names each rule before `inherited` that has matched no fault. `checks` are the kinds that were
 * on. */
void patterns_report_unmatched_rules(const struct suppression *rules,
                                     const struct suppression *inherited, unsigned checks);

#endif
