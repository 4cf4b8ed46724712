/* Regular expressions that are written into the tester. */
#ifndef CLASSERT_TESTER_PATTERNS_H
#define CLASSERT_TESTER_PATTERNS_H

#include "tester/memory.h"

#include <regex.h>
#include <stdbool.h>

/* That of a kernel or a parameter. */
#define NAME "[A-Za-z_$][A-Za-z0-9_$]*"

/* `pattern` is a POSIX extended one, and has no mistake in it. */
static inline bool pattern_finds(const char *pattern, const char *text)
{
    regex_t regex;
    must(regcomp(&regex, pattern, REG_EXTENDED | REG_NOSUB) ? NULL : &regex);
    bool found = !regexec(&regex, text, 0, NULL, 0);
    regfree(&regex);
    return found;
}

#endif
