/* Finds a file's tests: its //@ test comments, and its kernels that are called test_*. */
#ifndef CLASSERT_TESTER_LISTING_H
#define CLASSERT_TESTER_LISTING_H

#include "tester/builds.h"
#include "tester/protocol.h"

/* In the order of their lines. They are in the script's pool. */
entry_array listing_make(struct builder *builder);

#endif
