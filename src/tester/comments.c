#include "tester/comments.h"

#include "tester/memory.h"

#include <ctype.h>

/* Returns what follows the literal, or the end of the line if it is not closed. */
static const char *after_literal(const char *at)
{
    char quote = *at++;
    for (; *at && *at != quote && !strchr("\r\n", *at); at++)
        at += *at == '\\' && at[1] && !strchr("\r\n", at[1]);
    return at + (*at == quote);
}

/* A comment ends where its line does, or at a further // that stands apart and outside quotes. */
static const char *end_of_comment(const char *at)
{
    while (*at && !strchr("\r\n", *at) &&
           !(isblank((unsigned char)at[-1]) && !strncmp(at, "//", 2)))
        at = *at == '"' ? after_literal(at) : at + 1;
    return at;
}

static const char *add(comment_array *found, const char *start, unsigned line, struct pool *pool)
{
    const char *end = end_of_comment(start), *last = end;
    /* Doxygen opens and closes its groups with these. */
    bool is_doxygens = *start && strchr("{}", *start);
    while (last > start && strchr(BLANKS, last[-1]))
        last--;
    while (start < last && strchr(BLANKS, *start))
        start++;
    if (start < last && !(is_doxygens && last == start + 1))
        *PUSH(pool, *found) =
            (struct comment){pooled_part(pool, start, (size_t)(last - start)), line};
    return end;
}

comment_array comments_find(const char *at, struct pool *pool)
{
    comment_array found = {0};
    bool in_block = false;
    for (unsigned line = 1; *at;) {
        if (*at == '\n' || *at == '\r') {
            line += *at == '\n' || at[1] != '\n';
            at++;
        } else if (!strncmp(at, in_block ? "*/" : "/*", 2)) {
            in_block = !in_block;
            at += 2;
        } else if (!in_block && !strncmp(at, "//@", 3)) {
            at = add(&found, at + 3, line, pool);
        } else if (!in_block && !strncmp(at, "//", 2)) {
            at += strcspn(at, "\r\n");
        } else {
            at = !in_block && (*at == '"' || *at == '\'') ? after_literal(at) : at + 1;
        }
    }
    return found;
}
