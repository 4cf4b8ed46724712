/* A guard is one check on one operation. Each file in checks/ finds the operations that it cares
 * for, and gives their guards a method: how to prove one needless, describe it and write it. An
 * operation may have several guards, and each is proved or kept by itself. */
#ifndef CLASSERT_INSTRUMENT_MODEL_GUARD_H
#define CLASSERT_INSTRUMENT_MODEL_GUARD_H

#include "instrument/model/check.h"

struct guard;

/* How the guards of one operation nest, outermost first. */
enum layer {
    LAYER_BOUNDS,    /* decides whether memory is touched at all */
    LAYER_MEMORY,    /* looks at an access that is made */
    LAYER_RESULT,    /* tests operands and result, and leaves the operation to put_inner */
    LAYER_OPERATION, /* writes the operation itself, so a node has at most one */
};

struct method {
    enum role role;
    enum layer layer;
    bool waits;     /* the guard's code has barriers of its own */
    bool is_traced; /* the guard tests nothing, and is a part of a trace's step */
    bool is_marker; /* the node is a call that assert.cl left, which must go even if proved */

    /* Optional. A term that holds if the guard cannot fail, made from the values that the prover
     * has just found for the node and its operands. */
    uint32_t (*claim)(const struct guard *guard);
    /* Optional. Whether its outcome is the same in all launches that are alike, so that one in
     * which no site of `kinds` has failed proves it: see analysis/data_free.h. */
    bool (*is_data_free)(const struct guard *guard);
    unsigned kinds;
    /* Optional, in place of `kinds` where that depends on the guard. It may give LOCAL_VERDICT. */
    unsigned (*verdicts)(const struct guard *guard);
    /* Optional. Adds the guard's sites to the table. */
    void (*describe)(struct program *program, struct guard *guard);
    /* Writes the guarded operation. For a guard on a struct access, this is access_write. It is
     * NULL for a guard whose code is in a check's `wrap`, and which is there for its proof. */
    void (*write)(struct writer *writer, const struct guard *guard);
    /* Only for a guard on a struct access: writes an expression that is true if it may go ahead. */
    void (*put_test)(struct writer *writer, const struct guard *guard);
};

struct guard {
    const struct method *method;
    struct node *node;
    const struct function *function;
    struct access *access; /* shared by all guards on one access through a pointer; else NULL */
    void *data;            /* the method's own */

    /* An assertion's condition; the later operands run only if that fails. */
    struct node *condition;
    bool uses_origin;   /* the guard needs to know the object that a pointer came from */
    bool maybe_unknown; /* the pointer's object may not be known */

    bool proved; /* for every launch */
    int proof;   /* the bit by which a launch proves the guard, or -1 */
    int site;    /* the guard's first site */

    /* What the prover has found. */
    bool visited;  /* the prover has reached the guard in the present kernel */
    bool unproved; /* in some kernel */
    uint32_t claim;
    double weight;
};

struct guard *guard_add(struct function *function, struct node *node, const struct method *method,
                        void *data);

/* The outermost guard that has to be written inside `outer`, which may be NULL; or NULL. */
const struct guard *guard_next_kept(const struct node *node, const struct guard *outer);

static inline bool checks_have(const struct program *program, enum kind kind)
{
    return program->checks & kind_bit(kind);
}

/* Add a site to the table, for a guard or for any node. The address is good until the next site is
 * added. */
struct site *site_add(struct program *program, struct guard *guard, enum kind kind,
                      const char *message);
struct site *site_add_at(struct program *program, const struct function *function,
                         const struct node *node, enum kind kind, const char *message);

#endif
