/* Writes the twin's text. An operation is guarded where it stands, inside a statement expression:
 * its operands are lifted into temporaries, each evaluated once and in Clang's order, and then the
 * user's own text is written with the temporaries in their places. */
#ifndef CLASSERT_INSTRUMENT_WRITER_H
#define CLASSERT_INSTRUMENT_WRITER_H

#include "instrument/tree.h"

struct writer {
    FILE *out;
    FILE *top; /* declarations for the top of the function, where any block can see them */
    struct program *program;
    const struct function *function;
    bool as_kernel; /* and not as the copy that other kernels call */
    int names;
    void (*rewrite)(struct writer *writer, struct node *node);
};

/* Like printf, with %s, %d (int), %l (long long), and for a node:
 *   %N  the node, with all its rewriting
 *   %R  its own text, with its children rewritten
 *   %T  the type of its value, without qualifiers; its operands must have been lifted */
void put(struct writer *writer, const char *format, ...);
const char *written(struct writer *writer, const char *format, ...);

const char *new_name(struct writer *writer);

/* Evaluates an operand here, unless it can safely be written any number of times later. */
void lift(struct writer *writer, struct node *node);

/* The operands of a sum: `node`, or the factors of a product that the compiler may fuse into it.
 * Lifting such a product whole would round it, and change the result. */
void add_terms_of_sum(struct node *node, struct list *operands);

#endif
