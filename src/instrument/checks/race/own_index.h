/* Indices that no two work-items share. */
#ifndef CLASSERT_INSTRUMENT_CHECKS_RACE_OWN_INDEX_H
#define CLASSERT_INSTRUMENT_CHECKS_RACE_OWN_INDEX_H

#include "instrument/model/tree.h"

/* Whether the value is get_global_id(0), plus any multiple of get_global_size(0). */
bool is_own_index(const struct function *kernel, const struct node *node);

#endif
