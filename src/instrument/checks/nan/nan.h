/* The nan check: an operation makes NaN or infinity out of finite operands, and that value is then
 * used: stored outside private memory, compared, or converted to an integer.
 *
 * Making one is no fault, since programs compute a term and then drop it. So the operation, its
 * maker, only becomes a suspect: its site and operands are kept in private memory. Each holder
 * of floating-point values, such as a variable, has a mark there too: the set of the suspects that
 * its value came from. `x = a / b; out[i] = x` becomes
 *
 *   x = ({ v = a / b; if (v is not finite) mark of x = marks of a and b, or a new suspect; v; });
 *   out[i] = ({ if (any suspect && x is not finite) report the suspects in the mark of x; x; })
 *
 * A mark is looked at only while its value is not finite. So a finite value need not clear it, and
 * a work-item that makes no such value never touches a mark.
 *
 *   holders.c  finds which variables share a holder, and which cannot be followed
 *   routes.c   finds where each value goes, as a list of steps
 *   uses.c     says which operations use a value
 *   steps.c    writes the steps
 *   nan.c      keeps the steps that lie between a maker and a use, and numbers the holders
 *   pure.c     finds the statements that can run twice
 *   sprints.c  chooses rows of those, which first run with no tests
 *   reruns.c   writes their second run, for when the first has left a value that is not finite
 *
 * OpenCL/nan/nan.cl has the device's side. */
#ifndef CLASSERT_INSTRUMENT_CHECKS_NAN_NAN_H
#define CLASSERT_INSTRUMENT_CHECKS_NAN_NAN_H

#include "instrument/model/check.h"

extern const struct check nan_check, sprint_check;

#endif
