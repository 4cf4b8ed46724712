/* The one table of built-in functions: what each reads, writes, orders and needs of its group. */
#ifndef CLASSERT_INSTRUMENT_MODEL_BUILTINS_H
#define CLASSERT_INSTRUMENT_MODEL_BUILTINS_H

#include "sites/table.h"

enum builtin_trait {
    /* What the function needs of other work-items. */
    WAITS = 1 << 0,      /* may wait for other work-items of the work-group or sub-group */
    COLLECTIVE = 1 << 1, /* the whole work-group must make the call together */
    SUB_GROUP = 1 << 2,  /* depends on how the work-group is cut into sub-groups */
    SUB_GROUP_COLLECTIVE = 1 << 3, /* the whole sub-group must make the call together */

    /* What the function orders. */
    BARRIER = 1 << 4,         /* the first argument names the memory that is ordered */
    IMPLIES_BARRIER = 1 << 5, /* drivers build the function from barriers, as programs expect */
    FENCE = 1 << 6,
    AWAITS_COPIES = 1 << 7,

    ATOMIC = 1 << 8,
    ORDERED = 1 << 9,    /* an atomic that orders memory, unless an argument says otherwise */
    EXCHANGES = 1 << 10, /* an atomic that stores the given value, as when taking a lock */
    COMPARES = 1 << 11,  /* an atomic that stores only where the expected value is found */

    /* What the result is made of. */
    VARIES = 1 << 12,       /* work-items that give the same arguments may get different results */
    SAME_FOR_ALL = 1 << 13, /* the whole work-group gets one result, whatever each member gave */
    FOREIGN = 1 << 14,      /* the result comes from elsewhere, or from only some argument bits */
    MOVES = 1 << 15,        /* only loads, chooses or rounds values, and so makes no NaN */
    MIXES = 1 << 16,        /* one lane of an argument reaches other lanes of the result */
    SELECTS = 1 << 17,      /* the last argument chooses between the others, lane by lane */
    TESTS = 1 << 18,        /* the result is a truth value */
    CONVERTS = 1 << 19,     /* like a cast, and with no saturation */
    NARROW_FACTORS = 1 << 20, /* the factors must fit in 24 bits */
    SAME_POINTER = 1 << 21,   /* returns the argument, in another address space */

    REPEATABLE = 1 << 22,    /* is cheap and has no effect, and so may be evaluated again */
    SPARES_MEMORY = 1 << 23, /* takes a pointer, but touches none of the program's data */
    UNEVALUATED = 1 << 24,   /* looks only at the form or the type of the arguments */
    ASSERTS = 1 << 25,       /* one of the markers that assert.cl's macros become */

    TOTALS = 1 << 26,            /* an atomic that leaves the same integer in any order */
    HALVES = 1 << 27,            /* a load or a store of halves, as floats or doubles */
    ALIGNED = 1 << 28,           /* a load or a store that needs its whole vector's alignment */
    ASKS_GROUP = 1 << 29,        /* the result depends on the size of the work-group */
    SAME_IN_SUB_GROUP = 1 << 30, /* all of a sub-group that make the call get one result */
};

/* Which of its arguments say where a built-in touches memory, or the values of other work-items. */
enum touch_shape {
    TOUCHES_NOTHING,
    TOUCHES_VECTOR, /* the last two arguments are an index and a pointer */
    TOUCHES_FIRST,  /* the first argument points to one element */
    TOUCHES_TWO,    /* the first two arguments each point to one element */
    TOUCHES_LAST,   /* the last argument points to one element, and there is a result too */
    TOUCHES_BLOCK,  /* the first argument points to rows of one element for each of a sub-group */
    TOUCHES_RUNS,   /* an async copy, to the first argument from the second */
    TOUCHES_IMAGE,  /* the first argument is an image */

    /* The result is the value of one work-item of the sub-group, which the last argument picks. */
    TOUCHES_PEER,         /* by its id in the sub-group */
    TOUCHES_PEER_ABOVE,   /* by a distance from the caller's id */
    TOUCHES_PEER_BELOW,   /* likewise */
    TOUCHES_PEER_AROUND,  /* by a distance that wraps at the widest sub-group's size */
    TOUCHES_PEER_FLIPPED, /* by the bits in which its id differs from the caller's */
    /* The result combines the first arguments of several, by the operation that ends the name. */
    TOUCHES_PEERS,
};

struct builtin {
    const char *pattern; /* for fnmatch, with FNM_EXTMATCH */
    unsigned traits;
    enum touch_shape shape;
    enum access_mode mode;
    int stored; /* 1 + the position of the argument that is stored, or 0 */
};

/* Never NULL. A function that the table lacks has no traits. */
const struct builtin *builtin_named(const char *name);

#endif
