#include "sites/footprint.h"

#define F(member) FIELD(THIS, member)

#define THIS struct footprint_entry
const struct schema footprint_schema = ROW_SCHEMA(THIS, F(parameter), F(mode), F(bytes), F(given));
#undef THIS

#define THIS struct reach_entry
const struct schema reach_schema = STRUCT_SCHEMA(THIS, F(order_matters));
