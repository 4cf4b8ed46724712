#include "tester/values.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Reads a C literal and its suffix. Returns whether it is in the range of a double or a ulong. */
static bool scan_number(struct reader *reader, struct number_type type, long double *value)
{
    const char *start = reader->at, *digits = start + (*start == '-' || *start == '+');
    char *integer_end, *end;
    errno = 0;
    unsigned long long whole = strtoull(digits, &integer_end, 0);
    bool is_exact = !errno && isdigit((unsigned char)*digits);
    errno = 0;
    *value = type.kind != 'f' ? strtold(start, &end)
             : type.size == 4 ? strtof(start, &end)
                              : strtod(start, &end);
    bool overflows = errno && isinf(*value);
    if (is_exact && integer_end == end)
        *value = *start == '-' ? -(long double)whole : (long double)whole;
    if (end > start)
        end += strspn(end, "uUlLfFhH");
    if (end == start || isalnum((unsigned char)*end) || *end == '_' || *end == '.')
        reader_expected(reader, "a number");
    reader->at = end;
    return !overflows;
}

long double value_read_number(struct reader *reader, struct number_type type)
{
    reader_peek(reader);
    const char *start = reader->at;
    long double value = 0;
    bool fits = true;
    unsigned char bytes[8];
    if (*start == '\'' && start[1] && start[2] == '\'') {
        value = (unsigned char)start[1];
        reader->at += 3;
    } else if (reader_take(reader, "true")) {
        value = 1;
    } else if (!reader_take(reader, "false")) {
        fits = scan_number(reader, type, &value);
    }
    if (!fits || !number_store(type, bytes, value))
        mistake(reader, "%.*s does not fit %s", (int)(reader->at - start), start,
                number_type_name(type));
    return value;
}

/* .NAME = */
static size_t read_designator(struct reader *reader, struct element element)
{
    const char *name = reader_name(reader, "a member's name");
    reader_expect(reader, "=");
    for (size_t i = 0; i < element.layout.members.count; i++)
        if (!strcmp(element.layout.members.at[i].name, name))
            return i;
    mistake(reader, "%s has no member \"%s\"", element.layout.name, name);
}

static void read_part(struct reader *reader, struct element element, size_t index,
                      unsigned char *bytes)
{
    struct part part = element_part(element, index);
    value_read_item(reader, part.element, bytes + part.offset);
}

/* As in C, the members that are left out are zero, and a vector must have all of its lanes. */
static void read_braces(struct reader *reader, struct element element, unsigned char *bytes)
{
    size_t count = element_part_count(element), index = 0;
    while (!reader_take(reader, "}")) {
        if (*reader->at == '.' && !isdigit((unsigned char)reader->at[1]) &&
            reader_take(reader, "."))
            index = read_designator(reader, element);
        else if (index >= count && *reader->at)
            mistake(reader, "too many values: %s has %zu", element.layout.name, count);
        else if (index >= count)
            reader_expected(reader, "\"}\"");
        read_part(reader, element, index++, bytes);
        if (!reader_take(reader, ",") && reader_peek(reader) != '}')
            reader_expected(reader, "\",\" or \"}\"");
    }
    if (element.layout.form == LAYOUT_VECTOR && index != count)
        mistake(reader, "too few values: %s has %zu, not %zu", element.layout.name, count, index);
}

void value_read_item(struct reader *reader, struct element element, unsigned char *bytes)
{
    if (element_is_number(element) || reader_peek(reader) == '{') {
        value_read(reader, element, bytes);
        return;
    }
    size_t count = element_part_count(element);
    for (size_t i = 0; i < count; i++) {
        if (i && (!reader_take(reader, ",") || reader_peek(reader) == '}'))
            mistake(reader, "too few values: %s has %zu, not %zu", element.layout.name, count, i);
        read_part(reader, element, i, bytes);
    }
}

void value_read(struct reader *reader, struct element element, unsigned char *bytes)
{
    struct number_type type = element_number_type(element);
    if (element_is_number(element))
        number_store(type, bytes, value_read_number(reader, type));
    else if (reader_take(reader, "{"))
        read_braces(reader, element, bytes);
    else
        mistake(reader, "a value of type %s goes in braces", element.layout.name);
}
