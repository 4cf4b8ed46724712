#include "settings/insertions.h"

#include "base/text.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <utlist.h>

/* The first colon that a number and another colon follow, or NULL. Both the file and the expression
 * may have colons too. */
static const char *find_line(const char *text, unsigned *line, int *length)
{
    for (char digits[10]; (text = strchr(text, ':')); text++) {
        *length = 0;
        if (sscanf(text, ":%9[0-9]:%n", digits, length) == 1 && *length) {
            *line = (unsigned)strtoul(digits, NULL, 10);
            return text;
        }
    }
    return NULL;
}

static void request_free(struct insertion_request *request)
{
    if (!request)
        return;
    free(request->file);
    free(request->path);
    free(request->expression);
    free(request->text);
    free(request);
}

char *insertion_requests_add(struct insertion_request **list, enum kind kind, const char *text,
                             const char *folder)
{
    const char *option = kind == KIND_PRINT ? "--print-at" : "--assert-at";
    unsigned line;
    int length;
    const char *colon = find_line(text, &line, &length);
    const char *expression = colon ? colon + length + strspn(colon + length, " \t") : "";
    if (!*expression || colon == text || !line)
        return text_format("%s: \"%s\" is not FILE:LINE:EXPRESSION, such as blur.cl:12:%s", option,
                           text, kind == KIND_PRINT ? "sum" : "sum>=0");
    if (strpbrk(expression, "\r\n"))
        return text_format("%s: the expression must be on one line", option);
    struct insertion_request *request = calloc(1, sizeof *request);
    if (!request || !(request->file = strndup(text, (size_t)(colon - text))) ||
        !(request->path =
              *text == '/' ? strdup(request->file) : text_format("%s/%s", folder, request->file)) ||
        !(request->expression = strdup(expression)) ||
        !(request->text = text_format("%s %s", option, expression))) {
        request_free(request);
        return strdup(strerror(ENOMEM));
    }
    request->kind = kind;
    request->line = line;
    LL_PREPEND(*list, request);
    return NULL;
}

void insertion_requests_free(struct insertion_request *list)
{
    struct insertion_request *request, *following;
    LL_FOREACH_SAFE (list, request, following)
        request_free(request);
}
