/* What a report says about a launch: the host's stack, the range and the scalar arguments. The
 * device records only the launch's number, so these are kept until its log has been read. */
#ifndef CLASSERT_REPORT_HISTORY_H
#define CLASSERT_REPORT_HISTORY_H

#include "report/fault.h"

/* The launches of one kernel into one log. Starts zeroed. */
struct history {
    char *entries;
    size_t used, room;   /* in bytes */
    size_t entry_size;   /* 0 before the first launch */
    uint64_t highest;    /* of the launches' numbers */
    uint64_t first_lost; /* the lowest number for which there was no room, or 0 */

    const struct stack *stack; /* of the first launch */
    bool has_other_stacks;
};

/* One of the kernel's arguments. A member that does not apply, or is not known, is NULL. */
struct past_argument {
    const void *value; /* as many bytes as the parameter takes */
    const struct stack *made;
};

struct past_launch {
    uint64_t number;
    const struct stack *stack;
    struct nd_range range;
    const struct past_argument *arguments;
};

/* A launch that is like the last one takes no more room. */
void history_add(struct history *history, const struct kernel_entry *kernel,
                 const struct past_launch *launch);
void history_free(struct history *history);

/* Adds to a fault what is known of its launch. */
void history_explain(const struct history *history, const struct kernel_entry *kernel,
                     struct fault *fault);

#endif
