/* Writes the twin's text. An operation is guarded where it stands, inside a statement expression:
 * its operands are lifted into temporaries, each evaluated once and in Clang's order, and then the
 * user's own text is written with the temporaries in their places. */
#ifndef CLASSERT_INSTRUMENT_WRITER_WRITER_H
#define CLASSERT_INSTRUMENT_WRITER_WRITER_H

#include "instrument/analysis/lvalue.h"
#include "instrument/model/guard.h"

/* How one node is to be written. */
struct rewriting {
    const char *alias;     /* text to write in the node's place */
    const char *pragma;    /* text to write in place of the node's first line, which is one */
    const char *companion; /* is set to this pointer's object, as the pointer is evaluated */
    const char *object;    /* what companion_for last gave for this pointer */
    const char *entries; /* where the objects of the pointers in the node's value are to be kept */
    bool entries_done;   /* the code that updates the target's entries is around the node */
    uint32_t wrappers[STAGES]; /* a bit for each check that is writing the node now */
    bool is_realigned;         /* the alias is a pointer with the alignment of a packed struct */
    bool is_begun;             /* the text around the node as a statement has been written */
};

struct writer {
    FILE *out;
    FILE *top; /* declarations for the top of the function, where any block can see them */
    struct program *program;
    const struct function *function;
    bool as_kernel; /* false for the copy of a kernel that other kernels call */
    int names;      /* how many temporaries the function has so far */
    int bodies;     /* how many functions have been begun; a called kernel is written twice */
    struct rewriting *rewritings; /* by the nodes' numbers */
    bool is_copy; /* the code is written a second time, for work-items that pass no barrier */
    struct outline *outline; /* the function that is being written out of line, or NULL */
    FILE *outlined;          /* such functions, which go before the user's */
    void (*rewrite)(struct writer *writer, struct node *node);
};

static inline struct rewriting *rewriting_of(const struct writer *writer, const struct node *node)
{
    return &writer->rewritings[node->number];
}

/* Like printf, with %s, %d (int), %l (long long), and for a node:
 *   %N  the node, with all its rewriting
 *   %R  its own text, with its children rewritten
 *   %T  the type of its value, without qualifiers; its operands must have been lifted */
void put(struct writer *writer, const char *format, ...);
const char *written(struct writer *writer, const char *format, ...);

/* Makes a node ready to be written once more. */
void start_afresh(struct writer *writer, const struct node *node);

const char *new_name(struct writer *writer);

/* Evaluates an operand here, unless it can safely be written any number of times later. */
void lift(struct writer *writer, struct node *node);

/* Lifts an operator's operands, or a call's. A sum keeps its products: see add_terms_of_sum. */
void lift_operands(struct writer *writer, struct node *node);

/* Lifts all that the path evaluates, after which the lvalue can be written again and again. */
void path_lift(struct writer *writer, const struct path *path);

/* Writes a node with those of its guards that lie inside `outer`; with all of them for NULL. */
void put_inner(struct writer *writer, struct node *node, const struct guard *outer);

/* "" or "PROOF || ", to stand before the guard's test. */
const char *guard_proof(const struct guard *guard);

/* The operands of a sum: `node`, or the factors of a product that the compiler may fuse into it.
 * Lifting such a product whole would round it, and change the result. */
void add_terms_of_sum(struct node *node, struct list *operands);

#endif
