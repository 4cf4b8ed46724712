/* Describes types, so that tests and captures can fill values of them, and traces can show them. */
#ifndef CLASSERT_INSTRUMENT_MODEL_LAYOUTS_H
#define CLASSERT_INSTRUMENT_MODEL_LAYOUTS_H

#include "instrument/model/types.h"
#include "sites/table.h"

/* Adds the type and its parts to the table's layouts, once each, and returns its index there. */
unsigned layout_add(struct site_table *table, const struct type *type);

#endif
