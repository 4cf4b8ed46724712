/* What --trace asks for, other than "fault": LAUNCH:ITEM or LAUNCH:PARAMETER[INDEX]. */
#ifndef CLASSERT_SETTINGS_TRACES_H
#define CLASSERT_SETTINGS_TRACES_H

#include "settings/selection.h"

struct trace_request {
    char *text; /* as the user wrote the request */
    enum { TRACE_BY_NUMBER, TRACE_FIRST, TRACE_LAST } launch;
    struct selection *launches; /* only for TRACE_BY_NUMBER */

    /* Either these work-items, or the one that writes an element of this parameter's buffer. */
    struct selection *items;
    char *parameter;
    uint64_t index;

    struct trace_request *next;
};

/* Returns NULL, or a message to free. */
char *trace_requests_add(struct trace_request **list, const char *text);
void trace_requests_free(struct trace_request *list);

#endif
