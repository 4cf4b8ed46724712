#include "instrument/writer/follow.h"

#include "instrument/writer/kept.h"

static void put_part(struct writer *writer, struct origin part, const char *companion)
{
    struct origin around = origin_around(part);
    const char *outer = known_object(writer, around), *name = new_name(writer);
    if (!outer)
        outer = rewriting_of(writer, around.node)->companion = companion;
    if (writer->program->resolves_strays && origin_may_be_unknown(around))
        outer = written(
            writer, "classert_resolve(classert_cx, %s, classert_address(%s), %l * sizeof(*%s), 0)",
            outer, name, part.array->type->count, name);
    put(writer,
        "({ __auto_type %s = ((void)0, %N); "
        "%s = %s(%s, classert_address(%s), %l * sizeof(*%s), %d); %s; })",
        name, part.node, companion,
        writer->program->keeps_pointers ? "classert_part_with_entries" : "classert_part", outer,
        name, part.array->type->count, name, object_of_array(writer->program, part.array), name);
}

/* Has the companion set when the pointer is evaluated. A null pointer constant is left alone, as it
 * would become an int after a comma; the caller sets its companion beforehand. */
static void set_with(struct writer *writer, struct node *pointer, const char *companion)
{
    if (!node_is_null(pointer))
        rewriting_of(writer, pointer)->companion = companion;
}

static bool put_setting_companion(struct writer *writer, struct node *node)
{
    struct origin origin = origin_of(node);
    if (origin.kind == FROM_CALL && origin.node == node)
        return false;
    const char *companion = rewriting_of(writer, node)->companion,
               *known = known_object(writer, origin);
    rewriting_of(writer, node)->companion = NULL;
    if (known) {
        put(writer, "(%s = %s, %N)", companion, known, node);
    } else if (origin.node != node || origin.kind == FROM_COMMA) {
        rewriting_of(writer, origin.node != node ? origin.node : operand(node, 1))->companion =
            companion;
        put(writer, "%N", node);
    } else if (origin.kind == FROM_KEPT) {
        kept_put_pointer(writer, node, companion);
    } else if (origin.kind == FROM_PART) {
        put_part(writer, origin, companion);
    } else if (origin.kind == FROM_CHOICE) {
        set_with(writer, operand(node, 1), companion);
        set_with(writer, operand(node, 2), companion);
        put(writer, "(%s = classert_null(), %N)", companion, node);
    } else {
        put(writer, "(%N, %s = %s, %s)", node, companion, companion_name(origin.variable),
            origin.variable->name);
    }
    return true;
}

bool follow_pointers(struct writer *writer, struct node *node)
{
    if (writer->program->keeps_pointers && kept_put_value(writer, node))
        return true;
    if (rewriting_of(writer, node)->companion)
        return put_setting_companion(writer, node);
    if (writer->program->keeps_pointers && kept_put_store(writer, node))
        return true;
    if (!node->operands.count)
        return false;
    const struct variable *variable = node_sets(node);
    struct node *value = last_operand(node);
    if (node->form == NODE_RETURN && type_is_pointer(writer->function->result.type))
        set_with(writer, value, RESULT_COMPANION);
    if (!has_companion(variable))
        return false;
    const char *companion = companion_name(variable);
    if (node->form == NODE_DECLARE) {
        set_with(writer, value, companion);
        if (node_is_null(value))
            rewriting_of(writer, value)->alias = arena_format(
                "(%s = classert_null(), (__typeof__(((void)0, %s)))0)", companion, variable->name);
    } else if (node->form == NODE_ASSIGN) {
        const char *object = companion_for(writer, value);
        put(writer, "(%R, %s = %s, %s)", node, companion, object, variable->name);
        return true;
    }
    return false;
}
