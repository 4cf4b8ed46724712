#include "instrument/writer/companions.h"

#include "sites/layout.h"

#include <string.h>

static int object_add(struct program *program, const char *name, const char *role,
                      const struct type *element)
{
    bool sized = element->size > 0 && element->category != TYPE_VOID;
    *APPEND(program->table->objects) =
        (struct object_entry){.name = name,
                              .role = role,
                              .element = sized ? type_bare_name(element) : "byte",
                              .plain_element = sized ? type_plain_name(element) : "",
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
    const char *role = role_of_variable(variable->type);
    int id = object_add(program, variable->name, role, type_item(variable->type));
    struct object_entry *object = &program->table->objects.at[id - CLASSERT_FIRST_OBJECT];
    if (variable->function && strstr(role, "private"))
        object->function = variable->function->name;
    for (const struct type *row = variable->type;
         row->category == TYPE_ARRAY && row->element->category == TYPE_ARRAY; row = row->element)
        if (row->element->size > 0)
            *APPEND(object->strides) = row->element->size / object->element_size;
    return id;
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

const char *kept_name(const struct variable *variable)
{
    return arena_format("classert_in%zu_%s", variable->slot, variable->name);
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

const char *known_object(struct writer *writer, struct origin origin)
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
    /* A pointer may be asked about twice: once lifted, or while a companion waits for it. */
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
