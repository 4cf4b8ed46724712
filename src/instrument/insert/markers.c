#include "instrument/insert/markers.h"

#include <ctype.h>

/* Of one struct or array. */
enum { MOST_VALUES = 64 };

static void put_escaped(FILE *out, const char *text)
{
    for (; *text; text++)
        fprintf(out, isalnum((unsigned char)*text) || *text == ' ' ? "%c" : "\\%03o",
                (unsigned char)*text);
}

static bool is_single(const struct type *type)
{
    return type_is_number(type) || type_is_pointer(type);
}

static bool has_parts(const struct type *type)
{
    return type_is_record(type) || (type->category == TYPE_ARRAY && type->count > 0);
}

/* This starts and ends inside a string literal. `room` is how many more values may be shown. */
static void put_value(FILE *out, const char *text, const struct type *type, int *room)
{
    if (!has_parts(type)) {
        --*room;
        if (is_single(type))
            fprintf(out, "\", %s, \"", text);
        else
            fputs("...", out);
        return;
    }
    const struct list members = type_is_record(type) ? type_members(type) : (struct list){0};
    const long long count = type_is_record(type) ? (long long)members.count : type->count;
    long long i = 0;
    fputc('{', out);
    for (; i<count && * room> 0; i++) {
        const struct member *member = members.count ? members.items[i] : NULL;
        fputs(i ? ", " : "", out);
        if (!member) {
            put_value(out, arena_format("%s[%lld]", text, i), type->element, room);
        } else if (*member->name) {
            fprintf(out, "%s = ", member->name);
            put_value(out, arena_format("%s.%s", text, member->name), member->type, room);
        } else {
            put_value(out, text, member->type, room);
        }
    }
    fputs(i < count ? ", ...}" : "}", out);
}

static const char *refuse_type(const struct expression *expression, const char *lack,
                               const char **refusal)
{
    *refusal = arena_format("%s has the type %s, which %s", expression->label,
                            type_bare_name(expression->type), lack);
    return NULL;
}

const char *print_marker(struct list expressions, const char **refusal)
{
    EACH (struct expression, expression, expressions)
        if (!is_single(expression->type) && !has_parts(expression->type))
            return refuse_type(expression, "cannot be printed", refusal);
    struct buffer marker;
    FILE *out = buffer_open(&marker);
    fputs("__classert_print(0, \"", out);
    EACH (struct expression, expression, expressions) {
        fputs(expression_at ? ", " : "", out);
        put_escaped(out, expression->label);
        fputs(" = ", out);
        put_value(out, arena_format("(%s)", expression->text), expression->type,
                  &(int){MOST_VALUES});
    }
    fputs("\")", out);
    return buffer_close(&marker);
}

const char *assert_marker(const struct expression *condition, const char **refusal)
{
    if (!is_single(condition->type))
        return refuse_type(condition, "is neither true nor false", refusal);
    struct buffer marker;
    FILE *out = buffer_open(&marker);
    fputs("__classert_assert(\"", out);
    put_escaped(out, condition->label);
    fprintf(out, "\", 0, 0, (%s))", condition->text);
    return buffer_close(&marker);
}
