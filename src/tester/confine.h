/* A capture may come from a stranger, so it must not make us or the compiler read a file that is
 * outside its folder. */
#ifndef CLASSERT_TESTER_CONFINE_H
#define CLASSERT_TESTER_CONFINE_H

#include "tester/reader.h"

/* The real path of a plain file in the test's folder or below it. Any other is a mistake. */
const char *confine_path(struct reader *reader, const char *name);

/* The text of a capture's source. It is a mistake if this, or a header that it reaches, includes
 * anything but assert.cl and its neighbours, by their plain names. */
const char *confine_source(struct reader *reader, const char *name);

#endif
