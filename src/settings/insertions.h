/* What --print-at and --assert-at ask for: FILE:LINE:EXPRESSION. */
#ifndef CLASSERT_SETTINGS_INSERTIONS_H
#define CLASSERT_SETTINGS_INSERTIONS_H

#include "sites/kinds.h"

struct insertion_request {
    enum kind kind; /* KIND_PRINT or KIND_ASSERT */
    char *file;
    char *path; /* the file, from the folder of the run */
    unsigned line;
    char *expression;
    char *text; /* the option and its expression, for messages */
    struct insertion_request *next;
};

/* The latest request comes first. Returns NULL, or a message to free. */
char *insertion_requests_add(struct insertion_request **list, enum kind kind, const char *text,
                             const char *folder);
void insertion_requests_free(struct insertion_request *list);

#endif
