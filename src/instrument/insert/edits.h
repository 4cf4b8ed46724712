/* Puts new lines into a unit. Every old line keeps the file and the number that reports give it. */
#ifndef CLASSERT_INSTRUMENT_INSERT_EDITS_H
#define CLASSERT_INSTRUMENT_INSERT_EDITS_H

#include "instrument/model/unit.h"

/* `text` goes at the offset, and counts as a part of the unit's line with the index `line`. At one
 * offset, a closing brace comes first, and the rest in the order of adding. */
void edit_add(struct list *edits, unsigned offset, size_t line, const char *text);

const struct preprocessed *edits_apply(const struct unit *unit, struct list edits);

#endif
