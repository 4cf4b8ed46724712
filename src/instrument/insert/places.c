#include "instrument/insert/places.h"

#include "base/text.h"
#include "instrument/analysis/statements.h"
#include "instrument/frontend/body.h"
#include "instrument/frontend/parse.h"
#include "instrument/insert/expand.h"
#include "instrument/model/scan.h"

#include <ctype.h>
#include <string.h>

struct search {
    struct program *program;
    bool is_parsed;
    struct list *places; /* of the insertion that is being looked for */
};

/* Labels, blocks and a loop's pragmas are passed over for the statement inside them. */
static bool is_statement(const struct program *program, const struct node *node)
{
    if (node->start == node->end || is_label(node) || is_braced(program, node) ||
        (node->form == NODE_BLOCK && node->operands.count &&
         with_hints(program, operand(node, 0)) == node))
        return false;
    node = with_hints(program, node);
    const struct node *parent = node->parent;
    return is_braced(program, parent) || (parent->form == NODE_IF && node != operand(parent, 0)) ||
           ((parent->form == NODE_LOOP || parent->form == NODE_SWITCH || is_label(parent)) &&
            node == last_operand(parent));
}

/* The first one that starts between the two offsets, or NULL. */
static const struct node *statement_in(struct search *search, size_t start, size_t end)
{
    struct program *program = search->program;
    const struct node *first = NULL;
    if (!search->is_parsed)
        parse(program);
    search->is_parsed = true;
    EACH (struct function, function, program->functions) {
        if (function->body_end <= start || function->body_start >= end)
            continue;
        if (!function->body)
            body_build(program, function);
        struct list nodes = node_walk(function->body);
        EACH (struct node, node, nodes)
            if (node->start >= start && node->start < (first ? first->start : end) &&
                is_statement(program, node))
                first = node;
    }
    return first;
}

static size_t line_at(const struct unit *unit, size_t line, size_t offset)
{
    while (line + 1 < unit->line_count && unit->line_starts[line + 1] <= offset)
        line++;
    return line;
}

static unsigned end_of(const struct program *program, const struct node *statement)
{
    const char *text = program->unit->text, *at = text + statement->end;
    if (!has_semicolon(program, statement))
        return statement->end;
    while (*at && *at != ';')
        at = source_skip(at);
    return (unsigned)(at - text) + (*at == ';');
}

static void add_place(struct search *search, size_t line, size_t start, size_t end)
{
    const struct program *program = search->program;
    const char *text = program->unit->text;
    struct insertion_place *place = arena_new(sizeof *place);
    list_add(search->places, place);
    if (!(place->has_code = start < end))
        return;
    const struct node *statement = statement_in(search, start, end);
    if (!statement) {
        place->refusal = "no statement starts on this line";
        return;
    }
    place->line = line_at(program->unit, line, statement->start);
    statement = with_hints(program, statement);
    const size_t line_start =
        program->unit->line_starts[line_at(program->unit, 0, statement->start)];
    place->start = text[line_start] == '#' ? (unsigned)line_start : statement->start;
    const struct node *outer = statement->parent;
    while (is_label(outer))
        outer = outer->parent;
    place->end = is_braced(program, outer) ? 0 : end_of(program, statement);
}

/* The offset that the unit has reached when the source has reached the end of `source`, with which
 * the line starts. It is `end` if that is inside a macro's arguments. */
static size_t offset_after(const struct unit *unit, size_t line, const char *source, size_t end)
{
    const char *error, *expanded = expand(unit->preprocessed, line, source, &error);
    size_t at = expanded ? unit->line_starts[line] : end;
    for (; at < end && *(expanded += strspn(expanded, " \t")); at++)
        expanded += !isspace((unsigned char)unit->text[at]);
    while (at < end && isspace((unsigned char)unit->text[at]))
        at++;
    return at;
}

/* One line of a file is several in the unit where a macro has a pragma in it. */
static void search_line(struct search *search, unsigned file, const struct line_part *wanted)
{
    const struct unit *unit = search->program->unit;
    const unsigned *lines = unit->preprocessed->lines.at;
    const size_t before = search->places->count;
    for (size_t first = 0, last; first < unit->line_count; first = last + 1) {
        last = first;
        if (lines[2 * first] != file || lines[2 * first + 1] != wanted->line)
            continue;
        while (last + 1 < unit->line_count && lines[2 * last + 2] == file &&
               lines[2 * last + 3] == wanted->line)
            last++;
        size_t end = last + 1 < unit->line_count ? unit->line_starts[last + 1] : unit->size;
        add_place(search, first,
                  wanted->before ? offset_after(unit, first, wanted->before, end)
                                 : unit->line_starts[first],
                  wanted->through ? offset_after(unit, first, wanted->through, end) : end);
    }
    if (search->places->count == before)
        add_place(search, 0, 0, 0);
}

struct list *places_find(struct program *program, insertion_array insertions)
{
    const text_array names = program->unit->preprocessed->names;
    struct list *all = arena_new(insertions.count * sizeof *all);
    struct search search = {.program = program};
    EACH_IN (insertion, insertions) {
        search.places = &all[insertion - insertions.at];
        for (unsigned file = 0; file < names.count; file++) {
            if (!*names.at[file])
                EACH_IN (part, insertion->in_program)
                    search_line(&search, file, part);
            else if (text_paths_agree(names.at[file], insertion->file))
                search_line(&search, file, &(struct line_part){.line = insertion->line});
        }
    }
    return all;
}
