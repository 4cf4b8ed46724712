/* The uninit check: a value that nothing wrote decides a branch or an address, or is stored.
 *
 * Reading such a value is no fault, since programs copy them, or compute with them and drop the
 * result. So each scalar of a value has a mark, a uint that is zero if the value was written, and
 * otherwise says which read it came from. `out[i] = 2 * x` becomes
 *
 *   ({ v = (out[i] = 2 * x); m = the mark of x; if (m) report m's read and this use; v; })
 *
 * Private and local variables keep marks in cells, one for each of their smallest scalars. A buffer
 * has a shadow from the runtime, with one byte for each of its own. Memory that may be written in a
 * way that we cannot follow has neither, and counts as written.
 *
 *   scalars.c   the scalars of a type, and where an lvalue's are
 *   rows.c      keeps the marks of a wide vector together
 *   flow.c      finds what may be unwritten, so that the rest needs no code
 *   marks.c     works out the marks of an expression from those of its operands
 *   accesses.c  loads and stores marks
 *   exchanges.c takes them along with the values that a sub-group exchanges
 *   uses.c      tests them, and hands them to variables and callers
 *   frames.c    declares cells, and passes marks and shadows as hidden arguments
 *
 * OpenCL/uninit/uninit.cl has the device's side. */
#ifndef CLASSERT_INSTRUMENT_CHECKS_UNINIT_UNINIT_H
#define CLASSERT_INSTRUMENT_CHECKS_UNINIT_UNINIT_H

#include "instrument/model/check.h"

extern const struct check uninit_check;

#endif
