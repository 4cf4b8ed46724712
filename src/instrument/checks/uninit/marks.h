/* The marks of expressions. Operators have no code of their own, so that they compile as before.
 * Whatever needs the marks of a value works them out once that value has been evaluated. */
#ifndef CLASSERT_INSTRUMENT_CHECKS_UNINIT_MARKS_H
#define CLASSERT_INSTRUMENT_CHECKS_UNINIT_MARKS_H

#include "instrument/checks/uninit/flow.h"
#include "instrument/checks/uninit/rows.h"

/* Returns one mark for each scalar of a node that has just been evaluated. These functions write
 * declarations, so they must be called between statements. */
const char **marks_of(struct writer *writer, struct node *node);

const char *mark_either(struct writer *writer, const char *a, const char *b);
const char *mark_any(struct writer *writer, const char **marks, size_t count);
const char *mark_all(struct writer *writer, const char **marks, size_t count);

/* That of a result which was computed from the marked value, and so is no plain copy. */
const char *mark_computed(struct writer *writer, const char *mark);

/* That of the pointer and the indices in an lvalue. */
const char *mark_of_address(struct writer *writer, const struct position *position);

/* Those of an lvalue that is read, and those that an update such as += gives it. */
const char **marks_of_lvalue(struct writer *writer, struct node *lvalue);
const char **marks_of_operator(struct writer *writer, struct node *node);

/* Whether an lvalue lies at a fixed place in a private variable, so that naming its cells will do.
 */
bool is_in_fixed_cells(const struct position *position);
const char *cells_name(const struct variable *variable);

/* How many of these scalars' cells can be taken at a time: see rows.h. */
size_t width_in_cells(const struct variable *variable, scalar_array scalars);

/* The array in which a node that has code of its own leaves its marks. */
const char *marks_variable(struct writer *writer, const struct node *node);

/* The marks of a value of this type, as an array holds them. */
const char **marks_in_array(const char *array, const struct type *type);
void put_marks(struct writer *writer, const char *array, const char **marks, size_t count);

/* The variable that gets the value of a node which `is_captured`. */
const char *capture_variable(struct writer *writer, const struct node *node);

/* Writes the test of a mark. `site` is that of the use. */
void put_mark_test(struct writer *writer, const char *mark, int site);

/* Whether an operator's result is settled by one operand being zero, whatever the other is. */
bool zero_settles(const struct node *node);

/* The operand that chooses among the others lane by lane, or NULL. */
struct node *lane_chooser(const struct node *node);

#endif
