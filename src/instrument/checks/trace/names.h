/* What a trace calls an access. The name is a pattern, which the host fills in with the object and
 * the indices that the device has recorded: `p[i].rows[j].x` has the pattern "@.rows[#].x". */
#ifndef CLASSERT_INSTRUMENT_CHECKS_TRACE_NAMES_H
#define CLASSERT_INSTRUMENT_CHECKS_TRACE_NAMES_H

#include "instrument/checks/memory/access.h"
#include "sites/trace.h"

void name_access(const struct program *program, struct value_entry *value,
                 const struct access *access);

/* The same for a call that reads or writes a pixel. Returns its coordinates, or NULL. */
struct node *name_pixel(const struct program *program, struct value_entry *value,
                        const struct node *call);

/* How many lanes of those coordinates say where the pixel is. */
int coordinate_count(const struct node *coordinates);

#endif
