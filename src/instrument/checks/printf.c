/* The format check: calls of printf that OpenCL C leaves undefined. It adds no guard, since the
 * call is wrong whenever it runs. Arguments that are left over are ignored by printf, and so are no
 * fault.
 */
#include "instrument/analysis/calls.h"
#include "instrument/checks/format.h"

#include <string.h>

static const char *length_for(const struct type *type)
{
    return type->bits == 64   ? "l"
           : type->lanes == 1 ? ""
           : type->bits == 8  ? "hh"
           : type->bits == 16 ? "h"
                              : "hl";
}

static bool is_real(const struct conversion *conversion)
{
    return strchr("fFeEgGaA", conversion->letter);
}

/* A scalar is promoted, so only the size of an integer matters, and only whether that is 64 bits.
 */
static bool fits(const struct unit *unit, const struct conversion *conversion,
                 const struct type *type)
{
    if (conversion->letter == 's' || conversion->letter == 'p')
        return type_is_pointer(type) && conversion->lanes == 1 && !*conversion->length &&
               (conversion->letter == 'p' ||
                (type->element->space == SPACE_CONSTANT && type->element->size == 1));
    if (type->category != (is_real(conversion) ? TYPE_FLOAT : TYPE_INTEGER) ||
        type->lanes != conversion->lanes)
        return false;
    if (type_is_vector(type))
        return conversion->letter != 'c' && !strcmp(conversion->length, length_for(type));
    if (is_length_of_sizes(conversion->length))
        return !is_real(conversion) &&
               (type->bits == 64) == (unit->preprocessed->printed_size_bits == 64);
    return strcmp(conversion->length, "hl") != 0 &&
           (is_real(conversion) || (type->bits == 64) == !strcmp(conversion->length, "l"));
}

/* Such as "; write %v4hlf", or "" for a type that printf cannot show. */
static const char *advice(const struct conversion *conversion, const struct type *type)
{
    if (type_is_pointer(type))
        return conversion->letter == 's' ? "; %s takes only a string literal" : "; write %p";
    if (!type_is_number(type) || type->bits > 64)
        return "";
    const bool has_reals = type->category == TYPE_FLOAT;
    const bool keeps_letter =
        has_reals == is_real(conversion) && !strchr("csp", conversion->letter);
    return arena_format("; write %s%s%s%c", conversion->specifier,
                        type_is_vector(type) ? arena_format("v%d", type->lanes) : "",
                        has_reals && !type_is_vector(type) ? "" : length_for(type),
                        keeps_letter      ? conversion->letter
                        : has_reals       ? 'f'
                        : type->is_signed ? 'd'
                                          : 'u');
}

/* Takes the conversion's arguments from *next on. Returns what is wrong, or NULL. */
static const char *judge_conversion(const struct program *program, const struct node *call,
                                    const struct conversion *conversion, size_t *next)
{
    for (const char *star = conversion->specifier; (star = strchr(star, '*')); star++)
        ++*next;
    if (*next >= call->operands.count)
        return arena_format("%s has no argument", conversion->text);
    const struct node *argument = operand(call, (*next)++);
    const struct type *type = shown_type(argument);
    const bool is_string =
        literal_text(argument) && !strcmp(conversion->text + strlen(conversion->specifier), "s");
    if (is_string || type->category == TYPE_OTHER || fits(program->unit, conversion, type))
        return NULL;
    return arena_format("%s does not fit %s, which has the type %s%s", conversion->text,
                        node_text(program, argument), type_bare_name(as_written(argument)->type),
                        advice(conversion, type));
}

static const char *judge(const struct program *program, const struct node *call,
                         const struct node *format)
{
    format = as_written(format);
    const char *problem = NULL;
    if (format->form == NODE_CONDITIONAL && format->operands.count == 3) {
        problem = format->chosen_arm == 2 ? NULL : judge(program, call, operand(format, 1));
        return problem || format->chosen_arm == 1 ? problem
                                                  : judge(program, call, operand(format, 2));
    }
    const char *at = format->form == NODE_VARIABLE ? format->bytes : literal_text(format);
    for (size_t next = 1; !problem && at && (at = strchr(at, '%'));) {
        struct conversion conversion = {.text = "%%"};
        if (at[1] != '%' && !conversion_read(at, &conversion))
            return arena_format("\"%.*s\" is no conversion of OpenCL C", (int)strcspn(at, " \n"),
                                at);
        if (at[1] != '%' && is_length_of_sizes(conversion.length) &&
            !program->unit->preprocessed->printed_size_bits)
            return arena_format("%s needs a device with OpenCL 3.1; write %sl%c", conversion.text,
                                conversion.specifier, conversion.letter);
        if (at[1] != '%')
            problem = judge_conversion(program, call, &conversion, &next);
        at += strlen(conversion.text);
    }
    return problem;
}

/* Whether a constant condition keeps the node from running, as in `if (DEBUG)`. */
static bool is_switched_off(const struct node *node)
{
    for (const struct node *parent; (parent = node->parent); node = parent) {
        if ((parent->form != NODE_IF && parent->form != NODE_CONDITIONAL) ||
            node == operand(parent, 0))
            continue;
        const struct node *condition = as_written(operand(parent, 0));
        if (condition->has_integer && !condition->integer == (node == operand(parent, 1)))
            return true;
    }
    return false;
}

static void add_wrong_formats(const struct program *program, struct kernel_entry *entry,
                              const struct function *function)
{
    struct list nodes = node_walk(function->body);
    EACH (struct node, node, nodes) {
        const bool prints = builtin_is(node, "printf") && node->operands.count;
        const char *problem =
            prints && !is_switched_off(node) ? judge(program, node, operand(node, 0)) : NULL;
        if (problem)
            *APPEND(entry->wrong_formats) = (struct format_entry){
                unit_place(program->unit, node->start), function->name, problem};
    }
}

static bool has_printf;

static void find_printf(struct program *program, struct function *function, struct node *node)
{
    (void)program, (void)function;
    has_printf |= builtin_is(node, "printf");
}

static void describe(struct program *program)
{
    EACH (struct function, kernel, program->kernels) {
        struct list reached =
            has_printf && kernel->reached ? calls_reach(program, kernel) : (struct list){0};
        EACH (struct function, function, reached)
            add_wrong_formats(program, kernel->entry, function);
    }
}

const struct check format_check = {
    .kinds = 1U << KIND_FORMAT, .find = find_printf, .describe = describe};
