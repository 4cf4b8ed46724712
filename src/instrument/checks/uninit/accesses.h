/* Loads and stores marks beside each access to memory that can be followed, and tests those of its
 * address, and of what it stores in a buffer or an image. */
#ifndef CLASSERT_INSTRUMENT_CHECKS_UNINIT_ACCESSES_H
#define CLASSERT_INSTRUMENT_CHECKS_UNINIT_ACCESSES_H

#include "instrument/checks/uninit/marks.h"

/* Sets the cells at a fixed position in a private variable. */
void put_cell_stores(struct writer *writer, const struct variable *variable,
                     const struct position *position, const char **marks);

/* Whether the node is a built-in that touches memory or an image, and needs code for marks. */
bool is_call_with_code(const struct node *node);

/* NULL unless the node reads or writes an image. */
struct node *image_coordinates(const struct node *node);

wrapper put_with_marks;

#endif
