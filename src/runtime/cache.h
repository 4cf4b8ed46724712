/* A cache on disk that is private to its user and bounded in size. An entry holds its whole key and
 * a checksum, so a collision or a damaged file is only a miss. So is every other failure. */
#ifndef CLASSERT_RUNTIME_CACHE_H
#define CLASSERT_RUNTIME_CACHE_H

#include <jansson.h>
#include <stddef.h>

/* `shelf` is a short word that keeps different uses apart. */
json_t *cache_get(const char *shelf, const void *key, size_t size);
void cache_put(const char *shelf, const void *key, size_t size, const json_t *value);

#endif
