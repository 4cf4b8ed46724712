/* The functions that the host gets in place of an extension's. Each platform has its own function
 * of one name, and the objects in a call do not always tell which is meant. So each real function
 * gets a relay, which calls a wrapper with that function and then the host's arguments:
 *
 *   relay(kernel, 0, pointer)  ──>  wrapper(&extension, kernel, 0, pointer)
 *
 * OpenCL's functions take only integers and pointers, which every 64-bit ABI passes as whole words.
 * So a relay passes on a fixed number of words, and needs no prototype. */
#ifndef CLASSERT_RUNTIME_INTERCEPT_RELAYS_H
#define CLASSERT_RUNTIME_INTERCEPT_RELAYS_H

#include "runtime/driver.h"

#include <stdint.h>

/* No OpenCL function has more parameters than this. */
#define WORDS_OF(each)                                                                        \
    each(a), each(b), each(c), each(d), each(e), each(f), each(g), each(h), each(i), each(j), \
        each(k), each(l), each(m), each(n), each(o), each(p), each(q), each(r)
#define WORD_PARAMETER(name) uintptr_t name
#define WORD_ARGUMENT(name) name
#define WORD_PARAMETERS WORDS_OF(WORD_PARAMETER)
#define WORD_ARGUMENTS WORDS_OF(WORD_ARGUMENT)

typedef void any_function(void);

struct extension {
    const char *name; /* as lasting text */
    any_function *real, *wrapper;
};

/* A pattern for fnmatch, and the wrapper of the functions that it matches. */
struct wrapping {
    const char *names;
    any_function *wrapper;
};

/* The same real function always gets the same relay. Returns NULL if all are taken. */
any_function *relay_for(const struct extension *extension);

#endif
