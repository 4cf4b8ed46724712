/* What host and device agree on for a run with other rounding. This file is both C and OpenCL C.
 *
 * Such a twin takes one more argument, its noise: a ulong with a seed in the low half, and flags in
 * the high half. With a noise of 0, every result is the usual one. */
#ifndef CLASSERT_ROUNDING_LAYOUT_H
#define CLASSERT_ROUNDING_LAYOUT_H

/* With neither flag, a result that is not exact may become its other neighbour. */
enum {
    CLASSERT_AS_ANY_DEVICE = 1, /* results move as far as the specification lets them differ */
    CLASSERT_AS_FAST_MATH = 2,  /* and as far as -cl-fast-relaxed-math lets them */
};

/* What has made a result. */
enum {
    CLASSERT_SUM,
    CLASSERT_PRODUCT,
    CLASSERT_QUOTIENT,
    CLASSERT_FROM_INTEGER,
    CLASSERT_FUNCTION,
    CLASSERT_ROUGH_FUNCTION, /* such as native_exp */
    CLASSERT_ARGUMENT,       /* of a built-in that may round its intermediate results in any way */
    CLASSERT_SAMPLE,         /* from an image, between its pixels */
    CLASSERT_HALF,           /* any operation on halves, whose result has been made a float */

    /* Added for a function whose error does not shrink with its result, such as native_sin. */
    CLASSERT_ROUGH_NEAR_ZERO = 16,
};

#endif
