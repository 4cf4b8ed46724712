#include "instrument/model/unit.h"

#include "base/text.h"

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

static void add_file(struct unit *unit, const struct source_file *file)
{
    struct stretch *stretch = add_stretch(unit, file->name, 1);
    const char *line = text_after_mark(file->text);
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

struct unit *unit_open(const struct preprocessed *preprocessed)
{
    struct unit *unit = arena_new(sizeof *unit);
    unit->preprocessed = preprocessed;
    unit->size = strlen(preprocessed->text);
    unit->text = arena_copy(preprocessed->text, unit->size);
    unit->line_count = preprocessed->lines.count / 2;
    unit->line_starts = arena_new((unit->line_count + 1) * sizeof *unit->line_starts);
    for (size_t i = 1; i < unit->line_count; i++)
        unit->line_starts[i] =
            unit->line_starts[i - 1] + strcspn(unit->text + unit->line_starts[i - 1], "\n") + 1;
    EACH_IN (file, preprocessed->files)
        add_file(unit, file);
    return unit;
}

static const char *locate(const struct unit *unit, size_t offset, unsigned long *line)
{
    size_t low = 0, high = unit->line_count;
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        *(unit->line_starts[middle] <= offset ? &low : &high) = middle;
    }
    const struct preprocessed *preprocessed = unit->preprocessed;
    *line = unit->line_count ? preprocessed->lines.at[2 * low + 1] : 0;
    return unit->line_count ? preprocessed->names.at[preprocessed->lines.at[2 * low]] : "";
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

struct place unit_place(const struct unit *unit, size_t offset)
{
    unsigned long line;
    const char *name = locate(unit, offset, &line);
    return (struct place){name, (unsigned)line, quote(unit, name, line)};
}

const char *unit_where(const struct unit *unit, size_t offset)
{
    unsigned long line;
    const char *name = locate(unit, offset, &line);
    return *name ? arena_format("%s:%lu", name, line) : arena_format("line %lu", line);
}
