#include "report/record.h"

#include "base/text.h"
#include "sites/table.h"

#include <stdarg.h>
#include <stdint.h>
#include <stdlib.h>

const char *place_file(const char *program, const json_t *place)
{
    return *table_text(place, "file") ? table_text(place, "file") : program;
}

json_t *record_new(enum kind kind, const char *program, const json_t *place, const char *kernel)
{
    json_t *record = json_pack(
        "{ss so sI ss so si si s[iii] ss}", "kind", kinds[kind].name, "file",
        text_json(place_file(program, place)), "line", table_number(place, "line"), "function", "",
        "kernel", text_json(kernel), "launch", 0, "count", 1, "global_id", 0, 0, 0, "message", "");
    if (*table_text(place, "source"))
        json_object_set(record, "source", json_object_get(place, "source"));
    return record;
}

static json_t *formatted(const char *format, va_list arguments)
{
    char *text = text_vformat(format, arguments);
    json_t *string = text ? text_json(text) : NULL;
    free(text);
    return string;
}

void record_say(json_t *record, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    json_object_set_new(record, "message", formatted(format, arguments));
    va_end(arguments);
}

void record_note(json_t *record, const char *format, ...)
{
    if (!json_object_get(record, "notes"))
        json_object_set_new(record, "notes", json_array());
    va_list arguments;
    va_start(arguments, format);
    json_array_append_new(json_object_get(record, "notes"), formatted(format, arguments));
    va_end(arguments);
}

void record_set_number(json_t *record, const char *field, unsigned long long number)
{
    json_object_set_new(record, field, json_integer((json_int_t)(number & INT64_MAX)));
}
