#include "tester/protocol.h"

#include "base/text.h"
#include "tester/memory.h"

#include <stdlib.h>
#include <sys/socket.h>

#define F(member) FIELD(THIS, member)
#define N(member, schema) NESTED(THIS, member, schema)

#define THIS struct entry
static const struct schema entry = STRUCT_SCHEMA(THIS, F(name), F(line), F(stage), F(sort));
#undef THIS

#define THIS struct order
const struct schema order_schema =
    STRUCT_SCHEMA(THIS, F(path), F(device), N(flags, ARRAY_OF(schema_text)), F(live), F(strict),
                  F(shares_results), N(entry, POINTER_TO(entry)), F(marks));
#undef THIS

#define THIS struct reply
const struct schema reply_schema =
    STRUCT_SCHEMA(THIS, F(news), F(refusal), N(entries, ARRAY_OF(entry)), F(failed), F(spent),
                  F(skipped), F(marks));

bool message_send(int descriptor, const struct schema *schema, const void *message)
{
    char *json = must(schema_write(schema, message)), *line = must(text_format("%s\n", json));
    bool sent = send(descriptor, line, strlen(line), MSG_NOSIGNAL) == (ssize_t)strlen(line);
    free(line);
    free(json);
    return sent;
}

void *message_receive(FILE *in, const struct schema *schema)
{
    char *line = NULL;
    size_t room;
    ssize_t length = getline(&line, &room, in);
    void *message = length > 0 ? schema_read(schema, line, (size_t)length) : NULL;
    free(line);
    return message;
}
