/* A holder is a place in private memory for floating-point values: a variable, a function's result,
 * or an operand that waits for its operation. Variables that a pointer or a copy of a struct
 * connects share one holder. */
#ifndef CLASSERT_INSTRUMENT_CHECKS_NAN_HOLDERS_H
#define CLASSERT_INSTRUMENT_CHECKS_NAN_HOLDERS_H

#include "instrument/model/tree.h"

/* The members of a larger struct are not tested as it is stored, but as they are set. */
enum { MOST_BYTES_TESTED = 64 };

struct holder {
    struct holder *joined; /* the holder that stands for this one, or NULL */
    bool escapes; /* its contents can leave unseen, so a store to this holder counts as a use */
    bool may_be_made, may_be_used;
    struct holder *lender; /* the holder whose mark an operand borrows, or NULL */
    int number;            /* of its mark, or 0 for none */
};

void holders_trace(const struct program *program);

struct holder *holder_of_variable(const struct variable *variable);

/* What an lvalue, a struct or a list lies in, or a pointer leads to. NULL outside private memory.
 */
struct holder *holder_behind(const struct node *node);

static inline bool is_real(const struct type *type)
{
    return type->category == TYPE_FLOAT;
}

bool has_reals(const struct type *type);

/* Whether the node's operands are parts of a list: it is one, or a designator in one. */
bool has_parts(const struct node *node);

#endif
