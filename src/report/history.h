/* What a report says about a launch: the host's stack, the range and the scalar arguments. The
 * device records only the launch's number, so these are kept until its log has been read. */
#ifndef CLASSERT_REPORT_HISTORY_H
#define CLASSERT_REPORT_HISTORY_H

#include "report/fault.h"

struct history_rows {
    char *bytes;
    size_t used, room, row_size; /* in bytes; row_size is 0 before the first launch */
};

/* The launches of one kernel into one log. Starts zeroed. What seldom changes between launches is
 * kept apart from the scalar arguments, because each new page costs as much as a small launch. */
struct history {
    struct history_rows setups, entries;
    uint64_t highest;    /* of the launches' numbers */
    uint64_t first_lost; /* the lowest number for which there was no room, or 0 */

    /* The members below are of the latest setup. */
    const struct stack *stack;
    bool has_other_stacks, lacks_setup;
    struct scalar *scalars; /* where to find the arguments that are shown */
    size_t scalar_count;
};

/* One of the kernel's arguments. A member that does not apply, or is not known, is NULL. */
struct past_argument {
    const void *value; /* as many bytes as the parameter takes */
    const struct stack *made;
};

/* All but the values of the scalar arguments. */
struct past_setup {
    const struct stack *stack;
    struct nd_range range;
    const struct past_argument *arguments;
};

/* Says what the next launches have in common. Returns false if there is no room for them. */
bool history_set(struct history *history, const struct kernel_entry *kernel,
                 const struct past_setup *setup);

/* Adds a launch, with the values that are now at the addresses in the latest setup. One that is
 * like the last takes no more room. */
void history_add(struct history *history, uint64_t number);
void history_free(struct history *history);

/* Adds to a fault what is known of its launch. */
void history_explain(const struct history *history, const struct kernel_entry *kernel,
                     struct fault *fault);

#endif
