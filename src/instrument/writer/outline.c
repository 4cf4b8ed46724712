#include "instrument/writer/outline.h"

#include "instrument/model/names.h"

#include <string.h>

/* The name of each function, by its text. */
static struct name *functions;

void outlines_forget(void)
{
    functions = NULL;
}

const char *space_name(enum space space)
{
    static const char *const names[] = {"", "__global", "__local", "__constant", "__private", ""};
    return names[space <= SPACE_GENERIC ? space : 0];
}

static bool has_three_lanes(const char *type)
{
    return type[strlen(type) - 1] == '3';
}

void outline_begin(struct writer *writer, struct outline *outline, const char *result_type)
{
    *outline = (struct outline){
        .result = result_type, .caller = writer->out, .has_threes = has_three_lanes(result_type)};
    buffer_open(&outline->parameters);
    buffer_open(&outline->arguments);
    writer->out = buffer_open(&outline->body);
    writer->outline = outline;
}

void outline_end(struct writer *writer)
{
    static int count;
    struct outline *outline = writer->outline;
    const char *rest =
        arena_format("(classert_context *classert_cx, uint classert_path%s)\n{ %s}",
                     buffer_close(&outline->parameters), buffer_close(&outline->body));
    struct name *function = names_add(&functions, arena_format("%s%s", outline->result, rest));
    if (!function->value) {
        function->value = arena_format("classert_call%d", ++count);
        fprintf(writer->outlined, "\nCLASSERT_CALLED%s %s %s%s\n",
                outline->has_threes ? "_WITH_THREES" : "", outline->result,
                (const char *)function->value, rest);
    }
    writer->outline = NULL;
    writer->out = outline->caller;
    put(writer, "%s(classert_cx, classert_path%s)", function->value,
        buffer_close(&outline->arguments));
}

static const char *add_parameter(struct outline *outline, const char *type, const char *expression)
{
    const char *name = arena_format("classert_a%zu", outline->passed.count);
    list_add(&outline->passed, arena_format("%s %s", type, expression));
    outline->has_threes |= has_three_lanes(type);
    fprintf(outline->parameters.out, ", %s %s", type, name);
    fprintf(outline->arguments.out, ", %s", expression);
    return name;
}

const char *pass(struct writer *writer, const char *type, const char *expression)
{
    if (!writer->outline)
        return expression;
    const char *key = arena_format("%s %s", type, expression);
    EACH (char, earlier, writer->outline->passed)
        if (!strcmp(earlier, key))
            return arena_format("classert_a%zu", earlier_at);
    return add_parameter(writer->outline, type, expression);
}

const char *pass_site(struct writer *writer, const struct guard *guard)
{
    return pass(writer, "const uint", arena_format("%d", guard->site));
}

const char *pass_apart(struct writer *writer, const char *type, const char *expression)
{
    return writer->outline ? add_parameter(writer->outline, type, expression) : expression;
}

const char *pass_number(struct writer *writer, int number)
{
    return pass_apart(writer, "uint", arena_format("%d", number));
}

static const char *hidden_if_local(enum space space, const char *address)
{
    return space_may_be_local(space) ? arena_format("CLASSERT_HIDE_LOCAL(%s)", address) : address;
}

const char *pass_pointer(struct writer *writer, enum space space, const char *element,
                         const char *pointer)
{
    const char *type = arena_format("%s %s *", space_name(space), element);
    return pass(writer, type, hidden_if_local(space, arena_format("(%s)(%s)", type, pointer)));
}

const char *pass_address(struct writer *writer, enum space space, const char *pointer)
{
    return pass(writer, "ulong",
                hidden_if_local(space, arena_format("classert_address(%s)", pointer)));
}
