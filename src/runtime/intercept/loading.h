/* What happens as the library is loaded, so that the host's calls reach one of its entrances. */
#ifndef CLASSERT_RUNTIME_INTERCEPT_LOADING_H
#define CLASSERT_RUNTIME_INTERCEPT_LOADING_H

/* Puts OPENCL_LAYERS back as the host got it, once the loader has read it. */
void loading_restore_layers(void);

/* Keeps the library that holds this address from being unloaded, and returns its base. A host may
 * dlclose its loader while we still have logs to read through it. */
const void *loading_pin(const void *address);

#endif
