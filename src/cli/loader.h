/* The CUDA toolkit's OpenCL loader ignores layers, and often comes first. A host that opens the
 * loader itself is then out of our reach, unless it gets another one. */
#ifndef CLASSERT_CLI_LOADER_H
#define CLASSERT_CLI_LOADER_H

/* The loader that programs get, or NULL. */
const char *loader_in_use(void);

/* The system's loader if it has layers, to free; or NULL. */
char *loader_with_layers(void);

#endif
