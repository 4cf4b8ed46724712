/* Names the object that a pointer came from. A companion is a variable that holds one. */
#ifndef CLASSERT_INSTRUMENT_WRITER_COMPANIONS_H
#define CLASSERT_INSTRUMENT_WRITER_COMPANIONS_H

#include "instrument/analysis/origin.h"
#include "instrument/writer/writer.h"

#define RESULT_COMPANION "(*classert_result)"

const char *companion_name(const struct variable *variable);
const char *companion_new(struct writer *writer);

/* What the twin calls a variable's entries (kept.h). */
const char *kept_name(const struct variable *variable);

/* Call this before `pointer` is written. The result is an expression for the pointer's object,
 * which is right once the pointer has been evaluated. */
const char *companion_for(struct writer *writer, struct node *pointer);

/* The object, if it can be named without evaluating anything; or NULL. */
const char *known_object(struct writer *writer, struct origin origin);

/* The object of a pointer of this type whose origin is not known. */
const char *unknown_object(const struct program *program, const struct type *pointer);

/* These add to the site table's objects, and return the number for the device. The array may be a
 * vector too, and the argument is what a kernel's pointer parameter is given. */
int object_of_variable(struct program *program, const struct variable *variable);
int object_of_argument(struct program *program, const struct variable *parameter);
int object_of_array(struct program *program, const struct node *array);

#endif
