/* Reads what a buffer is to hold, or is expected to: a list, a pattern or a file. */
#ifndef CLASSERT_TESTER_CONTENTS_H
#define CLASSERT_TESTER_CONTENTS_H

#include "data/npy.h"
#include "tester/reader.h"

struct contents {
    struct bytes bytes; /* in the reader's pool; `at` is NULL for unset[N] */
    bool is_start;      /* the list ended with "...", so these are only the first elements */
};

/* Returns false, having read nothing, if something else is next. */
bool contents_read(struct reader *reader, struct element element, struct contents *contents);

#endif
