/* All that the instrumenter knows of a check. Each is one of these, listed in checks/checks.c. Its
 * state is its own, and every hook is optional. The hooks are called in their order here. */
#ifndef CLASSERT_INSTRUMENT_MODEL_CHECK_H
#define CLASSERT_INSTRUMENT_MODEL_CHECK_H

#include "instrument/model/tree.h"

struct access;
struct writer;

/* Where a check's code can go around a node, from the outside in. A node's guards come last. */
enum stage {
    AROUND_STATEMENT, /* outside all else, where a wrapper can declare things */
    AROUND_VALUE,     /* outside the code that follows pointers */
    AROUND_OPERATION, /* inside the code that follows pointers, where operands can be lifted */
    STAGES
};

/* Returns false, with nothing written, for a node that it leaves alone. Inside it, %N writes the
 * same node with all the rest of its rewriting. */
typedef bool wrapper(struct writer *writer, struct node *node);

struct check {
    unsigned kinds; /* the check runs if any of these kinds is on, and always for 0 */

    /* The check's device code: `state` comes before record.cl and `code` after it. The state
     * defines CLASSERT_name_CONTEXT, its members of a work-item's context, and CLASSERT_name_LEAVE,
     * which runs as the work-item ends. */
    const char *name, *state, *code;
    /* NULL, or a condition for the preprocessor: whether a variant's code has atomics or volatile
     * reads that a correct kernel comes to. See output/lockstep.h. */
    const char *parts_lanes;
    bool forbids_reruns; /* the check's code must run only once: see checks/nan/sprints.h */
    bool marks_values;   /* it keeps a mark beside each variable, which takes registers */

    /* These add guards: to each node, to each access to memory, and with the whole program in view.
     * If `plan` returns false, the check has nothing more to do. */
    void (*find)(struct program *program, struct function *function, struct node *node);
    void (*find_access)(struct program *program, struct function *function, struct access *access);
    bool (*plan)(struct program *program);

    /* After the prover and the guards' own `describe`: adds the rest to the site table. */
    void (*describe)(struct program *program);

    /* Macros for the check's device code. */
    void (*put_settings)(struct writer *writer);

    /* For a kernel, or a function that takes the context. Each hidden parameter or argument starts
     * with a comma. If a call is not `evaluated`, only its arguments' types matter. */
    void (*put_parameters)(struct writer *writer, const struct function *function, bool as_kernel);
    void (*put_arguments)(struct writer *writer, struct node *call, bool evaluated);
    /* Between a kernel's heading and its body. `parameters` is the heading's list, in brackets. */
    void (*put_before_body)(struct writer *writer, const struct function *kernel,
                            const char *parameters);
    void (*put_prologue)(struct writer *writer);
    void (*put_epilogue)(struct writer *writer);

    wrapper *wrap[STAGES];
    /* A rerun has declared a copy of the variable. This declares the copy's own state. */
    void (*put_stand_in)(struct writer *writer, const struct variable *variable);

    /* Given an expression for a variable's classert_object, adds the check's members. */
    const char *(*dress_object)(const struct variable *variable, const char *object);
};

/* Calls one hook of each active check that has it. */
#define EACH_CHECK(program, hook, ...)                  \
    EACH (const struct check, check, (program)->active) \
        if (check->hook)                                \
    check->hook(__VA_ARGS__)

/* Adds to a kernel's entry what the check's side in the runtime has to know. The address is good
 * until the next is added. */
struct check_entry *check_entry_add(const struct function *kernel, enum kind kind);

#endif
