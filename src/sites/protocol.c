#include "sites/protocol.h"

#define F(member) FIELD(THIS, member)
#define N(member, schema) NESTED(THIS, member, schema)

#define THIS struct source_file
const struct schema source_file_schema = STRUCT_SCHEMA(THIS, F(name), F(text), F(on_disk));
#undef THIS

#define THIS struct include_line
static const struct schema include = ROW_SCHEMA(THIS, F(file), F(line), F(name));
#undef THIS

#define THIS struct definition
static const struct schema definition = ROW_SCHEMA(THIS, F(line), F(text));
#undef THIS

#define THIS struct preprocessed
const struct schema preprocessed_schema = STRUCT_SCHEMA(
    THIS, F(text), N(language, ARRAY_OF(schema_text)), N(names, ARRAY_OF(schema_text)),
    N(lines, ARRAY_OF(schema_int32)), N(files, ARRAY_OF(source_file_schema)),
    N(includes, ARRAY_OF(include)), N(definitions, ARRAY_OF(definition)), F(printed_size_bits));
#undef THIS

#define THIS struct line_part
static const struct schema part = STRUCT_SCHEMA(THIS, F(line), F(before), F(through));
#undef THIS

#define THIS struct insertion
static const struct schema insertion =
    STRUCT_SCHEMA(THIS, F(kind), F(file), F(line), F(expression), N(in_program, ARRAY_OF(part)));
#undef THIS

#define THIS struct insertion_outcome
static const struct schema outcome = STRUCT_SCHEMA(THIS, F(number), F(has_code), F(refusal));
#undef THIS

#define THIS struct linked_unit
static const struct schema linked = STRUCT_SCHEMA(THIS, N(unit, POINTER_TO(preprocessed_schema)),
                                                  F(name), N(insertions, ARRAY_OF(insertion)));
#undef THIS

#define THIS struct preprocessor_option
static const struct schema option = STRUCT_SCHEMA(THIS, F(flag), F(value), F(quoted), F(in_doubt));
#undef THIS

#define THIS struct device_macro
static const struct schema macro = ROW_SCHEMA(THIS, F(name), F(value));
const struct schema macro_array_schema = {SCHEMA_ARRAY, sizeof(macro_array), &macro, NULL};
#undef THIS

#define THIS struct request
const struct schema request_schema = STRUCT_SCHEMA(
    THIS, F(checks), F(separate), F(argument_room), N(insertions, ARRAY_OF(insertion)),
    N(unit, POINTER_TO(preprocessed_schema)), N(linked, ARRAY_OF(linked)), F(source),
    N(headers, ARRAY_OF(source_file_schema)), F(assert_header), N(preprocessor, ARRAY_OF(option)),
    F(single_precision), N(extensions, ARRAY_OF(schema_text)), F(address_bits),
    N(macros, macro_array_schema));
#undef THIS

#define THIS struct answer
const struct schema answer_schema = STRUCT_SCHEMA(
    THIS, F(error), N(missing_macros, ARRAY_OF(schema_text)),
    N(unit, POINTER_TO(preprocessed_schema)), F(twin), N(table, POINTER_TO(site_table_schema)),
    N(insertions, ARRAY_OF(outcome)), N(absent, ARRAY_OF(schema_text)), F(changeable));
