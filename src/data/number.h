/* Numbers of any of OpenCL C's types, in memory and as text. A long double holds each exactly. */
#ifndef CLASSERT_DATA_NUMBER_H
#define CLASSERT_DATA_NUMBER_H

#include <stdbool.h>

/* As NumPy names types: 'i', 'u' or 'f', and 1, 2, 4 or 8 bytes. */
struct number_type {
    char kind;
    unsigned char size;
};

static inline bool number_type_equal(struct number_type a, struct number_type b)
{
    return a.kind == b.kind && a.size == b.size;
}

/* Such as "uchar". */
const char *number_type_name(struct number_type type);

long double number_load(struct number_type type, const void *bytes);

/* Rounds to the nearest floating-point value. Returns false if the type cannot hold the value: it
 * is too large, or is a fraction for an integer. */
bool number_store(struct number_type type, void *bytes, long double value);

/* How many values of the type lie between two, counting one of the ends. */
long double number_steps(struct number_type type, const void *a, const void *b);

/* The shortest text that reads back as the same value. */
struct number_text {
    char text[32];
} number_text(struct number_type type, const void *bytes);

#endif
