/* A formatter breaks a long //@ comment, and starts the rest with a plain //:
 *
 *     //@ expect: out={1, 2, 3}
 *     //count={4} within 2 ulp
 *
 * Without that rest, a failing test would pass. But a plain comment may also be just a comment. */
#ifndef CLASSERT_TESTER_WRAPPING_H
#define CLASSERT_TESTER_WRAPPING_H

#include <stdbool.h>

/* Whether the plain comment `rest` belongs to the //@ comment `start` on the line above it. Neither
 * has its slashes or its @. `is_laid_out` says that it stands as a formatter would have put it. */
bool wrapping_goes_on(const char *start, const char *rest, bool is_laid_out);

/* Whether a bracket or a quote is open. */
bool wrapping_is_open(const char *text);

#endif
