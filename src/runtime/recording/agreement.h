/* How a launch's results stand to those of one entry of a recording. */
#ifndef CLASSERT_RUNTIME_RECORDING_AGREEMENT_H
#define CLASSERT_RUNTIME_RECORDING_AGREEMENT_H

#include "recording/reader.h"
#include "runtime/compare/comparison.h"
#include "runtime/recording/sample.h"

/* The caller fills in the first three members, and zeroes the rest. */
struct agreement {
    const struct recording *recording;
    const struct entry *entry;
    struct sample *sample;

    enum {
        AGREES,
        DIFFERS_IN_DATA,   /* the comparison has the difference */
        DIFFERS_IN_DIGEST, /* `own` and `recorded` differ, and there is no data */
        DIFFERS_IN_BITS,   /* the same, but that may be by rounding alone */
    } verdict;
    bool has_other_rest; /* `own` started with other bytes, and the launch has left some as they
                            were */
    double error;        /* the largest that is known, also among results that agree */
    struct comparison comparison;
    const struct recorded_result *own, *recorded;
};

/* Whether the entry is of the same kernel, with results of the same sizes. */
bool entry_fits(const struct entry *entry, const struct sample *sample);

/* For an entry that fits, and has results: whether all the hashes are the same. */
bool entry_is_equal(const struct entry *entry, const struct sample *sample);

/* The same for one of the sample's results. */
bool entry_has_result(const struct entry *entry, const struct sample *sample, size_t result);

/* For such an entry. Returns NULL, or why the results cannot be compared. Free the agreement, also
 * then. */
const char *agreement_find(struct agreement *agreement);
void agreement_free(struct agreement *agreement);

#endif
