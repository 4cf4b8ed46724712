/* Structs that cross a socket between two of our processes: a length, and then that much JSON. */
#ifndef CLASSERT_BASE_MESSAGES_H
#define CLASSERT_BASE_MESSAGES_H

#include "base/schema.h"

/* Returns false if the other side has gone, or for lack of memory. */
bool message_send(int socket, const struct schema *schema, const void *message);

/* For schema_drop; or NULL at the end of the stream. */
void *message_receive(int socket, const struct schema *schema);

#endif
