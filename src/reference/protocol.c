#include "reference/protocol.h"

#include <stdio.h>

#define F(member) FIELD(THIS, member)
#define N(member, schema) NESTED(THIS, member, schema)

#define THIS struct unit_order
static const struct schema unit =
    STRUCT_SCHEMA(THIS, F(source), F(options), N(headers, ARRAY_OF(source_file_schema)));
#undef THIS

#define THIS struct program_order
static const struct schema program =
    STRUCT_SCHEMA(THIS, F(key), N(units, ARRAY_OF(unit)), F(link_options), F(folder));
#undef THIS

#define THIS struct piece_order
static const struct schema piece =
    STRUCT_SCHEMA(THIS, F(size), F(input), F(results), F(needs_svm), F(image_type),
                  F(channel_order), F(channel_type), F(width), F(height), F(depth), F(array_size));
#undef THIS

#define THIS struct argument_order
static const struct schema argument =
    STRUCT_SCHEMA(THIS, F(type), F(piece), F(start), F(size), F(skipped), F(addressing), F(filter),
                  F(normalized));
#undef THIS

#define THIS struct trace_order
static const struct schema trace =
    STRUCT_SCHEMA(THIS, F(is_for_all), F(item[0]), F(item[1]), F(item[2]), F(stop.sort),
                  F(stop.access), F(stop.object), F(stop.start), F(stop.end));
#undef THIS

#define THIS struct way
static const struct schema way = STRUCT_SCHEMA(THIS, F(is_checked), F(has_noise), F(noise),
                                               N(traces, ARRAY_OF(trace)), F(trace_bytes));
#undef THIS

#define THIS struct launch_order
const struct schema launch_order_schema =
    STRUCT_SCHEMA(THIS, F(choice), F(platform), F(device), N(program, program), F(kernel),
                  N(offset, ARRAY_OF(schema_int64)), N(global, ARRAY_OF(schema_int64)),
                  N(local, ARRAY_OF(schema_int64)), N(pieces, ARRAY_OF(piece)),
                  N(arguments, ARRAY_OF(argument)), F(trace_words), N(way, way));
#undef THIS

#define THIS struct launch_reply
const struct schema launch_reply_schema = STRUCT_SCHEMA(
    THIS, F(news), F(words), F(device), F(limit), F(signal), N(place, source_place_schema),
    N(other_place, source_place_schema), F(kind), N(table, POINTER_TO(site_table_schema)));

/* A pointer to vectors is as good as one to their lanes. */
struct parameter_signature parameter_signature(const struct site_table *table,
                                               const struct parameter_entry *parameter)
{
    struct parameter_signature signature;
    const bool has_size =
        parameter->takes == TAKES_VALUE || (parameter->takes == TAKES_BUFFER && !parameter->lanes);
    snprintf(signature.text, sizeof signature.text, "%d %d %d %lld", parameter->takes,
             parameter->lane_type >= VALUE_FLOAT, parameter->lane_bits,
             has_size ? table->layouts.at[parameter->layout].size : 0);
    return signature;
}
