/* What the instrumenter and the device agree on for the nan check. Like sites/layout.h, it is both
 * C and OpenCL C. A step's sources are one word, with the number of a holder in each byte. */
#ifndef CLASSERT_NAN_LAYOUT_H
#define CLASSERT_NAN_LAYOUT_H

/* The numbers of holders. The mark of number 0 is always empty. */
enum {
    CLASSERT_USED_HOLDER = 1, /* has a value on its way to a use */
    CLASSERT_FIRST_HOLDER,
    CLASSERT_HOLDER_BITS = 8,
    CLASSERT_LAST_HOLDER = (1 << CLASSERT_HOLDER_BITS) - 1,
};

/* A step's goal is the number of a holder, this flag, and 1 + the site of a use or else 0. */
enum {
    CLASSERT_REPLACES = 1 << CLASSERT_HOLDER_BITS,
    CLASSERT_USE_SHIFT = CLASSERT_HOLDER_BITS + 1
};
#define CLASSERT_GOAL_OF_USE(use) \
    ((use) << CLASSERT_USE_SHIFT | CLASSERT_REPLACES | CLASSERT_USED_HOLDER)

#endif
