/* The words by which a recording's line says which launch it is of. */
#ifndef CLASSERT_RUNTIME_RECORDING_HEADING_H
#define CLASSERT_RUNTIME_RECORDING_HEADING_H

#include "recording/lines.h"
#include "runtime/launch.h"

/* Sets the line's members up to `host`. Test the pool for lack of memory. Hold no lock. */
void heading_write(struct recorded_launch *line, const struct launch *launch, struct pool *pool);

/* A copy with "_" for each space. */
const char *heading_word(const char *text, struct pool *pool);

/* The device's name and its driver's version, as lasting text; or NULL. */
const char *heading_device(cl_device_id device);

#endif
