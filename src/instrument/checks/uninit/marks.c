#include "instrument/checks/uninit/marks.h"

#include "instrument/analysis/initialisers.h"

#include <string.h>

const char *cells_name(const struct variable *variable)
{
    return arena_format("classert_cells%zu_%s", variable->slot, variable->name);
}

const char *marks_variable(struct writer *writer, const struct node *node)
{
    const char *name = arena_format("classert_marks%u", node->number);
    if (facts_of(node)->marks_declared != writer->bodies)
        fprintf(writer->top, "uint %s[%zu] = {0}; ", name, scalars_of(node->type).count);
    facts_of(node)->marks_declared = writer->bodies;
    return name;
}

const char *capture_variable(struct writer *writer, const struct node *node)
{
    const char *name = arena_format("classert_value%u", node->number);
    if (facts_of(node)->capture_declared != writer->bodies)
        fprintf(writer->top, "%s %s = 0; ", node->type->name, name);
    facts_of(node)->capture_declared = writer->bodies;
    return name;
}

void put_marks(struct writer *writer, const char *array, const char **marks, size_t count)
{
    size_t width = row_of(marks, count) ? count : 1;
    for (size_t i = 0; i < count; i += width)
        put(writer, "%s = %s; ", marks_at(array, (long long)i, width),
            take_marks(marks + i, width));
}

void put_mark_test(struct writer *writer, const char *mark, int site)
{
    if (mark != written_mark)
        put(writer, "classert_use(classert_cx, %s, %d, classert_path); ", mark, site);
}

/* The functions that take a width work on one mark if it is 1, and otherwise on a row. */
static const char *named(struct writer *writer, size_t width, const char *expression)
{
    const char *name = new_name(writer);
    put(writer, "uint%s %s = %s; ", width == 1 ? "" : arena_format("%zu", width), name, expression);
    return name;
}

static const char *either(struct writer *writer, size_t width, const char *a, const char *b)
{
    if (a == written_mark || b == written_mark || a == b)
        return a == written_mark ? b : a;
    return named(writer, width, arena_format("%s != 0 ? %s : %s", a, a, b));
}

/* `condition` may be a mark too. */
static const char *mark_if(struct writer *writer, size_t width, const char *condition,
                           const char *mark)
{
    if (condition == written_mark || mark == written_mark)
        return written_mark;
    return named(writer, width, arena_format("%s != 0 ? %s : 0", condition, mark));
}

static const char *no_copy(struct writer *writer, size_t width, const char *mark)
{
    return mark == written_mark ? mark
                                : named(writer, width, arena_format("%s & CLASSERT_ORIGIN", mark));
}

const char *mark_either(struct writer *writer, const char *a, const char *b)
{
    return either(writer, 1, a, b);
}

const char *mark_any(struct writer *writer, const char **marks, size_t count)
{
    const char *mark = written_mark;
    for (size_t i = 0; i < count; i++)
        mark = mark_either(writer, mark, marks[i]);
    return mark;
}

const char *mark_all(struct writer *writer, const char **marks, size_t count)
{
    const char *mark = count ? *marks : written_mark;
    for (size_t i = 1; i < count; i++)
        mark = mark_if(writer, 1, marks[i], mark);
    return mark;
}

const char *mark_computed(struct writer *writer, const char *mark)
{
    return no_copy(writer, 1, mark);
}

static size_t count_of(const struct node *node)
{
    return scalars_of(node->type).count;
}

static const char **all_alike(size_t count, const char *mark)
{
    const char **marks = arena_new((count + 1) * sizeof *marks);
    for (size_t i = 0; i < count; i++)
        marks[i] = mark;
    return marks;
}

static const char *mark_of_any_lane(struct writer *writer, struct node *node)
{
    return mark_any(writer, marks_of(writer, node), count_of(node));
}

/* An operand's marks for a result of `count` lanes. A scalar goes to all of them. */
static const char **spread(struct writer *writer, struct node *node, size_t count)
{
    return count_of(node) == count ? marks_of(writer, node)
                                   : all_alike(count, mark_of_any_lane(writer, node));
}

static const char **computed(struct writer *writer, const char **marks, size_t count)
{
    const char **result = all_alike(count, written_mark);
    const char *row = row_of(marks, count);
    if (row)
        give_marks(result, count, no_copy(writer, count, row));
    for (size_t i = 0; !row && i < count; i++)
        result[i] = i && marks[i] == marks[i - 1] ? result[i - 1] : mark_computed(writer, marks[i]);
    return result;
}

/* How many lanes of two operands can be taken at a time. */
static size_t common_width(const char **a, const char **b, size_t count)
{
    return row_of(a, count) && row_of(b, count) ? count : 1;
}

const char **marks_in_array(const char *array, const struct type *type)
{
    scalar_array scalars = scalars_of(type);
    const char **marks = all_alike(scalars.count, written_mark);
    size_t width = type_is_vector(type) && fit_row(scalars) ? scalars.count : 1;
    for (size_t i = 0; i < scalars.count; i += width)
        give_marks(marks + i, width, marks_at(array, (long long)i, width));
    return marks;
}

static const char **left_in_variable(struct writer *writer, const struct node *node)
{
    return marks_in_array(count_of(node) ? marks_variable(writer, node) : NULL, node->type);
}

const char *mark_of_address(struct writer *writer, const struct position *position)
{
    const char *mark =
        position->path.pointer ? mark_of_any_lane(writer, position->path.pointer) : written_mark;
    EACH (struct node, subscript, position->subscripts)
        mark = mark_either(writer, mark, mark_of_any_lane(writer, operand(subscript, 1)));
    return mark;
}

bool is_in_fixed_cells(const struct position *position)
{
    const struct variable *variable = position->path.variable;
    if (!variable || !variable->function || position->subscripts.count)
        return false;
    /* A literal index may be out of bounds. */
    long long end = position->bytes;
    EACH_IN (scalar, position->scalars)
        end = scalar->offset + scalar->size > end ? scalar->offset + scalar->size : end;
    return position->offset + end <= variable->type->size;
}

size_t width_in_cells(const struct variable *variable, scalar_array scalars)
{
    return fit_row(scalars) && scalars.at->size == 1 << facts_of_variable(variable)->layout.shift
               ? scalars.count
               : 1;
}

/* For `width` scalars, from this one on. */
static const char *mark_in_cells(struct writer *writer, size_t width, const struct node *lvalue,
                                 struct scalar scalar)
{
    const struct position *position = facts_of(lvalue)->position;
    const struct variable_facts *variable = facts_of_variable(position->path.variable);
    const char *cells = cells_name(position->path.variable);
    long long first = (position->offset + scalar.offset) >> variable->layout.shift;
    long long last = (position->offset + scalar.offset + scalar.size - 1) >> variable->layout.shift;
    const char *mark = marks_at(cells, first, width);
    if (variable->starts_unwritten)
        mark = arena_format("classert_cell_%s(%s, %d, %d, %lld)", mark_or_marks(width), mark,
                            facts_of(lvalue)->read, variable->number, first);
    return named(writer, width,
                 first == last ? mark : arena_format("%s[%lld] ? %s : 0", cells, last, mark));
}

/* Copies the marks of a part, which lies `offset` bytes into a whole, to the same bytes there. A
 * negative offset takes a part out of a whole. */
static void place(const char **to, scalar_array to_scalars, const char **from,
                  scalar_array from_scalars, long long offset)
{
    for (size_t i = 0; i < to_scalars.count; i++)
        for (size_t j = 0; j < from_scalars.count; j++)
            if (from_scalars.at[j].offset + offset == to_scalars.at[i].offset &&
                from_scalars.at[j].size == to_scalars.at[i].size)
                to[i] = from[j];
}

const char **marks_of_lvalue(struct writer *writer, struct node *lvalue)
{
    const struct position *position = facts_of(lvalue)->position;
    struct node *temporary = position->path.temporary;
    const char **marks = all_alike(position->scalars.count, written_mark);
    if (!facts_of(lvalue)->value)
        return marks;
    if (temporary && position->known && !position->subscripts.count)
        place(marks, position->scalars, marks_of(writer, temporary), scalars_of(temporary->type),
              -position->offset);
    if (temporary)
        return marks;
    if (!is_in_fixed_cells(position))
        return left_in_variable(writer, lvalue);
    size_t width = width_in_cells(position->path.variable, position->scalars);
    for (size_t i = 0; i < position->scalars.count; i += width)
        if (position->scalars.at[i].size)
            give_marks(marks + i, width,
                       mark_in_cells(writer, width, lvalue, position->scalars.at[i]));
    return marks;
}

static const char **marks_of_list(struct writer *writer, struct node *list)
{
    const char **marks = all_alike(count_of(list), written_mark);
    if (!type_is_vector(list->type)) {
        struct list parts = initialiser_parts(writer->program, list);
        EACH (struct initialised, part, parts)
            place(marks, scalars_of(list->type), marks_of(writer, part->value),
                  scalars_of(part->value->type), part->offset);
        return marks;
    }
    size_t lane = 0;
    EACH (struct node, part, list->operands) {
        const char **own = marks_of(writer, part);
        for (size_t i = 0; i < count_of(part) && lane < count_of(list); i++)
            marks[lane++] = own[i];
    }
    return marks;
}

static const char *captured_lane(struct writer *writer, const struct node *node, size_t lane)
{
    const char *name = capture_variable(writer, node);
    return type_is_vector(node->type) ? arena_format("%s.s%zx", name, lane) : name;
}

/* An int for each of `width` lanes of a captured value, which is 0 where the lane is. */
static const char *is_not_zero(struct writer *writer, size_t width, const struct node *node,
                               size_t lane)
{
    if (width > 1 && type_is_vector(node->type))
        return arena_format("!convert_int%zu(!%s)", width, capture_variable(writer, node));
    return arena_format("!!%s", captured_lane(writer, node, lane));
}

bool zero_settles(const struct node *node)
{
    if (!node_op_is(node, "& * &&") || node->operands.count != 2 ||
        (node->form == NODE_LOGICAL && !type_is_vector(node->type)))
        return false;
    return type_has_range(operand(node, 0)->type) && type_has_range(operand(node, 1)->type);
}

/* In `(x & mask) | bits` and `x &= mask`, a word is filled piece by piece. Marks are not kept for
 * single bits, so the result counts as written. */
static bool replaces_bits(const struct node *node)
{
    const struct node *user = consumer(node);
    while (user->form == NODE_IMPLICIT)
        user = consumer(user);
    return node_op_is(node, "&=") ||
           (node->form == NODE_BINARY && node_op_is(node, "&") && node_op_is(user, "|"));
}

const char **marks_of_operator(struct writer *writer, struct node *node)
{
    size_t count = count_of(node);
    const char **marks = all_alike(count, written_mark);
    if (replaces_bits(node))
        return marks;
    const char **left = spread(writer, operand(node, 0), count);
    const char **right = node->operands.count > 1 ? spread(writer, operand(node, 1), count) : marks;
    bool either_settles = node->form == NODE_LOGICAL && !zero_settles(node);
    size_t width = common_width(left, right, count);
    for (size_t i = 0; i < count; i += width) {
        const char *a = take_marks(left + i, width), *b = take_marks(right + i, width);
        if (zero_settles(node) && a != written_mark)
            a = mark_if(writer, width,
                        arena_format("((%s != 0) | %s)", b,
                                     is_not_zero(writer, width, operand(node, 1), i)),
                        a);
        if (zero_settles(node) && b != written_mark)
            b = mark_if(writer, width, is_not_zero(writer, width, operand(node, 0), i), b);
        give_marks(marks + i, width,
                   either_settles ? mark_if(writer, width, b, a) : either(writer, width, a, b));
    }
    return computed(writer, marks, count);
}

struct node *lane_chooser(const struct node *node)
{
    struct node *chooser =
        node->form == NODE_CONDITIONAL && type_is_vector(operand(node, 0)->type) ? operand(node, 0)
        : builtin_is(node, "select") && node->operands.count == 3                ? operand(node, 2)
                                                                                 : NULL;
    return chooser && type_has_range(chooser->type) ? chooser : NULL;
}

static const char **marks_of_lane_choice(struct writer *writer, struct node *node)
{
    size_t count = count_of(node);
    struct node *chooser = lane_chooser(node);
    const char **yes = spread(writer, operand(node, 1), count);
    const char **no = spread(writer, operand(node, node->form == NODE_CALL ? 0 : 2), count);
    const char **marks = computed(writer, spread(writer, chooser, count), count);
    for (size_t i = 0; i < count; i++) {
        /* A vector chooses by the top bit of each lane. */
        int shift = type_is_vector(chooser->type) ? chooser->type->bits - 1 : 0;
        const char *chosen =
            yes[i] == no[i]
                ? yes[i]
                : named(writer, 1,
                        arena_format("%s >> %d ? %s : %s", captured_lane(writer, chooser, i), shift,
                                     yes[i], no[i]));
        marks[i] = mark_either(writer, marks[i], chosen);
    }
    return marks;
}

static const char **marks_of_builtin(struct writer *writer, struct node *call)
{
    size_t count = count_of(call);
    const char **marks = all_alike(count, written_mark);
    /* We cannot tell which lanes or bits these take, so all that they could take must be unwritten.
     */
    size_t sources = builtin_is(call, "shuffle")                                     ? 1
                     : builtin_is(call, "shuffle2") || builtin_is(call, "bitselect") ? 2
                                                                                     : 0;
    for (size_t i = 0; i < sources; i++)
        marks[i] = mark_all(writer, marks_of(writer, operand(call, i)), count_of(operand(call, i)));
    if (sources)
        return all_alike(count, mark_all(writer, marks, sources));
    bool mixes = builtin_has(call, MIXES);
    EACH (struct node, argument, call->operands) {
        if (!type_is_number(argument->type))
            continue;
        const char **own = builtin_is(call, "cross")
                               ? all_alike(count, mark_any(writer, marks_of(writer, argument), 3))
                           : mixes ? all_alike(count, mark_of_any_lane(writer, argument))
                                   : spread(writer, argument, count);
        size_t width = common_width(marks, own, count);
        for (size_t i = 0; i < count; i += width)
            give_marks(
                marks + i, width,
                either(writer, width, take_marks(marks + i, width), take_marks(own + i, width)));
    }
    return computed(writer, marks, count);
}

static const char **marks_of_conversion(struct writer *writer, struct node *node)
{
    struct node *from = operand(node, 0), *lvalue = without_parens(from);
    if (node->form == NODE_ADDRESS || from->type->category == TYPE_ARRAY)
        return all_alike(
            count_of(node),
            facts_of(lvalue)->position
                ? mark_computed(writer, mark_of_address(writer, facts_of(lvalue)->position))
                : written_mark);
    const char **marks = spread(writer, from, count_of(node));
    bool keeps_bits =
        from->type->category == node->type->category && from->type->bits == node->type->bits;
    return keeps_bits ? marks : computed(writer, marks, count_of(node));
}

/* as_T keeps each byte where it is. A scalar of the result is unwritten if all its bytes are. */
static const char **marks_of_reinterpretation(struct writer *writer, struct node *node)
{
    scalar_array to = scalars_of(node->type), from = scalars_of(operand(node, 0)->type);
    const char **marks = all_alike(to.count, written_mark),
               **own = marks_of(writer, operand(node, 0));
    for (size_t i = 0; from.count && i < to.count; i++) {
        size_t first = (size_t)(to.at[i].offset / from.at->size);
        size_t last = (size_t)((to.at[i].offset + to.at[i].size - 1) / from.at->size);
        if (last < from.count)
            marks[i] = mark_all(writer, own + first, last - first + 1);
    }
    return marks;
}

const char **marks_of(struct writer *writer, struct node *node)
{
    const struct node_facts *facts = facts_of(node);
    size_t count = count_of(node);
    if (!facts->value || !count)
        return all_alike(count, written_mark);
    if (facts->position)
        return marks_of_lvalue(writer, node);
    if (lane_chooser(node))
        return marks_of_lane_choice(writer, node);
    switch (node->form) {
    case NODE_IMPLICIT:
    case NODE_CAST:
    case NODE_ADDRESS:
        return marks_of_conversion(writer, node);
    case NODE_PARENS:
    case NODE_COMMA:
        return spread(writer, last_operand(node), count);
    case NODE_BLOCK:
        return spread(writer, last_operand(last_operand(node)), count);
    case NODE_LIST:
        return marks_of_list(writer, node);
    case NODE_LOGICAL:
        if (type_is_vector(node->type))
            return marks_of_operator(writer, node);
        return computed(writer, left_in_variable(writer, node), count);
    case NODE_UNARY:
    case NODE_BINARY:
        return marks_of_operator(writer, node);
    case NODE_CONDITIONAL:
        return node->chosen_arm ? spread(writer, operand(node, (size_t)node->chosen_arm), count)
                                : left_in_variable(writer, node);
    case NODE_CALL:
        if (!node->function && !loads_result(node) && !exchanges_values(node))
            return marks_of_builtin(writer, node);
        return left_in_variable(writer, node);
    case NODE_OTHER:
        if (!strncmp(writer->program->unit->text + node->start, "__builtin_astype",
                     strlen("__builtin_astype")))
            return marks_of_reinterpretation(writer, node);
        return all_alike(count, written_mark);
    default:
        return target_of(node) ? left_in_variable(writer, node) : all_alike(count, written_mark);
    }
}
