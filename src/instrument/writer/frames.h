/* How companions get into a function and out of it: its hidden parameters, the arguments for them,
 * and the variables at its top. */
#ifndef CLASSERT_INSTRUMENT_WRITER_FRAMES_H
#define CLASSERT_INSTRUMENT_WRITER_FRAMES_H

#include "instrument/writer/writer.h"

/* The macros by which the device code knows what this program's companions need. */
void put_companion_settings(struct writer *writer);

/* For a function that takes the context. Each parameter or argument starts with a comma. Call
 * companion_arguments before the call is written; if that is not `evaluated`, only types matter. */
void put_companion_parameters(struct writer *writer, const struct function *function);
const char *companion_arguments(struct writer *writer, struct node *call, bool evaluated);

/* What an expression of type sampler_t does outside an image, as layout.h numbers that. */
const char *sampler_mode(const struct node *sampler);

/* Declares the companions of the function that is being written. */
void put_companion_variables(struct writer *writer);

#endif
