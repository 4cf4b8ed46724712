/* What the checks have to assume of an extension's function that they know only by its name. */
#ifndef CLASSERT_RUNTIME_INTERCEPT_UNSEEN_H
#define CLASSERT_RUNTIME_INTERCEPT_UNSEEN_H

#include <stdbool.h>

/* Whether the function makes no object, writes no buffer and no SVM, and neither enqueues nor
 * waits. */
bool unseen_is_harmless(const char *name);

/* The host is about to call the function. Whatever is not listed as harmless is
 * assumed to happen. */
void unseen_call(const char *name);

#endif
