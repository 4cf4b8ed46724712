/* The first step: preprocess a program as its device would. */
#ifndef CLASSERT_INSTRUMENT_PREPROCESS_H
#define CLASSERT_INSTRUMENT_PREPROCESS_H

#include <jansson.h>

/* Adds to the answer either "need", or "unit", "absent" and "changeable". See main.c. */
void preprocess(const json_t *request, json_t *answer);

#endif
