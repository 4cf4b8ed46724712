#include "instrument/insert/insert.h"

#include "instrument/frontend/body.h"
#include "instrument/frontend/dialect.h"
#include "instrument/frontend/parse.h"
#include "instrument/insert/edits.h"
#include "instrument/insert/effects.h"
#include "instrument/insert/expand.h"
#include "instrument/insert/markers.h"
#include "instrument/insert/places.h"
#include "instrument/model/scan.h"

#include <string.h>

#define TRIAL "(void)"

/* One insertion at one place. */
struct attempt {
    const struct program *original;
    const struct insertion *insertion;
    const struct insertion_place *place;
    const char *refusal; /* NULL while all is well */
};

static void add_edits(struct list *edits, const struct insertion_place *place, const char *text)
{
    edit_add(edits, place->start, place->line, arena_format("%s%s;", place->end ? "{ " : "", text));
    if (place->end)
        edit_add(edits, place->end, place->line, "}");
}

/* NULL if Clang rejects the unit with this statement in it. */
static const struct unit *unit_with(struct attempt *attempt, const char *statement)
{
    struct list edits = {0};
    add_edits(&edits, attempt->place, statement);
    const struct unit *unit = unit_open(edits_apply(attempt->original->unit, edits));
    attempt->refusal = dialect_error(unit, unit->preprocessed->language);
    return attempt->refusal ? NULL : unit;
}

/* The operand of the first cast at or after the offset. */
static struct node *cast_operand(struct program *program, unsigned offset)
{
    offset = (unsigned)(strstr(program->unit->text + offset, TRIAL) - program->unit->text);
    EACH (struct function, function, program->functions) {
        if (offset < function->body_start || offset >= function->body_end)
            continue;
        body_build(program, function);
        struct list nodes = node_walk(function->body);
        EACH (struct node, node, nodes)
            if (node->form == NODE_CAST && node->start == offset)
                return operand(node, 0);
    }
    return NULL;
}

/* Fills in the rest of the expression, or refuses it. */
static void try_expression(struct attempt *attempt, struct expression *expression)
{
    const struct unit *original = attempt->original->unit;
    expression->text =
        expand(original->preprocessed, attempt->place->line, expression->label, &attempt->refusal);
    if (!expression->text)
        return;
    struct program program = {.unit =
                                  unit_with(attempt, arena_format(TRIAL "(%s)", expression->text)),
                              .separate = attempt->original->separate};
    if (!program.unit)
        return;
    parse(&program);
    struct node *node = cast_operand(&program, attempt->place->start);
    if (!node || node->end - node->start != strlen(expression->text) + strlen("()")) {
        attempt->refusal = "it is not one expression";
        return;
    }
    expression->type = as_written(node)->type;
    attempt->refusal = effect_of(&program, node);
}

/* The parts of the text between the commas that are in no brackets. */
static struct list split(const char *text, bool at_commas)
{
    struct list expressions = {0};
    int depth = 0;
    for (const char *at = text;; at = source_skip(at)) {
        if (*at && (*at != ',' || depth || !at_commas)) {
            depth += !!strchr("([{", *at) - !!strchr(")]}", *at);
            continue;
        }
        struct expression *expression = arena_new(sizeof *expression);
        const char *end = at;
        text += strspn(text, " \t");
        while (end > text && strchr(" \t", end[-1]))
            end--;
        expression->label = arena_copy(text, (size_t)(end - text));
        list_add(&expressions, expression);
        if (!*at)
            return expressions;
        text = at + 1;
    }
}

static void try_place(struct attempt *attempt, struct list *edits)
{
    const struct insertion *insertion = attempt->insertion;
    const bool prints = insertion->kind == KIND_PRINT;
    if (!prints && !(attempt->original->checks & kind_bit(KIND_ASSERT))) {
        attempt->refusal = "the assert check is off";
        return;
    }
    struct list expressions = split(insertion->expression, prints);
    EACH (struct expression, expression, expressions)
        if (!attempt->refusal)
            try_expression(attempt, expression);
    const char *marker = attempt->refusal ? NULL
                         : prints         ? print_marker(expressions, &attempt->refusal)
                                          : assert_marker(expressions.items[0], &attempt->refusal);
    if (marker && unit_with(attempt, marker))
        add_edits(edits, attempt->place, marker);
}

const struct preprocessed *insert(const struct request *request, const struct preprocessed *unit,
                                  insertion_array insertions, struct answer *answer)
{
    if (!insertions.count)
        return unit;
    struct program original = {
        .unit = unit_open(unit), .checks = request->checks, .separate = request->separate};
    struct list edits = {0};
    /* A parse forgets the one before it, so all places are found before any is tried. */
    struct list *places = places_find(&original, insertions);
    EACH_IN (insertion, insertions)
        EACH (struct insertion_place, place, places[insertion - insertions.at]) {
            struct attempt attempt = {&original, insertion, place, place->refusal};
            if (place->has_code && !attempt.refusal)
                try_place(&attempt, &edits);
            *APPEND(answer->insertions) =
                (struct insertion_outcome){.number = (unsigned)(insertion - insertions.at),
                                           .has_code = place->has_code,
                                           .refusal = attempt.refusal};
        }
    return edits_apply(original.unit, edits);
}
