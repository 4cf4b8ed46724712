#include "instrument/checks/shown.h"
#include "instrument/writer/outline.h"

bool can_show(const struct type *type)
{
    return type_is_number(type) || type_is_pointer(type);
}

const struct type *shown_type(const struct node *node)
{
    const struct type *type = as_written(node)->type;
    return type->category == TYPE_ARRAY ? type_pointer_to(type->element, type->space) : type;
}

struct shown *shown_add(struct list *values, const char *name, const struct type *type)
{
    struct shown *value = arena_new(sizeof *value);
    *value = (struct shown){.name = name, .type = type, .evaluated_bit = -1};
    list_add(values, value);
    return value;
}

struct shown *shown_add_operand(struct list *values, const struct program *program,
                                struct node *node)
{
    struct shown *value = shown_add(values, node_text(program, as_written(node)), shown_type(node));
    value->node = node;
    return value;
}

static enum value_type recorded_type(const struct type *type)
{
    if (type->category == TYPE_FLOAT)
        return type->bits == 64 ? VALUE_DOUBLE : VALUE_FLOAT;
    return type_is_pointer(type) ? VALUE_POINTER : type->is_signed ? VALUE_SIGNED : VALUE_UNSIGNED;
}

void shown_describe(struct site *site, const struct list *values)
{
    EACH (struct shown, value, *values) {
        *APPEND(site->values) =
            (struct recorded_value){value->name ? value->name : "", recorded_type(value->type),
                                    value->type->lanes, value->evaluated_bit};
        site->words += (unsigned)value->type->lanes;
    }
}

const char *shown_lane(struct writer *writer, const struct shown *value, int lane)
{
    const char *text = value->text ? value->text : written(writer, "%N", value->node);
    text = type_is_vector(value->type) ? arena_format("(%s).s%x", text, lane) : text;
    enum value_type type = recorded_type(value->type);
    return arena_format(type == VALUE_DOUBLE  ? "as_ulong((double)(%s))"
                        : type == VALUE_FLOAT ? "as_uint((float)(%s))"
                                              : "(ulong)(%s)",
                        text);
}

const char *shown_bits(struct writer *writer, const struct shown *value, int lane)
{
    return arena_format("CLASSERT_TRUE_BITS(%s)", shown_lane(writer, value, lane));
}

struct list shown_words(struct writer *writer, const struct list *values)
{
    struct list words = {0};
    EACH (struct shown, value, *values)
        for (int lane = 0; lane < value->type->lanes; lane++)
            list_add(&words, shown_lane(writer, value, lane));
    return words;
}

void put_failure(struct writer *writer, const struct guard *guard, const struct list *values)
{
    enum { PASSED = 3 };
    struct list words = shown_words(writer, values);
    put(writer, "if (classert_fail(classert_cx, %s, classert_path, %d", pass_site(writer, guard),
        (int)words.count);
    for (size_t i = 0; i < PASSED; i++)
        put(writer, ", %s", i < words.count ? words.items[i] : "0");
    put(writer, ")) { ");
    for (size_t i = PASSED; i < words.count; i++)
        put(writer, "classert_values(classert_cx)[%d] = %s; ", (int)i, words.items[i]);
    put(writer, "} ");
}

/* Returns the texts that the values had. */
static struct list pass_values(struct writer *writer, const struct list *values)
{
    struct list before = {0};
    EACH (struct shown, value, *values) {
        list_add(&before, value->text ? value->text : "");
        value->text = pass_apart(writer, value->type->name,
                                 value->text ? value->text : written(writer, "%N", value->node));
    }
    return before;
}

static void restore_texts(const struct list *values, const struct list *before)
{
    EACH (struct shown, value, *values) {
        const char *text = before->items[value_at];
        value->text = *text ? text : NULL;
    }
}

void put_guard_call(struct writer *writer, const struct guard *guard, const struct list *values,
                    const char *result_type, body_writer *put_body)
{
    struct outline outline;
    outline_begin(writer, &outline, result_type);
    struct list before = pass_values(writer, values);
    put_body(writer, guard);
    outline_end(writer);
    restore_texts(values, &before);
}

void put_test_call(struct writer *writer, const struct guard *guard, const struct list *values,
                   body_writer *put_condition)
{
    struct outline outline;
    put(writer, "if (!(%s0)) ", guard_proof(guard));
    outline_begin(writer, &outline, "void");
    struct list before = pass_values(writer, values);
    put(writer, "if (CLASSERT_RARELY(0");
    put_condition(writer, guard);
    put(writer, ")) { ");
    put_failure(writer, guard, values);
    put(writer, "} ");
    outline_end(writer);
    restore_texts(values, &before);
    put(writer, "; ");
}
