/* The last step: writes the twin's source.
 *
 * The runtime may put these before it, to build a leaner variant for one kernel:
 *   CLASSERT_VARIANT    the kernel's number; the other kernels lose their bodies
 *   CLASSERT_PROOFS_N   32 bits each, one for each guard that the launch has proved */
#ifndef CLASSERT_INSTRUMENT_OUTPUT_SOURCE_H
#define CLASSERT_INSTRUMENT_OUTPUT_SOURCE_H

#include "instrument/model/tree.h"

const char *source_write(struct program *program);

#endif
