/* Finds which values may be unwritten, and which memory can be followed. All else needs no marks.
 */
#ifndef CLASSERT_INSTRUMENT_CHECKS_UNINIT_FLOW_H
#define CLASSERT_INSTRUMENT_CHECKS_UNINIT_FLOW_H

#include "instrument/checks/memory/access.h"
#include "instrument/checks/uninit/scalars.h"

/* A set of these says what a value may be. */
enum {
    MAYBE_UNWRITTEN = 1,
    MAYBE_COPIED = 2, /* unwritten, and unchanged since it was read from a buffer */
    MAYBE_UNSET = 4,  /* unwritten, and unchanged since it was read from private or local memory */
};

/* Some memory: a variable's own, or what a kernel's parameter is given. */
struct memory {
    bool lost; /* it may be written in a way that we cannot follow, so it counts as written */
    bool is_read;
    bool read_by_data, stored_by_data; /* data decides whether or where such an access is made */
    bool takes_structs;                /* a whole struct may be stored in this memory */
    unsigned stored, holds;            /* what is stored in it, and what a read may give */
};

struct variable_facts {
    struct memory own, target;
    bool starts_unwritten;
    const char *cells; /* what the twin calls its cells, or NULL */
    /* Only for a variable that has cells, or a kernel's parameter whose target has a shadow. */
    int number; /* from 1, or 0 for none */
    struct cell_layout layout;
};

/* What happens to the marks of a value once it has been evaluated. */
enum use {
    USE_NONE,
    USE_BRANCH, /* they are tested */
    USE_ARM,    /* they become those of the ?:, && or || that it is an operand of */
    USE_INITIALISER,
    USE_RESULT,
};

struct node_facts {
    unsigned value;      /* what it may be */
    bool stays_in_block; /* it points to a compound literal, which a new block would end */

    /* For an lvalue that is read or written, and for a built-in that touches memory. */
    struct position *position;
    struct access *builtin;
    struct list memories[2]; /* where it may be; a built-in has one list for each touch */
    struct guard *guards[2];

    enum use use;
    const struct variable *initialised; /* by this value, at this offset */
    long long initialised_at;
    bool is_captured; /* the marks of its parent depend on its value */

    int read; /* its number among the reads that can make a mark, from 1 */
    int address_site, store_site, branch_site;

    /* The writer's. */

    int marks_declared, capture_declared;
};

/* Returns whether the program may write to SVM that is no argument. */
bool flow_trace(struct program *program);

struct node_facts *facts_of(const struct node *node);
struct variable_facts *facts_of_variable(const struct variable *variable);

/* What a read of any of these memories may give. */
unsigned memories_hold(const struct list *memories);

/* What the pointer and the indices in an lvalue may be. */
unsigned address_value(const struct position *position);

bool may_be_buffer(const struct program *program, const struct node *pointer);

/* Whether a built-in's result is what it has read from memory. */
bool loads_result(const struct node *call);

/* Whether a built-in's result is made of the arguments of other work-items of the sub-group. */
bool exchanges_values(const struct node *call);

#endif
