/* What the guards on loops share. */
#ifndef CLASSERT_INSTRUMENT_CHECKS_LOOPS_H
#define CLASSERT_INSTRUMENT_CHECKS_LOOPS_H

#include "instrument/writer/writer.h"

/* Makes a loop's test go through a device function that may end the loop. `call` is the text of
 * that call up to its last argument, which is the test. For a goto, this writes what stands before
 * it. */
void add_loop_condition(struct writer *writer, const struct guard *guard, struct node *loop,
                        const char *call);

#endif
