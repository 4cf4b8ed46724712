/* Terms: formulas over ranges. The instrumenter writes one for each guard, its claim, which is true
 * when the guard cannot fail. It evaluates each with inputs that cover every possible launch. Those
 * that do not hold then are evaluated again by the runtime, with one launch's real arguments. */
#ifndef CLASSERT_PROOF_TERM_H
#define CLASSERT_PROOF_TERM_H

#include "proof/range.h"

#include <stdint.h>

/* Operands are a, b and c. `n` is a number, or an integer type as range.h has them. */
enum term_op {
    TERM_CONSTANT, /* n */
    TERM_ANY,      /* any value of type n */
    TERM_WILD,
    TERM_EMPTY,
    TERM_INPUT, /* input number n */

    TERM_ADD,
    TERM_SUBTRACT,
    TERM_MULTIPLY,
    TERM_DIVIDE,
    TERM_REMAINDER,
    TERM_SHIFT_LEFT,
    TERM_SHIFT_RIGHT,
    TERM_AND,
    TERM_OR,
    TERM_XOR,
    TERM_MIN,
    TERM_MAX,
    TERM_CONVERT,
    TERM_NO_OVERFLOW, /* a, or wild if it leaves type n */
    TERM_MEET,
    TERM_LAST_PURE = TERM_MEET, /* up to here, equal operands give equal values */

    TERM_JOIN,
    TERM_AT_MOST,
    TERM_AT_LEAST,
    TERM_EXCEPT,
    TERM_UNCONVERT,
    TERM_FIXED, /* a, or wild if it has several values */

    /* A loop counter of type n inside its loop. It starts as a, the loop's test keeps it in b, and
       each turn adds, subtracts, multiplies or divides by c. */
    TERM_RISE,
    TERM_FALL,
    TERM_GROW,
    TERM_SHRINK,

    /* How many turns a loop can take whose counter stays in a and moves by b, if the claim c holds
       that it ends. */
    TERM_TURNS,

    /* Claims. One that holds is exactly 1, or empty because it is never reached. */
    TERM_REACHED, /* empty if a or b is */
    TERM_BOTH,
    TERM_FITS,      /* b bytes at offset a lie in an object of size c */
    TERM_ALIGNED,   /* a is a multiple of n */
    TERM_LACKS,     /* a has none of the bits n */
    TERM_DIVISIBLE, /* a / b is defined in type n */
    TERM_ENDS,      /* a counter in a that steps by b runs out within 2^32 steps */
    TERM_WITHIN,    /* a lies in type n */
    TERM_OPS
};

struct term {
    int64_t n;
    uint32_t op;
    uint32_t operand[3]; /* earlier terms; 0, the constant zero, where there is none */
};

/* What a launch gives the terms as input: each geometry in three dimensions, and then each trait of
 * each parameter. */
enum geometry {
    GLOBAL_ID,
    LOCAL_ID,
    GROUP_ID,
    GLOBAL_SIZE,
    LOCAL_SIZE,
    GROUP_COUNT,
    GLOBAL_OFFSET,
    GEOMETRIES
};
enum trait {
    TRAIT_VALUE, /* an integer's value, or a pointer's offset in its object */
    TRAIT_SIZE,
    TRAIT_ADDRESS, /* only the count of the address's low zero bits is known */
    TRAIT_FLAGS,   /* an object's flags, or a sampler's mode */
    TRAITS
};

static inline int input_of_geometry(enum geometry geometry, int dimension)
{
    return 3 * (int)geometry + dimension;
}

static inline int input_of_parameter(int parameter, enum trait trait)
{
    return 3 * GEOMETRIES + TRAITS * parameter + (int)trait;
}

/* Evaluates any term but an input. */
struct range term_apply(const struct term *term, struct range a, struct range b, struct range c);

bool term_holds(struct range claim);

#endif
