/* Gives cells to variables and shadows to kernels' parameters, and passes marks between functions.
 */
#ifndef CLASSERT_INSTRUMENT_CHECKS_UNINIT_FRAMES_H
#define CLASSERT_INSTRUMENT_CHECKS_UNINIT_FRAMES_H

#include "instrument/writer/writer.h"

/* Numbers the variables that have cells, and tells the runtime what each kernel needs. The sites of
 * the reads that can make a mark are `reads` in a row. `flags_of` gives flags for a kernel's entry.
 */
void frames_describe(struct program *program, int first_read, int reads,
                     unsigned (*flags_of)(const struct program *, struct function *));

bool returns_marks(const struct function *function);

/* The check's hooks. */
void frames_put_settings(struct writer *writer);
void frames_put_parameters(struct writer *writer, const struct function *function, bool as_kernel);
void frames_put_arguments(struct writer *writer, struct node *call, bool evaluated);
void frames_put_prologue(struct writer *writer);
void frames_put_cells(struct writer *writer, const struct variable *variable);
const char *frames_dress_object(const struct variable *variable, const char *object);

#endif
