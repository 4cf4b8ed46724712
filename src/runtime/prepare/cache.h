/* A cache on disk that is private to its user and bounded in size. An entry holds its whole key and
 * a checksum, so a collision or a damaged file is only a miss. So is every other failure. */
#ifndef CLASSERT_RUNTIME_PREPARE_CACHE_H
#define CLASSERT_RUNTIME_PREPARE_CACHE_H

#include "base/schema.h"

/* `category` is a short word that keeps different uses apart. cache_get returns what schema_read
 * does. */
void *cache_get(const char *category, const void *key, size_t size, const struct schema *schema);
void cache_put(const char *category, const void *key, size_t size, const struct schema *schema,
               const void *value);

/* The entries of this category are the only ones that cannot be made again. If their form changes,
 * so must its name. */
#define BINARY_CATEGORY "binary1"

/* A random name, which lasts for as long as the cache has kept every such entry that it was given.
 * When one has to go, they all do. */
struct generation {
    char letters[9];
};

struct generation cache_generation(void);

/* The same for plain bytes. The result is to free. */
void *cache_get_bytes(const char *category, const void *key, size_t size, size_t *value_size);
void cache_put_bytes(const char *category, const void *key, size_t size, const void *value,
                     size_t value_size);

/* Keeps a source as a plain file, for an editor to open. Returns its path to free, or NULL. */
char *cache_save_source(const char *text);

#endif
