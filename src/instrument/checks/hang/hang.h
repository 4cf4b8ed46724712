/* The hang check, which is on with --timeout. */
#ifndef CLASSERT_INSTRUMENT_CHECKS_HANG_HANG_H
#define CLASSERT_INSTRUMENT_CHECKS_HANG_HANG_H

#include "instrument/model/check.h"

extern const struct check hang_check;

#endif
