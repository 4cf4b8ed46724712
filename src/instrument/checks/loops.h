/* What the guards on loops share. */
#ifndef CLASSERT_INSTRUMENT_CHECKS_LOOPS_H
#define CLASSERT_INSTRUMENT_CHECKS_LOOPS_H

#include "instrument/writer/writer.h"

/* Makes a loop's test also need this expression, which is evaluated after it. */
void add_loop_condition(struct writer *writer, struct node *test, const char *condition,
                        bool has_barrier);

#endif
