/* Which functions the kernels reach, and by which chains of calls.
 *
 * OpenCL C has no recursion, so the chains that lead to a function can be numbered. Each call adds
 * a constant to its caller's number, and a record needs only that sum to name the whole chain. */
#ifndef CLASSERT_INSTRUMENT_ANALYSIS_CALLS_H
#define CLASSERT_INSTRUMENT_ANALYSIS_CALLS_H

#include "instrument/model/tree.h"

/* One call of a function. */
struct caller {
    const struct function *function;
    const struct node *call;
};

/* Builds the bodies that kernels reach, sets `why_unchecked` for each kernel that cannot be
 * checked, and fills in program->reached for the others. */
void calls_trace(struct program *program, long long argument_room);

/* The function and all that it reaches, callees first. */
struct list calls_reach(const struct program *program, struct function *function);

/* Whether the whole work-group must arrive at this node together. */
bool calls_synchronise(const struct node *node);

size_t pointer_parameters(const struct function *function);

/* What a kernel's arguments take in its twin, without those that single checks add. */
long long argument_bytes(const struct function *kernel);

struct list local_variables(const struct function *kernel);

/* The size of a kernel's own variables, with those of its deepest calls. `reach` is the kernel's.
 * Numbers and pointers are often needed for a few lines only, so they can be left out. */
long long variable_bytes(const struct program *program, const struct list *reach,
                         bool only_aggregates);

/* Whether the function of this name is defined in another unit, which is compiled separately. */
bool calls_is_elsewhere(const struct program *program, const char *name);

#endif
