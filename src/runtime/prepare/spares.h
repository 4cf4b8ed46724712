/* Keeps the programs of the latest variants after the host has released their originals. Some hosts
 * build one source again for each call, and even a driver's cache takes milliseconds.
 *
 * A context has spares only while it has a queue, so they never keep it alive. */
#ifndef CLASSERT_RUNTIME_PREPARE_SPARES_H
#define CLASSERT_RUNTIME_PREPARE_SPARES_H

#include "runtime/driver.h"

/* These two say that the context has a queue, and that it has lost its last. */
void spares_open(cl_context context);
void spares_close(cl_context context);

/* Takes over a program that counts as our own in the context, and its key, which says all that it
 * was built from. With no key it only releases the program. */
void spares_put(cl_context context, cl_program program, char *key);

/* Hands over the program with this key, or returns NULL. */
cl_program spares_take(cl_context context, const char *key);

#endif
