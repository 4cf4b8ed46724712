/* Tells the user: through suppressions, the handler, the tally, the text and the JSON log. */
#ifndef CLASSERT_REPORT_REPORT_H
#define CLASSERT_REPORT_REPORT_H

#include "report/tally.h"
#include "settings/options.h"

/* Both must outlive every other call. */
void report_start(const struct options *options, struct tally *tally);

/* These take over their argument. NULL is no records, or a record that there was no memory for. */
void report_all(json_t *records);
void report(json_t *record);

/* Says that a report was lost for lack of memory, and needs none to do so. */
void report_loss(void);

/* A line of text that is no record. */
void report_remark(const char *format, ...) __attribute__((format(printf, 1, 2)));
void report_summary(void);

/* For a child after fork, in which another thread's lock would never be released. */
void report_reset_lock(void);

#endif
