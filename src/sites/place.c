#include "sites/place.h"

const struct schema source_place_schema =
    STRUCT_SCHEMA(struct place, FIELD(struct place, file), FIELD(struct place, line),
                  FIELD(struct place, source));
