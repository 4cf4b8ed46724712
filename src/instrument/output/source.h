/* The last step: writes the twin's source.
 *
 * The runtime puts these before it, to build one variant:
 *   CLASSERT_KERNEL     the kernel's number, or -1 for all; the rest lose their bodies
 *   CLASSERT_PROOFS_N   32 bits each, one for each guard that the launch has proved
 *   CLASSERT_INLINED    1 to inline the guards, and 0 to call them
 *   CLASSERT_SETTING_K  what the check of kind K has chosen for the launch
 * The source builds without them too, with every kernel and every guard. */
#ifndef CLASSERT_INSTRUMENT_OUTPUT_SOURCE_H
#define CLASSERT_INSTRUMENT_OUTPUT_SOURCE_H

#include "instrument/model/tree.h"

const char *source_write(struct program *program);

#endif
