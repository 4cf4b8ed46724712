/* A global pointer whose object is not known must still lie in one of its kernel's buffers, unless
 * the program may have got it from outside the launch. With shared virtual memory, a host can hand
 * over any address of its own as data, and with fine-grained system SVM it makes no call
 * to say so. */
#ifndef CLASSERT_INSTRUMENT_ANALYSIS_WORLD_H
#define CLASSERT_INSTRUMENT_ANALYSIS_WORLD_H

#include "instrument/model/tree.h"

/* Whether the program may have pointers to what is not among a kernel's arguments. */
bool world_is_open(const struct program *program);

#endif
