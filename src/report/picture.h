/* Which work-items of a launch have failed at a site, for --html. A picture divides the launch into
 * a grid of cells, and a work-group into another, and counts the failures in each cell. */
#ifndef CLASSERT_REPORT_PICTURE_H
#define CLASSERT_REPORT_PICTURE_H

#include "report/fault.h"

#include <jansson.h>

/* The grids as a twin takes them: see sites/layout.h. `local` may be NULL. */
struct picture_grids {
    uint32_t launch, group;
} picture_grids(unsigned dimensions, const size_t *global, const size_t *local);

/* Adds a slot's picture to the fault's, if the log has one. */
void picture_read(struct fault *fault, const uint32_t *log, uint32_t slot);

/* Adds the fault's grids to its record, as `in_launch` and `in_group`. Each has the work-items'
 * `size`, `offset` and `per_cell`, and lists the `cells` that have failures, as [x, y, z, count].
 * Returns false for lack of memory. */
bool picture_add_to(json_t *record, const struct fault *fault);

#endif
