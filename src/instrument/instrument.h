/* From a preprocessed program to its twin and its site table. */
#ifndef CLASSERT_INSTRUMENT_INSTRUMENT_H
#define CLASSERT_INSTRUMENT_INSTRUMENT_H

#include "sites/protocol.h"

/* Sets the answer's `twin` and `table`. */
void instrument(const struct request *request, const struct preprocessed *unit,
                struct answer *answer);

#endif
