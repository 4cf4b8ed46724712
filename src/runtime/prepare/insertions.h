/* Asks the instrumenter for --print-at and --assert-at. It knows the files that a #line or an
 * #include names. Where a program's own text came from is worked out here. */
#ifndef CLASSERT_RUNTIME_PREPARE_INSERTIONS_H
#define CLASSERT_RUNTIME_PREPARE_INSERTIONS_H

#include "runtime/prepare/instrumented.h"

/* For a program with this text and this name, such as "<program 3>". `alias` is another name that
 * reports may give it, or NULL. The result belongs to the pool. */
insertion_array insertions_for(const char *name, const char *alias, const char *text,
                               struct pool *pool);

/* The same for a program that was preprocessed earlier. `unit` may be NULL. */
insertion_array insertions_for_unit(const char *name, const char *alias,
                                    const struct preprocessed *unit, struct pool *pool);

/* Tells the user what came of them. It takes NULL too. */
void insertions_report(const struct instrumented *instrumented);

#endif
