/* A struct and all that it points to, as one block of bytes in this machine's own layout.
 *
 * This is for a large value that every run takes from the cache. A site table's JSON takes twenty
 * times as long to parse, which is longer than a driver needs to find the whole program. */
#ifndef CLASSERT_BASE_FLAT_H
#define CLASSERT_BASE_FLAT_H

#include "base/schema.h"

/* Returns the block, to free, or NULL for lack of memory. The value must be from schema_read, so
 * that it has no pointer that the schema does not list. */
void *flat_write(const struct schema *schema, const void *value, size_t *size);

/* Returns what schema_read does. A block that was written with another layout gives NULL. */
void *flat_read(const struct schema *schema, const void *block, size_t size);

#endif
