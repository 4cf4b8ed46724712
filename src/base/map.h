/* uthash, without its exit() for lack of memory. */
#ifndef CLASSERT_BASE_MAP_H
#define CLASSERT_BASE_MAP_H

#define HASH_NONFATAL_OOM 1
#include <uthash.h>

/* After HASH_ADD: whether there was room. */
#define HASH_ADDED(item) ((item)->hh.tbl != NULL)

#endif
