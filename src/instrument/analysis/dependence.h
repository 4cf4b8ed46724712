/* Finds what each value depends on: its function's parameters, and one other source, which the
 * caller's rules define. */
#ifndef CLASSERT_INSTRUMENT_ANALYSIS_DEPENDENCE_H
#define CLASSERT_INSTRUMENT_ANALYSIS_DEPENDENCE_H

#include "instrument/model/tree.h"

/* Bit n stands for parameter n. */
typedef uint64_t sources;
enum { MOST_PARAMETERS = 62 };
#define OTHER_SOURCE (1ULL << 63)

struct source_rules {
    /* Whether a read of memory of this type depends only on its address. `variable` is the one that
     * is named, or NULL. */
    bool (*is_fixed)(const struct type *type, const struct variable *variable);
    /* The sources of any other expression but a call of the user's, given those of its operands. */
    sources (*of_operation)(const struct node *node, sources operands);
    sources of_unset; /* a variable that has been given no value */
};

struct dependence {
    sources *values;  /* by node */
    sources *effects; /* by node: what an assignment leaves in its variable, as seen from outside */
    sources *results; /* by function */
    sources
        *tainted; /* by function: the other source, and the parameters that some call gives it in */
};

struct dependence dependence_trace(const struct program *program, const struct source_rules *rules);

/* In any call of the function. */
static inline bool has_other_source(const struct dependence *found, const struct function *function,
                                    const struct node *node)
{
    return found->values[node->number] & found->tainted[function->number];
}

#endif
