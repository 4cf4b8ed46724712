/* From a unit to its twin and its site table. */
#ifndef CLASSERT_INSTRUMENT_INSTRUMENT_H
#define CLASSERT_INSTRUMENT_INSTRUMENT_H

#include <jansson.h>

/* Adds "twin" and "table" to the answer. See main.c. */
void instrument(const json_t *request, const json_t *unit, json_t *answer);

#endif
