/* What a step says, in words. The text, the JSON log and the page all have these. */
#ifndef CLASSERT_TRACE_WORDS_H
#define CLASSERT_TRACE_WORDS_H

#include "trace/trace.h"

/* One "name = value" of a step. */
struct detail {
    enum {
        SHOWS_ASSIGNED,
        SHOWS_READ,     /* from memory, or from a part of a variable */
        SHOWS_RESULT,   /* of a call */
        SHOWS_OPERAND,  /* a built-in's argument, a trivial call's result or the test of a ?: */
        SHOWS_VARIABLE, /* the value of a plain variable, which an earlier step has assigned */
    } sort;
    const char *name;       /* an access has its object and its index here, such as "a[7]" */
    const char *expression; /* as in the source, such as "a[i + 1]" */
    const char *value;      /* NULL for an atomic's place, whose new value is not known */

    /* Only for SHOWS_ASSIGNED. */
    int variable;      /* as in the value's entry */
    const char *owner; /* the function whose variable is assigned, or NULL for other memory */

    struct detail *prev, *next;
};

struct step_words {
    struct detail *details;
    const char *outcome; /* or NULL */
    const char *failure; /* or NULL */
    struct pool pool;
};

/* Free the pool afterwards. For lack of memory, a text is empty. */
struct step_words step_words(const struct trace *trace, const struct step *step);

#endif
