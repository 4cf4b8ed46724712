/* Turns the output of `clang -E -dD -dI` into a unit's text and lines. */
#ifndef CLASSERT_INSTRUMENT_EXPANDED_H
#define CLASSERT_INSTRUMENT_EXPANDED_H

#include <jansson.h>

/* Clang finds a program's embedded headers in this folder, which exists only in its memory. */
#define EMBEDDED_FOLDER "/classert-embedded/"

/* Sets the unit's text, names and lines. Adds to the set `entered` the packed path of each file
 * that was included, and to `sought` the packed name of each that had to be searched for. */
void expanded_read(const char *output, json_t *unit, json_t *entered, json_t *sought);

#endif
