#include "instrument/writer/companions.h"

#include "instrument/analysis/origin.h"
#include "instrument/writer/kept.h"
#include "sites/layout.h"

static int object_add(struct program *program, const char *name, const char *role,
                      const struct type *element)
{
    bool sized = element->size > 0 && element->category != TYPE_VOID;
    *APPEND(program->table->objects) =
        (struct object_entry){.name = name,
                              .role = role,
                              .element = sized ? type_bare_name(element) : "byte",
                              .element_size = sized ? element->size : 1};
    return (int)program->table->objects.count - 1 + CLASSERT_FIRST_OBJECT;
}

static const char *role_of_variable(const struct type *type)
{
    static const char *const spaces[] = {"private", "global", "local", "constant", "private"};
    return arena_format("a %s %s", spaces[type->space <= SPACE_PRIVATE ? type->space : 0],
                        type->category == TYPE_ARRAY ? "array" : "variable");
}

int object_of_variable(struct program *program, const struct variable *variable)
{
    return object_add(program, variable->name, role_of_variable(variable->type),
                      type_item(variable->type));
}

int object_of_argument(struct program *program, const struct variable *parameter)
{
    return object_add(program, parameter->name, arena_format("argument %d", parameter->parameter),
                      parameter->type->element);
}

int object_of_array(struct program *program, const struct node *array)
{
    const char *role = type_is_vector(array->type)    ? "a vector"
                       : array->form == NODE_VARIABLE ? role_of_variable(array->type)
                       : array->form == NODE_MEMBER   ? "a member array"
                       : array->form == NODE_STRING   ? "a string"
                                                      : "a row";
    return object_add(program, node_text(program, array), role, array->type->element);
}

const char *companion_name(const struct variable *variable)
{
    return arena_format("classert_of%zu_%s", variable->slot, variable->name);
}

const char *companion_new(struct writer *writer)
{
    const char *name = new_name(writer);
    fprintf(writer->top, "classert_object %s; ", name);
    return name;
}

static const char *variable_object(struct writer *writer, const struct variable *variable)
{
    int id = object_of_variable(writer->program, variable);
    /* An array of another unit may be declared without its size. */
    const char *size =
        variable->type->category == TYPE_ARRAY
            ? arena_format("%lld * sizeof(*%s)", variable->type->count, variable->name)
            : arena_format("sizeof(%s)", variable->name);
    const char *object =
        arena_format("classert_object_at(classert_address(&%s), %s, %d)", variable->name, size,
                     id | (variable->type->space == SPACE_GLOBAL ? CLASSERT_IN_GLOBAL : 0));
    EACH (const struct check, check, writer->program->active)
        object = check->dress_object ? check->dress_object(variable, object) : object;
    return writer->program->keeps_pointers && keeps_pointers(variable)
               ? arena_format("classert_with_entries(%s, %s)", object, kept_name(variable))
               : object;
}

const char *unknown_object(const struct program *program, const struct type *pointer)
{
    const struct type *target = pointer->element;
    if (target && target->space == SPACE_GLOBAL)
        return program->resolves_strays ? "classert_stray()"
                                        : "classert_not_null(CLASSERT_IN_GLOBAL)";
    return target && target->space == SPACE_GENERIC ? "classert_not_null(0)" : "classert_unknown()";
}

/* The object, if it can be named without evaluating anything; or NULL. */
static const char *known_object(struct writer *writer, struct origin origin)
{

    switch (origin.kind) {
    case FROM_NULL:
        return "classert_null()";
    case FROM_COMPANION:
        return companion_name(origin.variable);
    case FROM_VARIABLE:
        return variable_object(writer, origin.variable);
    case FROM_UNKNOWN:
    case FROM_TEMPORARY:
        return unknown_object(writer->program, origin.node->type);
    case FROM_KEPT:
        return writer->program->keeps_pointers ? NULL
                                               : unknown_object(writer->program, origin.node->type);
    default:
        return NULL;
    }
}

const char *companion_for(struct writer *writer, struct node *pointer)
{
    struct rewriting *own = rewriting_of(writer, pointer);
    /* A pointer may be asked about twice: after it was lifted, or while a companion waits for it.
     */
    if (own->alias && own->object)
        return own->object;
    struct origin origin = origin_of(pointer);
    own->object = own->companion ? own->companion : known_object(writer, origin);
    if (own->object)
        return own->object;
    struct rewriting *source = rewriting_of(writer, origin.node);
    if (!source->companion)
        source->companion = companion_new(writer);
    return own->object = source->companion;
}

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

bool companions_follow(struct writer *writer, struct node *node)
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
