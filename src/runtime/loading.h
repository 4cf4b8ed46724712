/* What happens as the library is loaded, so that the host's calls reach one of its entrances. */
#ifndef CLASSERT_RUNTIME_LOADING_H
#define CLASSERT_RUNTIME_LOADING_H

#include <stdbool.h>

/* The host is linked with a loader that has no layers. If we become a layer, it is of a second. */
extern bool loading_is_past_layers;

/* Puts OPENCL_LAYERS back as the host got it, once the loader has read it. */
void loading_restore_layers(void);

/* Keeps the library at this address loaded, and returns its base. We go on calling a loader that
 * the host has closed. */
const void *loading_pin(const void *address);

#endif
