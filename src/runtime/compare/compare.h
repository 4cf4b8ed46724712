/* --compare and --verify: once a launch has ended with no fault, runs it again on copies of its
 * input as each reference asks, and says where the results part. The host keeps its own results.
 *
 *   sampling.c     chooses the launches
 *   references.c   runs one against one reference
 *   failures.c     judges a launch that cannot run there
 *   noise.c        says whether rounding explains a difference
 *   hunt.c         traces the work-items behind one
 *   cause.c        looks for a race or an overflow, if no trace shows the place
 *   verdict.c      words its report, with findings.c
 */
#ifndef CLASSERT_RUNTIME_COMPARE_COMPARE_H
#define CLASSERT_RUNTIME_COMPARE_COMPARE_H

#include "runtime/launch/launch.h"

extern const struct tool compare_tool;

/* For `classert test`, between launches: adds a device to the references, in place of the last that
 * was added so. Returns the reference, or NULL if `device` is NULL or the user has named it too. */
const struct reference *compare_also_with(const char *device);

#endif
