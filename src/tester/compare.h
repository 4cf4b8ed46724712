/* Holds a buffer's elements against those that were expected. */
#ifndef CLASSERT_TESTER_COMPARE_H
#define CLASSERT_TESTER_COMPARE_H

#include "data/npy.h"
#include "tester/reader.h"

/* Starts zeroed, which asks for equal values in the same order. */
struct tolerance {
    long double error, steps;
    bool any_order;
};

/* Reads any of "within T", "within N ulp" and "in any order". Returns whether there was one. */
bool tolerance_read(struct reader *reader, struct tolerance *tolerance);

struct comparison {
    const char *name;
    struct element element;
    struct tolerance tolerance;
    struct bytes got, wanted; /* of one size; they are sorted if the order does not matter */
};

/* Returns whether they agree, and otherwise says how they differ. */
bool compare(const struct reader *reader, const struct comparison *comparison);

#endif
