/* Seeded choices, so that a failure can be repeated. CLASSERT_SEED gives another seed. */
#ifndef CLASSERT_TESTS_RANDOM_H
#define CLASSERT_TESTS_RANDOM_H

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define ONE_OF(array) ((array)[below(COUNT(array))])

static inline void seed(void)
{
    const char *text = getenv("CLASSERT_SEED");
    long number = text ? atol(text) : 1;
    printf("# seed %ld\n", number);
    srand48(number);
}

static inline size_t below(size_t limit)
{
    return (size_t)lrand48() % limit;
}

/* Fills `text` with up to `most` pieces, each from the list or now and then any byte. */
static inline void babble(char *text, size_t size, const char *const *pieces, size_t count,
                          size_t most)
{
    size_t length = 0;
    *text = 0;
    for (size_t left = below(most + 1); left && length < size; left--) {
        const char byte[] = {(char)(1 + below(255)), 0};
        length += (size_t)snprintf(text + length, size - length, "%s",
                                   below(12) ? pieces[below(count)] : byte);
    }
}

#endif
