/* Which of one kernel's objects a pointer may point into. The objects of each address space are
 * numbered from 0, as slots: first the kernel's pointer parameters, then its local variables. */
#ifndef CLASSERT_INSTRUMENT_ANALYSIS_TARGETS_H
#define CLASSERT_INSTRUMENT_ANALYSIS_TARGETS_H

#include "instrument/model/tree.h"

enum memory { GLOBAL_MEMORY, LOCAL_MEMORY, MEMORIES };

/* A bit for each slot. All those from 63 on share the last bit. */
struct slots {
    uint64_t bits[MEMORIES];
};

static inline uint64_t slot_bit(size_t slot)
{
    return (uint64_t)1 << (slot < 63 ? slot : 63);
}

struct targets {
    struct list objects[MEMORIES]; /* of struct variable, by slot */
    struct slots **of_variables;   /* by function, then by variable; the result comes last */
};

/* `reach` is the kernel and all that it calls. */
struct targets targets_trace(const struct program *program, struct function *kernel,
                             const struct list *reach);

/* For a pointer of unknown origin, these are all the objects that its type allows. */
struct slots targets_of_pointer(const struct targets *targets, struct node *pointer);
struct slots targets_of_variable(const struct targets *targets, const struct variable *variable);

#endif
