/* Follows pointers through private memory: structs, arrays, and variables whose address is taken.
 *
 * Beside each such variable lies an array of entries, one for each place where a pointer could be.
 * An entry has the pointer that was last stored there, and its object. The variable's own object
 * leads to its entries, so they are found through any pointer to it, in any function.
 *
 * A pointer that is read gets its entry's object only if it still equals the entry's pointer. So a
 * write that we cannot follow, such as a copy byte by byte, only makes its origin unknown.
 * OpenCL/kept.cl has the device's side. */
#ifndef CLASSERT_INSTRUMENT_WRITER_KEPT_H
#define CLASSERT_INSTRUMENT_WRITER_KEPT_H

#include "instrument/writer/companions.h"

#define RESULT_ENTRIES "classert_result_entries"

/* Whether a function stores a pointer in private memory, or returns a struct with one. */
bool kept_is_changed_by(const struct function *function);

/* Writes the declaration of empty entries for a value of this type. */
void kept_declare(FILE *out, const char *name, const struct type *type);

/* Call this before `value` is written. Returns new entries, which its evaluation fills in. */
const char *kept_entries_for(struct writer *writer, struct node *value);

/* Writes a node whose origin is FROM_KEPT, and sets the companion to its object. */
void kept_put_pointer(struct writer *writer, struct node *node, const char *companion);

/* The first writes a value that has entries to fill in, and the second an operation that changes
 * kept pointers. Each returns false if the node is still to be written. */
bool kept_put_value(struct writer *writer, struct node *node);
bool kept_put_store(struct writer *writer, struct node *node);

#endif
