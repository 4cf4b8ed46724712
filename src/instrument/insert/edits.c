#include "instrument/insert/edits.h"

#include <stdlib.h>
#include <string.h>

struct edit {
    unsigned offset;
    size_t line, rank;
    const char *text;
};

void edit_add(struct list *edits, unsigned offset, size_t line, const char *text)
{
    struct edit *edit = arena_new(sizeof *edit);
    *edit = (struct edit){offset, line, *text == '}' ? 0 : 1 + edits->count, text};
    list_add(edits, edit);
}

static int by_offset(const void *a, const void *b)
{
    const struct edit *left = *(struct edit *const *)a, *right = *(struct edit *const *)b;
    if (left->offset != right->offset)
        return left->offset < right->offset ? -1 : 1;
    return (left->rank > right->rank) - (left->rank < right->rank);
}

struct copying {
    const struct preprocessed *from;
    struct preprocessed *to;
    FILE *text;
};

static void put_line(const struct copying *copying, size_t line, const char *text, size_t length)
{
    fprintf(copying->text, "%.*s\n", (int)length, text);
    *APPEND(copying->to->lines) = copying->from->lines.at[2 * line];
    *APPEND(copying->to->lines) = copying->from->lines.at[2 * line + 1];
}

const struct preprocessed *edits_apply(const struct unit *unit, struct list edits)
{
    const struct preprocessed *from = unit->preprocessed;
    if (!edits.count)
        return from;
    qsort(edits.items, edits.count, sizeof *edits.items, by_offset);
    struct buffer text;
    const struct copying copying = {from, memcpy(arena_new(sizeof *from), from, sizeof *from),
                                    buffer_open(&text)};
    memset(&copying.to->lines, 0, sizeof copying.to->lines);
    size_t next = 0;
    for (size_t line = 0; line < unit->line_count; line++) {
        size_t at = unit->line_starts[line];
        const size_t end = at + strcspn(from->text + at, "\n");
        for (const struct edit *edit;
             next < edits.count && (edit = edits.items[next])->offset <= end; next++) {
            put_line(&copying, line, from->text + at, edit->offset - at);
            put_line(&copying, edit->line, edit->text, strlen(edit->text));
            at = edit->offset;
        }
        put_line(&copying, line, from->text + at, end - at);
    }
    copying.to->text = buffer_close(&text);
    return copying.to;
}
