#include "instrument/checks/uninit/accesses.h"

#include "instrument/checks/uninit/exchanges.h"
#include "instrument/writer/companions.h"

/* The cells or shadow bytes from some address on. */
struct spot {
    const char *name;      /* of a classert_spot; NULL if the memory is not followed */
    const char *in_buffer; /* a truth value, or NULL if it never is */
    const char *if_needed; /* to put before each use of the spot */
};

static const char *spaces_of(const struct program *program, const struct node *pointer)
{
    enum space space = pointer->type->element->space;
    return space == SPACE_GLOBAL || space == SPACE_CONSTANT ? "CLASSERT_CELLS_IN_BUFFER"
           : space == SPACE_LOCAL                           ? "CLASSERT_CELLS_IN_LOCAL"
           : may_be_buffer(program, pointer)                ? "CLASSERT_CELLS_IN_ANY"
                                                            : "CLASSERT_CELLS_IN_PRIVATE";
}

/* `object` is the pointer's companion. `facts` and `touch` say where the access may be. */
static struct spot spot_at(struct writer *writer, struct node *pointer, const char *object,
                           const char *offset, const struct node_facts *facts, size_t touch)
{
    struct spot spot = {0};
    if (may_be_buffer(writer->program, pointer))
        spot.in_buffer = pointer->type->element->space == SPACE_GLOBAL
                             ? "1"
                             : written(writer, "(%s).id & CLASSERT_IN_GLOBAL", object);
    if (!memories_hold(&facts->memories[touch]))
        return spot;
    spot.name = new_name(writer);
    put(writer, "classert_spot %s = classert_spot_at(%s, classert_address(%N) + %s, %s); ",
        spot.name, object, pointer, offset, spaces_of(writer->program, pointer));
    spot.if_needed =
        arena_format("if (!(%s0)) ", facts->guards[touch] ? guard_proof(facts->guards[touch]) : "");
    return spot;
}

/* Lifts an lvalue's path, and tests the marks of its address. */
static struct spot lift_lvalue(struct writer *writer, struct node *lvalue)
{
    const struct node_facts *facts = facts_of(lvalue);
    const struct position *position = facts->position;
    const struct path *path = &position->path;
    const char *object = path->pointer ? companion_for(writer, path->pointer) : NULL;
    path_lift(writer, path);
    put_mark_test(writer, mark_of_address(writer, position), facts->address_site);
    const char *offset = written(writer, "%lUL", position->offset);
    EACH (struct node, subscript, position->subscripts)
        offset = written(writer, "%s + (ulong)(%N) * %l", offset, operand(subscript, 1),
                         subscript->type->size);
    if (path->pointer)
        return spot_at(writer, path->pointer, object, offset, facts, 0);
    struct spot spot = {.in_buffer = lvalue->type->space == SPACE_GLOBAL ? "1" : NULL};
    if (path->variable && facts_of_variable(path->variable)->cells &&
        !is_in_fixed_cells(position)) {
        spot.name = new_name(writer);
        spot.if_needed = "";
        put(writer, "classert_spot %s = classert_spot_in(%s, %l, %s); ", spot.name,
            facts_of_variable(path->variable)->cells, path->variable->type->size, offset);
    }
    return spot;
}

static void put_loads(struct writer *writer, const struct node *node, struct spot spot,
                      scalar_array scalars)
{
    size_t count = scalars_of(node->type).count;
    size_t width = fit_row(scalars) && scalars.count == count ? count : 1;
    for (size_t i = 0; spot.name && i < scalars.count && i < count; i += width)
        if (scalars.at[i].size)
            put(writer, "%s%s = classert_load_%s(%s, %l, %l, %d); ", spot.if_needed,
                marks_at(marks_variable(writer, node), (long long)i, width), mark_or_marks(width),
                spot.name, scalars.at[i].offset, scalars.at[i].size, facts_of(node)->read);
}

/* A store of `bytes`, or of only the scalars if that is 0. */
static void put_stores(struct writer *writer, struct spot spot, scalar_array scalars,
                       long long bytes, const char **marks, int site)
{
    const char *computed = written_mark;
    long long covered = 0;
    for (size_t i = 0; i < scalars.count; i++) {
        covered += scalars.at[i].size;
        if (spot.in_buffer && scalars.at[i].size && marks[i] != written_mark)
            computed = mark_either(writer, computed,
                                   written(writer, "classert_unless_copied(%s)", marks[i]));
    }
    if (computed != written_mark)
        put_mark_test(writer, written(writer, "%s ? %s : 0", spot.in_buffer, computed), site);
    if (spot.name && covered < bytes)
        put(writer, "%sclassert_store_mark(%s, 0, %l, 0); ", spot.if_needed, spot.name, bytes);
    size_t width = fit_row(scalars) && row_of(marks, scalars.count) ? scalars.count : 1;
    for (size_t i = 0; spot.name && i < scalars.count; i += width)
        if (scalars.at[i].size && (covered >= bytes || marks[i] != written_mark))
            put(writer, "%sclassert_store_%s(%s, %l, %l, %s); ", spot.if_needed,
                mark_or_marks(width), spot.name, scalars.at[i].offset, scalars.at[i].size,
                take_marks(marks + i, width));
}

void put_cell_stores(struct writer *writer, const struct variable *variable,
                     const struct position *position, const char **marks)
{
    const char *cells = cells_name(variable);
    int shift = facts_of_variable(variable)->layout.shift;
    long long covered = 0;
    EACH_IN (scalar, position->scalars)
        covered += scalar->size;
    if (covered < position->bytes)
        put(writer, "classert_reset_cells(%s + %l, %l, 1, 0); ", cells, position->offset >> shift,
            position->bytes >> shift);
    size_t width = width_in_cells(variable, position->scalars);
    const char *row = row_of(marks, width);
    if (row && position->offset + position->scalars.at->offset + covered <= variable->type->size) {
        put(writer, "%s = %s; ",
            marks_at(cells, (position->offset + position->scalars.at->offset) >> shift, width),
            row);
        return;
    }
    for (size_t i = 0; i < position->scalars.count; i++) {
        long long start = position->offset + position->scalars.at[i].offset;
        for (long long at = start;
             at < start + position->scalars.at[i].size && at < variable->type->size;
             at += 1 << shift)
            put(writer, "%s[%l] = %s; ", cells, at >> shift, marks[i]);
    }
}

static bool can_be_lifted(const struct node *lvalue)
{
    const struct type *type = lvalue->type;
    return !facts_of(lvalue)->position->path.temporary &&
           (type_is_number(type) || type_is_pointer(type) || type_is_record(type));
}

static bool is_read_with_code(const struct node *node)
{
    const struct node_facts *facts = facts_of(node);
    enum form user = consumer(node)->form;
    if (!facts->position || node_is_target(node) || user == NODE_ADDRESS || user == NODE_ASM ||
        user == NODE_OTHER || !can_be_lifted(node))
        return false;
    return address_value(facts->position) ||
           (facts->value && facts->position->scalars.count && !is_in_fixed_cells(facts->position));
}

static void put_read(struct writer *writer, struct node *node)
{
    put(writer, "({ ");
    put_loads(writer, node, lift_lvalue(writer, node), facts_of(node)->position->scalars);
    put(writer, "((void)0, %N); })", node);
}

static bool is_store_with_code(const struct node *node)
{
    const struct node *target = target_of(node);
    const struct node_facts *facts = target ? facts_of(target) : NULL;
    return facts && facts->position && can_be_lifted(target) &&
           (memories_hold(facts->memories) || facts_of(node)->value ||
            address_value(facts->position));
}

/* A struct that is partly unwritten goes into a buffer as a copy, so those members stay unwritten
 * there. The result has the marks to store. */
static const char **copy_members(struct writer *writer, struct spot spot, const char **marks,
                                 size_t count)
{
    const char **stored = arena_new((count + 1) * sizeof *stored);
    const char *all = mark_all(writer, marks, count);
    for (size_t i = 0; i < count; i++)
        stored[i] = marks[i] == written_mark ? written_mark
                                             : written(writer, "classert_member(%s, (%s) && !%s)",
                                                       marks[i], spot.in_buffer, all);
    return stored;
}

static void put_store(struct writer *writer, struct node *node)
{
    struct node *target = target_of(node);
    const struct position *position = facts_of(target)->position;
    const struct variable *variable = position->path.variable;
    size_t count = position->scalars.count;
    struct spot spot = {0};
    put(writer, "({ ");
    if (!is_in_fixed_cells(position)) {
        lift_right_side(writer, node);
        spot = lift_lvalue(writer, target);
    }
    if (node->form != NODE_ASSIGN)
        put_loads(writer, target, spot, position->scalars);
    const char *value = node_is_statement(node) ? NULL : new_name(writer);
    if (value)
        put(writer, "__auto_type %s = ", value);
    put(writer, "((void)0, %N); ", node);
    const char **marks = node->form == NODE_ASSIGN ? marks_of(writer, operand(node, 1))
                                                   : marks_of_operator(writer, node);
    if (facts_of(node)->value && count)
        put_marks(writer, marks_variable(writer, node), marks, count);
    if (spot.in_buffer && type_is_record(target->type))
        marks = copy_members(writer, spot, marks, count);
    if (is_in_fixed_cells(position) && facts_of_variable(variable)->cells)
        put_cell_stores(writer, variable, position, marks);
    else
        put_stores(writer, spot, position->scalars, position->bytes, marks,
                   facts_of(target)->store_site);
    put(writer, value ? "%s; })" : "})", value);
}

/* The scalars that vloadN, vstoreN or an atomic touches. */
static scalar_array scalars_touched(const struct touch *touch)
{
    scalar_array scalars = {0};
    long long size = touch->pointer->type->element->size;
    for (long long at = 0; size > 0 && at < touch->bytes; at += size)
        *APPEND(scalars) = (struct scalar){at, size};
    return scalars;
}

static void put_touch(struct writer *writer, struct node *call, const struct touch *touch,
                      struct spot spot)
{
    scalar_array scalars = scalars_touched(touch);
    struct node *stored =
        touch == facts_of(call)->builtin->touches.at ? stored_operand(call) : NULL;
    int site = facts_of(call)->store_site;
    bool is_update =
        touch->mode == (READS | WRITES) && touch == facts_of(call)->builtin->touches.at;
    if (touch->mode == READS || is_update)
        put_loads(writer, call, spot, scalars);
    if (touch->mode == READS)
        return;
    bool has_marks = stored && scalars_of(stored->type).count == scalars.count;
    const char **marks = has_marks ? marks_of(writer, stored) : NULL;
    if (!is_update || (builtin_has(call, EXCHANGES) && !builtin_has(call, COMPARES) && stored)) {
        put_stores(writer, spot, marks ? scalars : (scalar_array){0}, touch->bytes, marks, site);
    } else if (marks && *marks != written_mark) {
        /* An atomic update leaves memory as written or unwritten as it was, unless its operand is.
         */
        *marks = mark_computed(writer, *marks);
        put(writer, "if (%s) { ", *marks);
        put_stores(writer, spot, scalars, touch->bytes, marks, site);
        put(writer, "} ");
    }
}

static void put_async_copy(struct writer *writer, struct node *call, const struct spot *spots)
{
    const struct touch *to = facts_of(call)->builtin->touches.at, *from = to + 1;
    const struct type *element = to->pointer->type->element;
    const char *none = "classert_no_spot()";
    /* It has a barrier, which a group that has split must not reach. */
    put(writer,
        "if (!classert_apart) "
        "classert_copy_marks(classert_cx, %s, %s, %s, %s, (size_t)(%N), %l, %l, %d, %d, %d, "
        "classert_path); ",
        spots[0].name ? spots[0].name : none,
        to->step ? written(writer, "(size_t)(%N)", to->step) : "1",
        spots[1].name ? spots[1].name : none,
        from->step ? written(writer, "(size_t)(%N)", from->step) : "1", to->count, element->size,
        type_is_vector(element) ? element->element->size : element->size, element->lanes,
        facts_of(call)->read, spots[0].in_buffer ? facts_of(call)->store_site : -1);
}

static void put_builtin(struct writer *writer, struct node *call)
{
    const struct node_facts *facts = facts_of(call);
    const struct touch *touches = facts->builtin->touches.at;
    size_t count = facts->builtin->touches.count;
    const char *objects[2], *address = written_mark;
    struct spot spots[2] = {{0}};
    put(writer, "({ ");
    for (size_t i = 0; i < count; i++)
        objects[i] = companion_for(writer, touches[i].pointer);
    lift_operands(writer, call);
    for (size_t i = 0; i < count; i++) {
        const struct touch *touch = &touches[i];
        struct node *parts[] = {touch->pointer, touch->index, touch->count, touch->step};
        for (size_t j = 0; j < sizeof parts / sizeof(struct node *); j++)
            address =
                mark_either(writer, address, parts[j] ? *marks_of(writer, parts[j]) : written_mark);
        spots[i] = spot_at(
            writer, touch->pointer, objects[i],
            written(writer, "(ulong)%s * %l", touch_index(writer, touch), touch->stride), facts, i);
    }
    put_mark_test(writer, address, facts->address_site);
    if (touches->count && (spots[0].name || spots[1].name))
        put_async_copy(writer, call, spots);
    for (size_t i = 0; !touches->count && i < count; i++)
        put_touch(writer, call, &touches[i], spots[i]);
    put(writer, "%N; })", call);
}

/* A work-item's elements of a sub-group's block lie a row apart, so each has a spot of its own. */
static void put_block(struct writer *writer, struct node *call)
{
    const struct node_facts *facts = facts_of(call);
    const struct touch *touch = facts->builtin->touches.at;
    struct node *data = stored_operand(call);
    put(writer, "({ ");
    const char *object = companion_for(writer, touch->pointer);
    lift_operands(writer, call);
    put_mark_test(writer, *marks_of(writer, touch->pointer), facts->address_site);
    const char **marks = data ? marks_of(writer, data) : NULL;
    for (int row = 0; row < touch->rows; row++) {
        struct spot spot =
            spot_at(writer, touch->pointer, object, touch_row_offset(writer, touch, row), facts, 0);
        if (data)
            put_stores(writer, spot, scalars_touched(touch), touch->bytes, marks + row,
                       facts->store_site);
        else if (spot.name)
            put(writer, "%s%s[%d] = classert_load_mark(%s, 0, %l, %d); ", spot.if_needed,
                marks_variable(writer, call), row, spot.name, touch->bytes, facts->read);
    }
    put(writer, "%N; })", call);
}

struct node *image_coordinates(const struct node *node)
{
    if (!builtin_touches(node, TOUCHES_IMAGE) || node->operands.count < 2)
        return NULL;
    return operand(node, operand(node, 1)->type->category == TYPE_SAMPLER ? 2 : 1);
}

static void put_image_access(struct writer *writer, struct node *call)
{
    enum { MOST_COORDINATES = 3 };
    struct node *at = image_coordinates(call), *colour = last_operand(call);
    put(writer, "({ ");
    lift_operands(writer, call);
    size_t lanes =
        (size_t)(at->type->lanes < MOST_COORDINATES ? at->type->lanes : MOST_COORDINATES);
    put_mark_test(writer, mark_any(writer, marks_of(writer, at), lanes),
                  facts_of(call)->address_site);
    if (call->builtin->mode == WRITES && facts_of(colour)->value) {
        const char **marks = marks_of(writer, colour), *channels = new_name(writer);
        /* The lanes for channels that the image lacks are dropped. */
        put(writer, "if (CLASSERT_RARELY(%s)) { ",
            mark_any(writer, marks, (size_t)colour->type->lanes));
        put(writer, "uint %s = classert_channels(get_image_channel_order(%N)); ", channels,
            operand(call, 0));
        for (int i = 0; i < colour->type->lanes; i++)
            marks[i] = written(writer, "(%s >> %d & 1 ? %s : 0)", channels, i, marks[i]);
        put_mark_test(writer, mark_any(writer, marks, (size_t)colour->type->lanes),
                      facts_of(call)->store_site);
        put(writer, "} ");
    }
    put(writer, "%N; })", call);
}

bool is_call_with_code(const struct node *node)
{
    const struct node_facts *facts = facts_of(node);
    if (!facts->builtin && !image_coordinates(node))
        return false;
    EACH (struct node, argument, node->operands)
        if (facts_of(argument)->value)
            return true;
    return memories_hold(&facts->memories[0]) || memories_hold(&facts->memories[1]);
}

bool put_with_marks(struct writer *writer, struct node *node)
{
    void (*put_it)(struct writer *, struct node *) =
        is_lvalue(node)            ? (is_read_with_code(node) ? put_read : NULL)
        : is_store_with_code(node) ? put_store
        : exchanges_values(node) && facts_of(node)->value ? put_exchange
        : !is_call_with_code(node)                        ? NULL
        : builtin_touches(node, TOUCHES_BLOCK)            ? put_block
        : facts_of(node)->builtin                         ? put_builtin
                                                          : put_image_access;
    if (put_it)
        put_it(writer, node);
    return put_it;
}
