/* Writes the code that keeps each pointer's companion up to date. */
#ifndef CLASSERT_INSTRUMENT_WRITER_COMPANIONS_H
#define CLASSERT_INSTRUMENT_WRITER_COMPANIONS_H

#include "instrument/writer/writer.h"

#define RESULT_COMPANION "(*classert_result)"

const char *companion_name(const struct variable *variable);
const char *companion_new(struct writer *writer);

/* Call this before `pointer` is written. The result is an expression for the pointer's object,
 * which is right once the pointer has been evaluated.
 */
const char *companion_for(struct writer *writer, struct node *pointer);

/* The object of a pointer of this type whose origin is not known. */
const char *unknown_object(const struct program *program, const struct type *pointer);

/* Writes a node that has to set a companion to its object, or that moves a pointer into a variable
 * or out of the function. Returns false, with nothing written, for any other. */
bool companions_follow(struct writer *writer, struct node *node);

/* These add to the site table's objects, and return the number for the device. The array may be a
 * vector too, and the argument is what a kernel's pointer parameter is given. */
int object_of_variable(struct program *program, const struct variable *variable);
int object_of_argument(struct program *program, const struct variable *parameter);
int object_of_array(struct program *program, const struct node *array);

#endif
