#include "settings/selection.h"

#include "base/text.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

static bool read_number(const char **text, unsigned long long *number)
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
static bool put_span(FILE *out, char name, const char **text)
{
    unsigned long long first, last;
    if (!read_number(text, &first))
        return false;
    last = first;
    return (!skip(text, '-') || read_number(text, &last)) && first <= last &&
           fprintf(out, " & ((ulong)(%c) - %lluUL <= %lluUL)", name, first, last - first) > 0;
}

static bool put_list(FILE *out, const char *names, const char *text)
{
    do {
        const char *name = names;
        fputs(" | (1", out);
        do
            if (!*name || !put_span(out, *name++, &text))
                return false;
        while (skip(&text, 'x'));
        fputc(')', out);
    } while (skip(&text, ','));
    return !*text;
}

char *selection_add(char **condition, const char *option, const char *names, const char *list)
{
    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    if (!out)
        return strdup(strerror(errno));
    fputs(*condition ? *condition : "0", out);
    if (!text_close(out, &text, put_list(out, names, list)))
        return text_format("%s: \"%s\" is not a list such as %s", option, list,
                           names[1] ? "3,10-12 or 0-7x2" : "3,10-12");
    free(*condition);
    *condition = text;
    return NULL;
}
