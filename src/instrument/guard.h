/* A guard is one check on one operation. Each file in checks/ finds the operations that it cares
 * for, and gives their guards a method: how to prove one needless, describe it and write it. */
#ifndef CLASSERT_INSTRUMENT_GUARD_H
#define CLASSERT_INSTRUMENT_GUARD_H

#include "instrument/writer.h"
#include "sites/kinds.h"
#include "sites/table.h"

struct method {
    enum role role;
    bool on_memory; /* written outside any other guard on the same node */
    bool is_marker; /* the node must be replaced even if the guard is proved */

    /* A term that holds if the guard cannot fail, from the values that the prover has just left on
     * the node and its operands. NULL if there is no such thing. */
    uint32_t (*claim)(const struct guard *guard);
    void (*describe)(struct program *program, struct guard *guard);
    void (*write)(struct writer *writer, const struct guard *guard);
};

struct guard {
    const struct method *method;
    struct node *node;
    const struct function *function;
    void *data; /* the method's own */

    struct node *condition; /* of an assertion; the later operands run only if it fails */
    bool uses_origin, maybe_unknown;

    bool proved; /* for every launch */
    int proof;   /* the bit by which a launch proves it, or -1 */
    int site;    /* its first */

    /* The prover's. */
    bool visited, doubted;
    uint32_t claim;
    double weight;
};

struct guard *guard_add(struct function *function, struct node *node, const struct method *method,
                        void *data);

/* NULL if the node has none, or if it is proved for every launch. */
static inline const struct guard *kept_memory_guard(const struct node *node)
{
    return node->memory_guard && !node->memory_guard->proved ? node->memory_guard : NULL;
}

static inline bool checks_have(const struct program *program, enum kind kind)
{
    return program->checks & kind_bit(kind);
}

/* Adds a site for the guard to the table. Its number is the table's size before the call. */
json_t *site_add(struct program *program, struct guard *guard, const char *kind,
                 const char *message);

/* "" or "PROOF || ", to stand before the guard's test. */
const char *guard_proof(const struct guard *guard);

/* Writes a node that has a guard on memory, with any guard on its value. */
void put_inner(struct writer *writer, struct node *node);

#endif
