/* Reports name the user's file for a line of a program that has no #line, if they can find one. A
 * replay has no such files, so the saved source gets a #line wherever that name or number jumps. */
#ifndef CLASSERT_RUNTIME_CAPTURE_ORIGINS_H
#define CLASSERT_RUNTIME_CAPTURE_ORIGINS_H

#include "report/fault.h"

#include <stdio.h>

/* Follows the saved source as it is written. Set the first two, and zero the rest. */
struct origins {
    const char *program;            /* such as "<program 3>" */
    const struct location *failure; /* as it was reported; it may be zeroed */

    const char *file; /* what the compiler will take the next line for; NULL if that is in doubt */
    unsigned line;
    bool in_comment, continues;
    struct fault strings;
};

/* Call this before each line is written, with its number. Free `strings` at the end. */
void origins_see_line(struct origins *origins, FILE *out, const char *text, unsigned number);

#endif
