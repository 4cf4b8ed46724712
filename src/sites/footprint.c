#include "sites/footprint.h"

#define F(member) FIELD(THIS, member)
#define N(member, schema) NESTED(THIS, member, ARRAY_OF(schema))

#define THIS struct footprint_entry
const struct schema footprint_schema = ROW_SCHEMA(THIS, F(parameter), F(mode), F(bytes), F(given));
#undef THIS

#define THIS struct term
const struct schema term_schema =
    ROW_SCHEMA(THIS, F(op), F(n), F(operand[0]), F(operand[1]), F(operand[2]));
#undef THIS

#define THIS struct field_entry
static const struct schema field = ROW_SCHEMA(THIS, F(parameter), F(offset), F(type));
#undef THIS

#define THIS struct formula_entry
static const struct schema formula = ROW_SCHEMA(THIS, F(parameter), F(mode), F(is_atomic),
                                                F(offset), F(size), F(given), F(only), F(sure));
#undef THIS

#define THIS struct reach_entry
const struct schema reach_schema =
    STRUCT_SCHEMA(THIS, N(formulas, formula), N(fields, field), N(terms, term_schema),
                  F(has_atomics), F(order_matters));
