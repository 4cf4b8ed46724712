/* What happens as the library is loaded, so that the host's calls reach one of its entrances. */
#ifndef CLASSERT_RUNTIME_INTERCEPT_LOADING_H
#define CLASSERT_RUNTIME_INTERCEPT_LOADING_H

#include <stdbool.h>

/* True if the host is linked with a loader that has no layers, such as CUDA's. Its calls then reach
 * us only through our exported symbols, even if some other loader in the process makes us a layer.
 */
extern bool host_loader_lacks_layers;

/* Puts OPENCL_LAYERS back as the host got it, once the loader has read it. */
void loading_restore_layers(void);

/* Keeps the library that holds this address from being unloaded, and returns its base. A host may
 * dlclose its loader while we still have logs to read through it. */
const void *loading_pin(const void *address);

#endif
