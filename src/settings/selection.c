#include "settings/selection.h"

#include "base/text.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <utlist.h>

static bool read_number(const char **text, uint64_t *number)
{
    char *end;
    if (!isdigit((unsigned char)**text))
        return false;
    errno = 0;
    *number = strtoull(*text, &end, 10);
    *text = end;
    return !errno;
}

static bool skip(const char **text, char mark)
{
    bool found = **text == mark;
    *text += found;
    return found;
}

/* N or FIRST-LAST */
static bool read_axis(const char **text, struct selection *item)
{
    uint64_t *first = &item->first[item->axes], *last = &item->last[item->axes++];
    if (!read_number(text, first))
        return false;
    *last = *first;
    return (!skip(text, '-') || read_number(text, last)) && *first <= *last;
}

static bool read_items(struct selection **list, unsigned axes, const char *text)
{
    do {
        struct selection *item = malloc(sizeof *item);
        if (!item)
            return false;
        *item = (struct selection){.last = {UINT64_MAX, UINT64_MAX, UINT64_MAX}};
        LL_APPEND(*list, item);
        do
            if (item->axes == axes || !read_axis(&text, item))
                return false;
        while (skip(&text, 'x'));
    } while (skip(&text, ','));
    return !*text;
}

char *selection_read(struct selection **list, const char *option, unsigned axes, const char *text)
{
    return read_items(list, axes, text)
               ? NULL
               : text_format("%s: \"%s\" is not a list such as %s", option, text,
                             axes > 1 ? "3,10-12 or 0-7x2" : "3,10-12");
}

char *launches_read(struct selection **list, const char *option, const char *text)
{
    char *error = selection_read(list, option, 1, text);
    return !error && launches_find(*list, 0)
               ? text_format("%s: there is no launch 0; they start at 1", option)
               : error;
}

const struct selection *launches_find(const struct selection *list, uint64_t number)
{
    while (list && (number < list->first[0] || number > list->last[0]))
        list = list->next;
    return list;
}

void selection_free(struct selection *list)
{
    struct selection *item, *following;
    LL_FOREACH_SAFE (list, item, following)
        free(item);
}

/* Returns NULL for lack of memory. */
static char *condition_of(const struct selection *list, const char *names)
{
    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    if (!out)
        return NULL;
    fputc('0', out);
    for (const struct selection *item = list; item; item = item->next) {
        fputs(" | (1", out);
        for (unsigned axis = 0; axis < item->axes; axis++)
            fprintf(out, " & ((ulong)(%c) - %" PRIu64 "UL <= %" PRIu64 "UL)", names[axis],
                    item->first[axis], item->last[axis] - item->first[axis]);
        fputc(')', out);
    }
    return text_close(out, &text, !ferror(out));
}

char *print_filter_add(struct print_filter *filter, const char *option, const char *names,
                       const char *text)
{
    char *error = selection_read(&filter->list, option, (unsigned)strlen(names), text);
    if (error)
        return error;
    free(filter->condition);
    filter->condition = condition_of(filter->list, names);
    return filter->condition ? NULL : strdup(strerror(ENOMEM));
}

void print_filter_free(struct print_filter *filter)
{
    selection_free(filter->list);
    free(filter->condition);
}
