/* What the guards on loops share. */
#ifndef CLASSERT_INSTRUMENT_CHECKS_LOOPS_H
#define CLASSERT_INSTRUMENT_CHECKS_LOOPS_H

#include "instrument/writer/writer.h"

/* Makes a loop's test also need this expression, which is evaluated after it. */
void add_loop_condition(struct writer *writer, struct node *test, const char *condition,
                        bool has_barrier);

/* A loop that is cut may leave a variable unset, or run off the end of its function. A compiler may
 * give each use of such a value another one, so that an index passes its test and then misses its
 * buffer. These write the zeros that prevent that: after a node, if it declares such a variable,
 * and at the end of the function. */
void put_zero_initialiser(struct writer *writer, const struct node *node);
void put_zero_return(struct writer *writer);

#endif
