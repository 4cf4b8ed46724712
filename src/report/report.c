#include "report/report.h"

#include "base/lock.h"
#include "base/text.h"
#include "classert.h"
#include "report/output.h"
#include "report/render.h"
#include "settings/suppressions.h"
#include "sites/kinds.h"
#include "sites/table.h"

#include <pthread.h>
#include <stdarg.h>
#include <stdlib.h>

#define LOSS "a report was lost for lack of memory"

static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static const struct options *options;
static struct tally *tally;
static json_t *printed; /* what names a fault: its number in the tally */
static classert_handler handler;
static void *handler_data;
static atomic_uint_least64_t fault_count;

struct sheet {
    FILE *out;
    char *text;
    size_t size;
};

static bool sheet_open(struct sheet *sheet)
{
    *sheet = (struct sheet){0};
    return (sheet->out = open_memstream(&sheet->text, &sheet->size));
}

static bool sheet_send(struct sheet *sheet,
                       void (*send)(const struct options *options, const char *text, size_t size))
{
    char *text = sheet->out ? text_close(sheet->out, &sheet->text, true) : NULL;
    if (!text)
        return false;
    send(options, text, sheet->size);
    free(text);
    return true;
}

void report_start(const struct options *chosen, struct tally *counts)
{
    options = chosen;
    tally = counts;
    printed = json_object();
}

void report_reset_lock(void)
{
    lock_init_recursive(&lock);
}

void classert_set_handler(classert_handler function, void *data)
{
    pthread_mutex_lock(&lock);
    handler = function;
    handler_data = data;
    pthread_mutex_unlock(&lock);
}

uint64_t classert_fault_count(void)
{
    return fault_count;
}

static bool is_expected(const json_t *record)
{
    struct sheet sheet;
    if (!handler || !sheet_open(&sheet))
        return false;
    render(sheet.out, record, false);
    fclose(sheet.out);
    struct classert_fault fault = {.kind = table_text(record, "kind"),
                                   .file = table_text(record, "file"),
                                   .line = (unsigned)table_number(record, "line"),
                                   .function = table_text(record, "function"),
                                   .kernel = table_text(record, "kernel"),
                                   .launch = (uint64_t)table_number(record, "launch"),
                                   .count = (uint64_t)table_number(record, "count"),
                                   .message = table_text(record, "message"),
                                   .text = sheet.text ? sheet.text : ""};
    for (size_t axis = 0; axis < 3; axis++)
        fault.global_id[axis] = (uint64_t)table_cell(json_object_get(record, "global_id"), axis);
    bool expected = handler(&fault, handler_data) == CLASSERT_EXPECTED;
    free(sheet.text);
    return expected;
}

/* Returns whether this is the first time, since a fault that repeats is printed only once. */
static bool count_fault(const json_t *record)
{
    const char *what =
        table_text(record, json_object_get(record, "expression") ? "expression" : "message");
    char *label = text_format("%s:%lld: the %s check of %s in kernel %s",
                              table_text(record, "file"), table_number(record, "line"),
                              table_text(record, "kind"), what, table_text(record, "kernel"));
    char *key = label ? text_format("%s %s", label, table_text(record, "access")) : NULL;
    const json_t *known = key ? json_object_get(printed, key) : NULL;
    json_int_t number = known ? json_integer_value(known) : (json_int_t)tally->faults++;
    unsigned long long count = (unsigned long long)table_number(record, "count");
    tally->failures += count;
    if (key && !known)
        json_object_set_new(printed, key, json_integer(number));
    if (key && number < TALLY_ROWS) {
        struct tally_row *row = &tally->rows[number];
        snprintf(row->label, sizeof row->label, "%s", label);
        row->failures += count;
        row->reports++;
    }
    free(key);
    free(label);
    return !known;
}

/* Returns whether the record is a fault that the user is told of. */
static bool report_one(const json_t *record, FILE *text, FILE *json, bool *lost)
{
    enum kind kind = kind_named(table_text(record, "kind"));
    bool is_fault = kinds[kind].is_check || (kind == KIND_UNCHECKED && options->strict);
    if (suppressions_match(options->suppressions, record)) {
        tally->suppressed++;
        return false;
    }
    fault_count += is_fault;
    if (is_fault && is_expected(record))
        return false;
    tally->unchecked += kind == KIND_UNCHECKED;
    if (!is_fault || count_fault(record))
        render(text, record, output_has_colour(options));
    if (options->json) {
        char *line = json_dumps(record, JSON_COMPACT);
        *lost |= !line || fprintf(json, "%s\n", line) < 0;
        free(line);
    }
    return is_fault;
}

void report_loss(void)
{
    static const char text[] = "classert: unchecked: " LOSS "\n";
    static const char json[] =
        "{\"kind\":\"unchecked\",\"file\":\"\",\"line\":0,\"function\":\"\",\"kernel\":\"\","
        "\"launch\":0,\"count\":1,\"global_id\":[0,0,0],\"message\":\"" LOSS "\"}\n";
    pthread_mutex_lock(&lock);
    tally->unchecked++;
    tally->faults += options->strict;
    fault_count += options->strict;
    output_text(options, text, sizeof text - 1);
    output_json(options, json, sizeof json - 1);
    pthread_mutex_unlock(&lock);
}

void report_all(json_t *records)
{
    if (!records)
        return;
    struct sheet text, json = {0};
    bool any_fault = false, lost = false;
    pthread_mutex_lock(&lock);
    if (sheet_open(&text) && sheet_open(&json))
        for (size_t i = 0; i < json_array_size(records); i++)
            any_fault |= report_one(json_array_get(records, i), text.out, json.out, &lost);
    bool whole = sheet_send(&text, output_text);
    whole &= sheet_send(&json, output_json);
    if (!whole || lost)
        report_loss();
    if (any_fault && options->halt)
        abort();
    pthread_mutex_unlock(&lock);
    json_decref(records);
}

void report(json_t *record)
{
    json_t *records = json_pack("[o]", record);
    if (records)
        report_all(records);
    else
        report_loss();
}

void report_remark(const char *format, ...)
{
    struct sheet sheet;
    va_list arguments;
    va_start(arguments, format);
    char *remark = text_vformat(format, arguments);
    va_end(arguments);
    if (!remark)
        return;
    if (sheet_open(&sheet)) {
        fputs("classert: ", sheet.out);
        text_put(sheet.out, remark);
        fputc('\n', sheet.out);
    }
    sheet_send(&sheet, output_text);
    free(remark);
}

void report_summary(void)
{
    struct sheet sheet;
    if (sheet_open(&sheet))
        tally_summarise(tally, sheet.out);
    sheet_send(&sheet, output_text);
}
