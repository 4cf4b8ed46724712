#include "tester/protocol.h"

#define F(member) FIELD(THIS, member)
#define N(member, schema) NESTED(THIS, member, schema)

#define THIS struct entry
static const struct schema entry = STRUCT_SCHEMA(THIS, F(name), F(line), F(stage), F(sort));
#undef THIS

#define THIS struct order
const struct schema order_schema =
    STRUCT_SCHEMA(THIS, F(path), F(device), N(flags, ARRAY_OF(schema_text)), F(live), F(strict),
                  F(earlier_device), N(entry, POINTER_TO(entry)), F(marks));
#undef THIS

#define THIS struct reply
const struct schema reply_schema =
    STRUCT_SCHEMA(THIS, F(news), F(refusal), N(entries, ARRAY_OF(entry)), F(failed), F(spent),
                  F(skipped), F(marks));
