/* Steps through source text, where libclang has no token to offer. */
#ifndef CLASSERT_INSTRUMENT_MODEL_SCAN_H
#define CLASSERT_INSTRUMENT_MODEL_SCAN_H

#include <stddef.h>

/* The length of the identifier or number at `text`. */
size_t word_length(const char *text);

/* Steps over one character, or over a comment, literal or escaped line end. */
const char *source_skip(const char *at);

#endif
