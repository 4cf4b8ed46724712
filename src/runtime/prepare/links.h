/* Kernels that use the functions or variables of another unit. Each unit is instrumented by itself
 * when it is compiled. Where that leaves a kernel unchecked, the linked units are instrumented
 * again, together. */
#ifndef CLASSERT_RUNTIME_PREPARE_LINKS_H
#define CLASSERT_RUNTIME_PREPARE_LINKS_H

#include "runtime/prepare/twin.h"

/* Replaces the twins of a linked program's units with one for each device, if that is needed and
 * can be done. Otherwise they stay, and say why their kernels are not checked. */
void links_join(struct twin **twins);

/* For a twin of several units. NULL for lack of memory. */
struct instrumented *links_instrument_again(const struct twin *whole, unsigned checks);

#endif
