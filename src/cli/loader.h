/* The CUDA toolkit's OpenCL loader ignores layers, and often comes first. */
#ifndef CLASSERT_CLI_LOADER_H
#define CLASSERT_CLI_LOADER_H

/* The path of the loader that programs get, if it has no layers; or NULL. */
const char *loader_without_layers(void);

#endif
