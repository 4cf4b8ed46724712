#include "instrument/unit.h"

#include "base/text.h"
#include "sites/table.h"

#include <string.h>

enum { LONGEST_QUOTE = 400 };

/* Lines of a file that no #line directive interrupts. */
struct stretch {
    const char *name;
    unsigned long first;
    struct list lines;
};

static struct stretch *add_stretch(struct unit *unit, const char *name, unsigned long first)
{
    struct stretch *stretch = arena_new(sizeof *stretch);
    *stretch = (struct stretch){.name = name, .first = first};
    list_add(&unit->stretches, stretch);
    return stretch;
}

static void add_file(struct unit *unit, const json_t *file)
{
    struct stretch *stretch = add_stretch(unit, arena_unpack(json_object_get(file, "name")), 1);
    const char *line = text_after_mark(arena_unpack(json_object_get(file, "text")));
    while (*line) {
        unsigned long number;
        char *name;
        if (text_line_directive(line, &number, &name))
            stretch = add_stretch(unit, name ? arena_adopt(name) : stretch->name, number);
        else
            list_add(&stretch->lines, line);
        line += strcspn(line, "\r\n");
        line += *line == '\r';
        line += *line == '\n';
    }
}

struct unit *unit_open(const json_t *json)
{
    struct unit *unit = arena_new(sizeof *unit);
    unit->json = json;
    unit->text = arena_unpack(json_object_get(json, "text"));
    unit->size = strlen(unit->text);
    unit->line_count = table_count(json, "lines") / 2;
    unit->line_starts = arena_new((unit->line_count + 1) * sizeof *unit->line_starts);
    for (size_t i = 1; i < unit->line_count; i++)
        unit->line_starts[i] =
            unit->line_starts[i - 1] + strcspn(unit->text + unit->line_starts[i - 1], "\n") + 1;
    for (size_t i = 0; i < table_count(json, "files"); i++)
        add_file(unit, table_row(json, "files", i));
    return unit;
}

static const char *locate(const struct unit *unit, size_t offset, unsigned long *line)
{
    size_t low = 0, high = unit->line_count;
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        *(unit->line_starts[middle] <= offset ? &low : &high) = middle;
    }
    const json_t *lines = json_object_get(unit->json, "lines");
    *line = (unsigned long)table_cell(lines, 2 * low + 1);
    return arena_unpack(table_row(unit->json, "names", (size_t)table_cell(lines, 2 * low)));
}

/* Where #line gives two different lines one number, neither is quoted. */
static const char *quote(const struct unit *unit, const char *name, unsigned long line)
{
    const char *found = NULL;
    EACH (struct stretch, stretch, unit->stretches) {
        if (line - stretch->first >= stretch->lines.count || strcmp(stretch->name, name) != 0)
            continue;
        const char *start = stretch->lines.items[line - stretch->first];
        const char *text = arena_copy(start, strnlen(start, LONGEST_QUOTE));
        text = arena_copy(text, strcspn(text, "\r\n"));
        if (found && strcmp(found, text) != 0)
            return "";
        found = text;
    }
    return found ? found : "";
}

json_t *unit_place(const struct unit *unit, size_t offset)
{
    unsigned long line;
    const char *name = locate(unit, offset, &line);
    return json_pack("{so sI so}", "file", text_json(name), "line", (json_int_t)line, "source",
                     text_json(quote(unit, name, line)));
}

const char *unit_where(const struct unit *unit, size_t offset)
{
    unsigned long line;
    const char *name = locate(unit, offset, &line);
    return *name ? arena_format("%s:%lu", name, line) : arena_format("line %lu", line);
}
