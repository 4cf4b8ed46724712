#include "sites/trace.h"

#define F(member) FIELD(THIS, member)
#define N(member, schema) NESTED(THIS, member, schema)

#define THIS struct statement_entry
static const struct schema statement =
    STRUCT_SCHEMA(THIS, N(place, source_place_schema), F(last_line), F(function), F(sort), F(text),
                  F(at), F(loop_start), F(loop_end), N(reads, ARRAY_OF(schema_int32)),
                  N(declares, ARRAY_OF(schema_int32)));
#undef THIS

#define THIS struct value_entry
static const struct schema value =
    STRUCT_SCHEMA(THIS, F(statement), F(role), F(mode), F(text), F(pattern), F(layout),
                  F(index_layout), F(is_truth), F(is_pointer), F(half_rounding), F(root),
                  F(plain_root), F(root_size), F(touched), F(holder), F(variable), F(is_set_once));
#undef THIS

#define THIS struct trace_table
const struct schema trace_table_schema =
    STRUCT_SCHEMA(THIS, N(statements, ARRAY_OF(statement)), N(values, ARRAY_OF(value)));
