#include "instrument/checks/format.h"

#include <fnmatch.h>
#include <regex.h>
#include <stdlib.h>
#include <string.h>

static const char grammar[] = "^(%[-+ #0]*([0-9]*|\\*)(\\.([0-9]*|\\*))?)(v(2|3|4|8|16))?"
                              "(hh|hl|h|l|z|t)?([diouxXfFeEgGaAcsp])";
enum { SPECIFIER = 1, LANES = 6, LENGTH, LETTER, GROUPS };

const char *literal_text(const struct node *node)
{
    node = as_written(node);
    return node->form == NODE_STRING ? node->bytes : NULL;
}

bool is_length_of_sizes(const char *length)
{
    return *length == 'z' || *length == 't';
}

static int bits_of(const char *length, const struct type *type)
{
    if (*length && !is_length_of_sizes(length))
        return !strcmp(length, "hh") ? 8 : !strcmp(length, "h") ? 16 : *length == 'l' ? 64 : 32;
    /* Printing a size_t with %d is common, and nothing is gained by cutting it short. */
    return type_is_vector(type) ? type->bits : type->bits > 32 ? 64 : 32;
}

/* Returns what the conversion needs, if the argument is not that. */
static const char *mismatch(char conversion, int lanes, const struct node *argument)
{
    const struct type *type = shown_type(argument);
    if (conversion == 's')
        return literal_text(argument) && lanes == 1 ? NULL : "a string literal";
    if (conversion == 'p')
        return type_is_pointer(type) && lanes == 1 ? NULL : "a pointer";
    bool real = strchr("fFeEgGaA", conversion);
    if (type->category == (real ? TYPE_FLOAT : TYPE_INTEGER) && type->lanes == lanes)
        return NULL;
    if (lanes == 1)
        return real ? "a floating-point scalar" : "an integer scalar";
    return arena_format("a vector of %d %s", lanes, real ? "floating-point numbers" : "integers");
}

static const char *group(const char *text, const regmatch_t *match)
{
    return match->rm_so < 0 ? "" : arena_copy(text + match->rm_so, match->rm_eo - match->rm_so);
}

bool conversion_read(const char *text, struct conversion *conversion)
{
    static regex_t pattern;
    if (!pattern.re_nsub)
        regcomp(&pattern, grammar, REG_EXTENDED);
    regmatch_t match[GROUPS];
    if (regexec(&pattern, text, GROUPS, match, 0))
        return false;
    *conversion = (struct conversion){
        group(text, match), group(text, &match[SPECIFIER]),
        match[LANES].rm_so < 0 ? 1 : (int)strtol(text + match[LANES].rm_so, NULL, 10),
        group(text, &match[LENGTH]), text[match[LETTER].rm_so]};
    return true;
}

struct reading {
    struct program *program;
    const struct node *call;
    size_t next;
    struct list *values;
    struct site *site;
};

static void add_text(struct reading *reading, const char *text)
{
    APPEND(reading->site->pieces)->text = text;
}

static void add_value(struct reading *reading, const char *format, int bits)
{
    *APPEND(reading->site->pieces) = (struct message_piece){
        .format = format, .value = (unsigned)reading->values->count, .bits = bits};
    shown_add_operand(reading->values, reading->program, operand(reading->call, reading->next++))
        ->name = "";
}

/* These two return what is wrong, or NULL. */
static const char *read_conversion(struct reading *reading, const char **at)
{
    struct conversion conversion;
    /* The host formats the value, with a width and a precision of up to three digits. */
    if (!conversion_read(*at, &conversion) ||
        !fnmatch("*@([*]|[1-9][0-9][0-9][0-9])*", conversion.specifier, FNM_EXTMATCH))
        return arena_format("\"%.*s\" is no conversion", (int)strcspn(*at, " \n"), *at);
    *at += strlen(conversion.text);
    if (reading->next == reading->call->operands.count)
        return arena_format("%s has no argument", conversion.text);
    const struct node *argument = operand(reading->call, reading->next);
    const char *needs = mismatch(conversion.letter, conversion.lanes, argument);
    if (needs)
        return arena_format("%s needs %s, but %s has the type %s", conversion.text, needs,
                            node_text(reading->program, argument),
                            type_bare_name(as_written(argument)->type));
    const char *format = arena_format("%s%c", conversion.specifier, conversion.letter);
    if (conversion.letter == 's') {
        add_text(reading, arena_format(format, literal_text(argument)));
        reading->next++;
    } else {
        add_value(reading, format, bits_of(conversion.length, shown_type(argument)));
    }
    return NULL;
}

static const char *read_pieces(struct reading *reading, const char *at)
{
    while (*at) {
        size_t plain = at[0] == '%' ? at[1] == '%' : strcspn(at, "%");
        const char *problem = plain ? NULL : read_conversion(reading, &at);
        if (problem)
            return problem;
        if (plain)
            add_text(reading, arena_copy(at, plain));
        at += plain + (plain && *at == '%');
    }
    size_t extra = reading->call->operands.count - reading->next;
    return extra ? arena_format("it has no conversion for %s",
                                node_text(reading->program, operand(reading->call, reading->next)))
                 : NULL;
}

void format_read(struct program *program, struct site *site, const struct node *call, size_t first,
                 struct list *values)
{
    const char *format = literal_text(operand(call, first));
    size_t values_before = values->count;
    struct reading reading = {program, call, first + 1, values, site};
    const char *problem = format ? read_pieces(&reading, format) : "it is no string literal";
    if (!problem)
        return;

    *APPEND(program->table->problems) = (struct problem_entry){
        unit_place(program->unit, call->start), arena_format("wrong format: %s", problem), 0};
    values->count = values_before;
    site->pieces.count = 0;
    format = format ? format : "";
    add_text(&reading, arena_copy(format, strcspn(format, "\n")));
    for (reading.next = first + 1; reading.next < call->operands.count;) {
        add_text(&reading, " ");
        if (can_show(shown_type(operand(call, reading.next))))
            add_value(&reading, "", 0);
        else
            reading.next++;
    }
}

void format_list(struct program *program, struct site *site, const struct node *call,
                 struct list *values)
{
    struct reading reading = {program, call, 1, values, site};
    while (reading.next < call->operands.count)
        if (literal_text(operand(call, reading.next)))
            add_text(&reading, literal_text(operand(call, reading.next++)));
        else
            add_value(&reading, "", 0);
}
