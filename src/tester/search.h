/* Finds the test files in a folder. */
#ifndef CLASSERT_TESTER_SEARCH_H
#define CLASSERT_TESTER_SEARCH_H

#include "base/pool.h"
#include "sites/protocol.h"

/* Adds a file as it is. For a folder, adds each .cl file in or below it that may have tests, by
 * name. Returns NULL, or a message in the pool. */
const char *search_tests(const char *path, text_array *files, struct pool *pool);

#endif
