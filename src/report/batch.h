/* The faults that one synchronisation has found, which may come from several logs. */
#ifndef CLASSERT_REPORT_BATCH_H
#define CLASSERT_REPORT_BATCH_H

#include "report/fault.h"

/* Starts zeroed. */
struct batch {
    struct batch_entry *entries;
    struct batch_entry *by_site; /* a map of the entries that batch_merge has added */
    bool lost;                   /* a fault was dropped for lack of memory */
};

/* These take over the fault. batch_merge keeps one fault for each site, kernel, host line and
 * label: the counts are added up, and the earliest launch gives the details. */
void batch_add(struct batch *batch, struct fault fault);
void batch_merge(struct batch *batch, struct fault fault, const struct site *site,
                 const struct kernel_entry *kernel);

/* Whether batch_merge has added a fault of this kind. */
bool batch_has_record(const struct batch *batch, enum kind kind);

/* Calls `visit` for each fault, and empties the batch. The order is by launch, and within one
 * launch the lines of PRINT come first, by work-item. */
void batch_drain(struct batch *batch, void (*visit)(const struct fault *fault, void *data),
                 void *data);

#endif
