#include "settings/traces.h"

#include "base/text.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <utlist.h>

static char *read_launch(struct trace_request *request, const char *text)
{
    request->launch = !strcmp(text, "first")  ? TRACE_FIRST
                      : !strcmp(text, "last") ? TRACE_LAST
                                              : TRACE_BY_NUMBER;
    return request->launch == TRACE_BY_NUMBER ? launches_read(&request->launches, "--trace", text)
                                              : NULL;
}

static char *read_element(struct trace_request *request, const char *text)
{
    char digits[20];
    int length = 0;
    if (sscanf(text, "%m[A-Za-z0-9_][%19[0-9]]%n", &request->parameter, digits, &length) < 2 ||
        !length || text[length])
        return text_format("--trace: \"%s\" is no work-item, such as 37x5, and no element, such as "
                           "out[17]",
                           text);
    request->index = strtoull(digits, NULL, 10);
    return NULL;
}

char *trace_requests_add(struct trace_request **list, const char *text)
{
    const char *colon = strchr(text, ':');
    if (!colon)
        return text_format("--trace: \"%s\" is neither fault nor LAUNCH:ITEM, such as 12:37x5",
                           text);
    struct trace_request *request = calloc(1, sizeof *request);
    if (request)
        LL_APPEND(*list, request);
    char *launch =
        request && (request->text = strdup(text)) ? strndup(text, (size_t)(colon - text)) : NULL;
    char *error = launch ? read_launch(request, launch) : strdup(strerror(ENOMEM));
    free(launch);
    if (!launch || error)
        return error;
    return isdigit((unsigned char)colon[1])
               ? selection_read(&request->items, "--trace", 3, colon + 1)
               : read_element(request, colon + 1);
}

void trace_requests_free(struct trace_request *list)
{
    struct trace_request *request, *following;
    LL_FOREACH_SAFE (list, request, following) {
        selection_free(request->launches);
        selection_free(request->items);
        free(request->parameter);
        free(request->text);
        free(request);
    }
}
