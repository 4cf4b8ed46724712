/* --print-at and --assert-at. Each becomes the marker that assert.cl would have left, and is put
 * into the preprocessed text. So the source needs no #include, and NDEBUG changes nothing.
 *
 *   if (c) x = 1;      if (c) { __classert_print(0, "p = {a = ", (p).a, "}"); x = 1; }
 *
 * Each is first tried by itself, so that a mistake in one spoils neither the others nor the checks.
 *
 *   places.c     finds the statements that an insertion goes before
 *   expand.c     expands the macros that are defined there
 *   effects.c    looks for side effects
 *   markers.c    writes the markers
 *   edits.c      puts text into a unit */
#ifndef CLASSERT_INSTRUMENT_INSERT_INSERT_H
#define CLASSERT_INSTRUMENT_INSERT_INSERT_H

#include "sites/protocol.h"

/* Returns the unit with those of the insertions that it can have. What came of each is added to the
 * answer. */
const struct preprocessed *insert(const struct request *request, const struct preprocessed *unit,
                                  insertion_array insertions, struct answer *answer);

#endif
