#include "instrument/writer/frames.h"

#include "instrument/analysis/origin.h"
#include "instrument/writer/companions.h"
#include "instrument/writer/kept.h"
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
        int id = object_of_argument(writer->program, parameter);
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
            "classert_cx->open_world = classert_launch.word[CLASSERT_LAUNCH_FLAGS] & "
            "CLASSERT_OPEN_WORLD;\n",
            buffers);
}

void put_companion_settings(struct writer *writer)
{
    const struct program *program = writer->program;
    size_t buffers = 1;
    EACH (struct function, kernel, program->kernels)
        buffers = buffer_count(kernel) > buffers ? buffer_count(kernel) : buffers;
    put(writer, "#define CLASSERT_BUFFERS %d\n", program->resolves_strays ? (int)buffers : 0);
    put(writer, "#define CLASSERT_KEEPS %d\n", program->keeps_pointers);
}

const char *sampler_mode(const struct node *sampler)
{
    return sampler->sampler.parameter ? companion_name(sampler->sampler.parameter)
                                      : arena_format("%u", sampler->sampler.mode);
}

static bool is_sampler(const struct type *type)
{
    return type->category == TYPE_SAMPLER;
}

static bool passes_object(const struct program *program, const struct type *type)
{
    return program->tracks_pointers && type_is_pointer(type);
}

/* For a struct with pointers in it. */
static bool passes_entries(const struct program *program, const struct type *type)
{
    return program->keeps_pointers && !type_is_pointer(type) && type_pointers_end(type);
}

void put_companion_parameters(struct writer *writer, const struct function *function)
{
    EACH (struct variable, parameter, function->parameters)
        if (passes_object(writer->program, parameter->type))
            put(writer, ", classert_object %s", companion_name(parameter));
        else if (passes_entries(writer->program, parameter->type))
            put(writer, ", classert_entries %s", kept_name(parameter));
        else if (is_sampler(parameter->type))
            put(writer, ", uint %s", companion_name(parameter));
    if (passes_object(writer->program, function->result.type))
        put(writer, ", classert_object *classert_result");
    else if (passes_entries(writer->program, function->result.type))
        put(writer, ", classert_entries " RESULT_ENTRIES);
}

const char *companion_arguments(struct writer *writer, struct node *call, bool evaluated)
{
    struct rewriting *own = rewriting_of(writer, call);
    const char *text = "", *none = "classert_no_entries()";
    EACH (struct variable, parameter, call->function->parameters) {
        struct node *argument = operand(call, (size_t)parameter->parameter);
        if (passes_object(writer->program, parameter->type))
            text = written(writer, "%s, %s", text,
                           evaluated ? companion_for(writer, argument) : "classert_unknown()");
        else if (passes_entries(writer->program, parameter->type))
            text = written(writer, "%s, %s", text,
                           evaluated ? kept_entries_for(writer, argument) : none);
        else if (is_sampler(parameter->type))
            text = written(writer, "%s, %s", text, evaluated ? sampler_mode(argument) : "0");
    }
    if (passes_object(writer->program, call->function->result.type))
        text = written(writer, "%s, &%s", text,
                       own->companion ? own->companion : companion_new(writer));
    else if (passes_entries(writer->program, call->function->result.type))
        text = written(writer, "%s, %s", text, own->entries ? own->entries : none);
    own->companion = own->entries = NULL;
    return text;
}

static void put_argument_samplers(struct writer *writer)
{
    int samplers = 0;
    EACH (struct variable, parameter, writer->function->parameters)
        if (is_sampler(parameter->type))
            put(writer,
                "uint %s = classert_sampler(classert_launch.word[CLASSERT_SAMPLERS], %d);\n",
                companion_name(parameter), samplers++);
}

static void put_entries(struct writer *writer, const struct variable *variable)
{
    bool is_pointer = type_is_pointer(variable->type);
    if (variable->parameter >= 0 && !is_pointer && !writer->as_kernel)
        return;
    kept_declare(writer->out, kept_name(variable), variable->type);
    if (variable->parameter >= 0 && is_pointer)
        put(writer, "classert_keep(%s, classert_address(%s), %s);\n", kept_name(variable),
            variable->name, companion_name(variable));
}

void put_companion_variables(struct writer *writer)
{
    if (writer->as_kernel)
        put_argument_samplers(writer);
    if (!writer->program->tracks_pointers)
        return;
    if (writer->as_kernel)
        put_argument_objects(writer);
    EACH (struct variable, variable, writer->function->variables)
        if (has_companion(variable) && variable->parameter < 0)
            put(writer, "classert_object %s = classert_unknown();\n", companion_name(variable));
        else if (writer->program->keeps_pointers && keeps_pointers(variable))
            put_entries(writer, variable);
    if (type_is_pointer(writer->function->result.type))
        put(writer, RESULT_COMPANION " = classert_null();\n");
}
