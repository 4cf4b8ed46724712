/* How the site table travels from the instrumenter to the runtime. */
#include "sites/table.h"

#define F(member) FIELD(THIS, member)
#define N(member, schema) NESTED(THIS, member, schema)

#define THIS struct recorded_value
static const struct schema value =
    STRUCT_SCHEMA(THIS, F(name), F(type), F(lanes), F(evaluated_bit));
#undef THIS

#define THIS struct message_piece
static const struct schema piece = STRUCT_SCHEMA(THIS, F(text), F(format), F(value), F(bits));
#undef THIS

#define THIS struct site
static const struct schema site = STRUCT_SCHEMA(
    THIS, F(kind), N(place, source_place_schema), F(function), F(message), F(note), F(access),
    F(is_atomic), F(gap_in), F(doubts), F(words), N(values, ARRAY_OF(value)),
    N(pieces, ARRAY_OF(piece)), N(operands, ARRAY_OF(value)));
#undef THIS

#define THIS struct object_entry
static const struct schema object =
    STRUCT_SCHEMA(THIS, F(name), F(role), F(element), F(plain_element), F(element_size),
                  N(strides, ARRAY_OF(schema_int64)), F(function), F(cell_size));
#undef THIS

#define THIS struct call_entry
static const struct schema call =
    STRUCT_SCHEMA(THIS, F(caller), F(first_path), N(place, source_place_schema));
#undef THIS

#define THIS struct function_entry
static const struct schema function = STRUCT_SCHEMA(THIS, F(name), N(calls, ARRAY_OF(call)));
#undef THIS

#define THIS struct member_entry
static const struct schema member = STRUCT_SCHEMA(THIS, F(name), F(offset), F(layout));
#undef THIS

#define THIS struct layout_entry
static const struct schema layout = STRUCT_SCHEMA(THIS, F(name), F(form), F(size), F(count),
                                                  F(element), N(members, ARRAY_OF(member)));
#undef THIS

#define THIS struct parameter_entry
static const struct schema parameter =
    STRUCT_SCHEMA(THIS, F(name), F(type), F(takes), F(layout), F(size), F(integer), F(steers),
                  F(is_stored_in), F(stored_layout), F(lane_type), F(lane_bits), F(lanes));
#undef THIS

#define THIS struct guard_entry
static const struct schema guard =
    ROW_SCHEMA(THIS, F(proof), F(term), F(weight), F(role), F(proved_by));
#undef THIS

#define THIS struct object_use
static const struct schema use = ROW_SCHEMA(THIS, F(parameter), F(bytes), F(shift), F(flags));
#undef THIS

#define THIS struct check_entry
static const struct schema check =
    STRUCT_SCHEMA(THIS, F(kind), F(flags), F(starts_inlined), F(arguments), F(argument_bytes),
                  N(objects, ARRAY_OF(use)));
#undef THIS

#define THIS struct format_entry
static const struct schema format =
    STRUCT_SCHEMA(THIS, N(place, source_place_schema), F(function), F(message));
#undef THIS

#define THIS struct kernel_entry
static const struct schema kernel = STRUCT_SCHEMA(
    THIS, F(name), N(place, source_place_schema), N(parameters, ARRAY_OF(parameter)), F(body_start),
    F(body_end), F(registers), F(why_unchecked), F(has_assert_params), F(calls_printf),
    F(needs_twin), F(lacks_room), F(has_barrier), F(has_sub_groups), F(has_several_images),
    F(idle_axes), N(wrong_formats, ARRAY_OF(format)), F(has_reals), F(sees_groups), F(local_bytes),
    F(shows_width), F(size), N(guards, ARRAY_OF(guard)), N(footprints, ARRAY_OF(footprint_schema)),
    N(terms, ARRAY_OF(term_schema)), N(reach, reach_schema), N(checks, ARRAY_OF(check)));
#undef THIS

#define THIS struct problem_entry
static const struct schema problem =
    STRUCT_SCHEMA(THIS, N(place, source_place_schema), F(message), F(gap_in));
#undef THIS

#define THIS struct access_counts
static const struct schema accesses =
    STRUCT_SCHEMA(THIS, F(checked), F(at_launch), F(proved), F(unknown));
#undef THIS

#define THIS struct site_table
const struct schema site_table_schema = STRUCT_SCHEMA(
    THIS, N(sites, ARRAY_OF(site)), N(objects, ARRAY_OF(object)), N(layouts, ARRAY_OF(layout)),
    N(functions, ARRAY_OF(function)), N(kernels, ARRAY_OF(kernel)), N(problems, ARRAY_OF(problem)),
    F(proofs), F(stateful), N(accesses, accesses), N(trace, POINTER_TO(trace_table_schema)));
