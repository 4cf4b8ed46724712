/* Writes the code that keeps each pointer's companion up to date. */
#ifndef CLASSERT_INSTRUMENT_WRITER_FOLLOW_H
#define CLASSERT_INSTRUMENT_WRITER_FOLLOW_H

#include "instrument/writer/writer.h"

/* Writes a node that has to set a companion to its object, or that moves a pointer into a variable
 * or out of the function. Returns false, with nothing written, for any other. */
bool follow_pointers(struct writer *writer, struct node *node);

#endif
