#include "instrument/writer/frames.h"

#include "instrument/analysis/origin.h"
#include "instrument/writer/companions.h"
#include "sites/layout.h"

static size_t buffer_count(const struct function *kernel)
{
    size_t count = 0;
    EACH (struct variable, parameter, kernel->parameters)
        count +=
            type_is_pointer(parameter->type) && parameter->type->element->space == SPACE_GLOBAL;
    return count;
}

static void put_argument_objects(struct writer *writer)
{
    int pointers = 0, buffers = 0;
    EACH (struct variable, parameter, writer->function->parameters) {
        if (!type_is_pointer(parameter->type))
            continue;
        const struct type *element = parameter->type->element;
        int id = object_add(writer->program, parameter->name,
                            arena_format("argument %d", parameter->parameter), element);
        int word = CLASSERT_WORDS_FOR(pointers++);
        put(writer,
            "classert_object %s = classert_argument(classert_address(%s), "
            "classert_launch.word[%d], "
            "classert_launch.word[%d], %d);\n",
            companion_name(parameter), parameter->name, word + CLASSERT_POINTER_SIZE,
            word + CLASSERT_POINTER_PLACE,
            id | (element->space == SPACE_GLOBAL ? CLASSERT_IN_GLOBAL : 0));
        if (writer->program->resolves_strays && element->space == SPACE_GLOBAL)
            put(writer, "classert_cx->buffers[%d] = %s;\n", buffers++, companion_name(parameter));
    }
    if (writer->program->resolves_strays)
        put(writer,
            "for (int classert_i = %d; classert_i < CLASSERT_BUFFERS; classert_i++) "
            "classert_cx->buffers[classert_i] = classert_null();\n"
            "classert_cx->open_world = (uint)classert_launch.word[CLASSERT_OPEN_WORLD];\n",
            buffers);
}

void put_companion_settings(struct writer *writer)
{
    const struct program *program = writer->program;
    size_t buffers = 1;
    EACH (struct function, kernel, program->kernels)
        buffers = buffer_count(kernel) > buffers ? buffer_count(kernel) : buffers;
    put(writer, "#define CLASSERT_BUFFERS %d\n", program->resolves_strays ? (int)buffers : 0);
}

void put_companion_parameters(struct writer *writer, const struct function *function)
{
    if (!writer->program->tracks_pointers)
        return;
    EACH (struct variable, parameter, function->parameters)
        if (type_is_pointer(parameter->type))
            put(writer, ", classert_object %s", companion_name(parameter));
    if (type_is_pointer(function->result.type))
        put(writer, ", classert_object *classert_result");
}

const char *companion_arguments(struct writer *writer, struct node *call, bool evaluated)
{
    const char *text = "", *result = rewriting_of(writer, call)->companion;
    rewriting_of(writer, call)->companion = NULL;
    if (!writer->program->tracks_pointers)
        return text;
    EACH (struct variable, parameter, call->function->parameters) {
        struct node *argument = operand(call, (size_t)parameter->parameter);
        if (type_is_pointer(parameter->type))
            text = written(writer, "%s, %s", text,
                           evaluated ? companion_for(writer, argument) : "classert_unknown()");
    }
    if (type_is_pointer(call->function->result.type))
        text = written(writer, "%s, &%s", text, result ? result : companion_new(writer));
    return text;
}

void put_companion_variables(struct writer *writer)
{
    if (!writer->program->tracks_pointers)
        return;
    if (writer->as_kernel)
        put_argument_objects(writer);
    EACH (struct variable, variable, writer->function->variables)
        if (has_companion(variable) && variable->parameter < 0)
            put(writer, "classert_object %s = classert_unknown();\n", companion_name(variable));
    if (type_is_pointer(writer->function->result.type))
        put(writer, RESULT_COMPANION " = classert_null();\n");
}
