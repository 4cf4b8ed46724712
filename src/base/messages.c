#include "base/messages.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

/* A host's signal handler may cut either call short. */
static bool transfer(int socket, void *bytes, size_t size, bool sends)
{
    for (char *at = bytes; size;) {
        const ssize_t done = TEMP_FAILURE_RETRY(sends ? send(socket, at, size, MSG_NOSIGNAL)
                                                      : recv(socket, at, size, 0));
        if (done <= 0)
            return false;
        at += done;
        size -= (size_t)done;
    }
    return true;
}

bool message_send(int socket, const struct schema *schema, const void *message)
{
    char *json = schema_write(schema, message);
    size_t size = json ? strlen(json) : 0;
    const bool is_sent =
        json && transfer(socket, &size, sizeof size, true) && transfer(socket, json, size, true);
    free(json);
    return is_sent;
}

void *message_receive(int socket, const struct schema *schema)
{
    size_t size;
    char *json = transfer(socket, &size, sizeof size, false) ? malloc(size) : NULL;
    void *message =
        json && transfer(socket, json, size, false) ? schema_read(schema, json, size) : NULL;
    free(json);
    return message;
}
