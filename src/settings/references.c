#include "settings/references.h"

#include "base/text.h"

#include <errno.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <utlist.h>

static char *add(struct reference **list, enum reference_sort sort, const char *text)
{
    struct reference *reference;
    LL_FOREACH (*list, reference)
        if (reference->sort == sort && !strcmp(reference->text, text))
            return NULL;
    if (!(reference = calloc(1, sizeof *reference + strlen(text) + 1)))
        return strdup(strerror(ENOMEM));
    reference->sort = sort;
    strcpy(reference->text, text);
    LL_APPEND(*list, reference);
    return NULL;
}

char *references_add(struct reference **list, const char *text)
{
    if (!fnmatch("@(other|+([0-9])?(:+([0-9])))", text, FNM_EXTMATCH))
        return add(list, REFERENCE_DEVICE, text);
    if (!strcmp(text, "no-opt"))
        return add(list, REFERENCE_NO_OPT, text);
    if (!strcmp(text, "rounding"))
        return add(list, REFERENCE_ROUNDING, text);
    if (!strcmp(text, "verify"))
        return add(list, REFERENCE_ORIGINAL, text);
    return text_format(
        "--compare: \"%s\" is none of other, no-opt, rounding, a device's P:D and a folder", text);
}

void references_free(struct reference *list)
{
    struct reference *reference, *following;
    LL_FOREACH_SAFE (list, reference, following)
        free(reference);
}
