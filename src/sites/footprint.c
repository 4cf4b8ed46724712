#include "sites/footprint.h"

#define F(member) FIELD(struct footprint_entry, member)

const struct schema footprint_schema =
    ROW_SCHEMA(struct footprint_entry, F(parameter), F(mode), F(bytes), F(given));
