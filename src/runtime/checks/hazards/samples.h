/* Copies of some of the host's memory, by which a later change to it is found. This module needs no
 * lock, but for sample_compare. */
#ifndef CLASSERT_RUNTIME_CHECKS_HAZARDS_SAMPLES_H
#define CLASSERT_RUNTIME_CHECKS_HAZARDS_SAMPLES_H

#include "runtime/objects/area.h"

/* How many bytes the sample of an area has. */
size_t sample_size(const struct area *area);

/* Returns false if the memory cannot be read. */
bool sample_take(const struct area *area, unsigned char *sample);

enum sample_state { SAMPLE_SAME, SAMPLE_CHANGED, SAMPLE_FREED };

/* Looks only for a change to the addresses in `within`, and sets *offset to the first, counted from
 * the area's start. A sample that cannot be compared counts as the same. */
enum sample_state sample_compare(const struct area *area, const unsigned char *sample,
                                 struct span within, uint64_t *offset);

#endif
