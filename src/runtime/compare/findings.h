/* The parts that all reports of a comparison share. */
#ifndef CLASSERT_RUNTIME_COMPARE_FINDINGS_H
#define CLASSERT_RUNTIME_COMPARE_FINDINGS_H

#include "runtime/replay/difference.h"

/* A fault at the kernel's name, with the host's line, the range and the scalar arguments. */
struct fault launch_fault(const struct replay *replay, enum kind kind);

/* Such as "cells[3].x", or "image(4, 2).y". */
const char *spot_name(struct fault *fault, const struct replay *replay,
                      const struct difference *difference, struct spot spot);

/* Adds the buffer, its map, and notes on its first difference and its largest. `there` follows the
 * other side's values, as in "3 here, and 4 there". */
void fault_add_difference(struct fault *fault, const struct replay *replay,
                          const struct difference *difference, const char *there);

#endif
